"""A small quiz. Q1 correlates 0.8 with Q2 and with Q3, and those two 0.3, so alpha follows by hand."""

QUIZ = [
    ["Name", "Q1", "Q2", "Q3"],
    ["Vi", 2, 4, 2],
    ["Wu", 4, 2, 6],
    ["Xi", 6, 8, 4],
    ["Yo", 8, 6, 10],
    ["Zu", 10, 10, 8],
]
QUIZ_CSV = "\n".join(",".join(map(str, row)) for row in QUIZ)
ALPHA, ALPHA_OF_TWO = round(3 * 1.9 / (3 + 2 * 1.9), 6), round(2 * 0.8 / 1.8, 6)  # of Q1 with either other
ROLE = 2  # how far to the right of an item's name the Setup sheet has its role
