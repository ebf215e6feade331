"""A small quiz. Q1 correlates 0.8 with Q2 and with Q3, and those two 0.3, so alpha follows by hand."""

QUIZ = [
    ["Name", "Q1", "Q2", "Q3"],
    ["Vi", 1, 2, 1],
    ["Wu", 2, 1, 3],
    ["Xi", 3, 4, 2],
    ["Yo", 4, 3, 5],
    ["Zu", 5, 5, 4],
]
QUIZ_CSV = "\n".join(",".join(map(str, row)) for row in QUIZ)
ALPHA, ALPHA_OF_TWO = round(3 * 1.9 / (3 + 2 * 1.9), 6), round(2 * 0.8 / 1.8, 6)  # of Q1 with either other
