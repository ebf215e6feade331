"""Exports of the systems that the samples lack, and of known systems in other languages."""

import numpy as np
import pytest

from tests.reading.invented import asked, cells, holds, marks, names, refused, scores, tables

N = 24
PEOPLE = names(N)
IDS = [410_007 + 131 * (7 * i % N) for i in range(N)]
TENS = marks(N, [10] * 5, gaps=0.05)
RIGHT = marks(N, [1] * 6, seed=3)


def test_gradescope_assignment():
    items = [
        f"{j + 1}: {title} (10.0 pts)"
        for j, title in enumerate(["Limits", "Sum rule", "Mean value", "Area", "Total change"])
    ]
    rows = [
        [
            "First Name",
            "Last Name",
            "SID",
            "Email",
            "Sections",
            "Total Score",
            "Max Points",
            "Status",
            "Submission ID",
            "Submission Time",
            "Lateness (H:M:S)",
            "View Count",
            "Submission Count",
            *items,
        ]
    ]
    for i, row in enumerate(cells(TENS)):
        rows.append(
            [
                *PEOPLE[i].split(),
                IDS[i],
                f"s{i}@example.org",
                1 + i % 3,
                np.nansum(TENS[i]),
                50,
                "Graded",
                9_000_000 + 17 * i,
                "2025-03-10 10:00:00 -0800",
                "00:00:00",
                i % 5,
                1 + i % 2,
                *row,
            ]
        )
    rows.insert(5, ["Zo", "Quill", 499_999, "z@example.org", 2, None, 50, "Missing"])
    found = scores(rows)
    holds(found, TENS, items)
    assert found.maxima.tolist() == [10] * 5


def test_gradescope_course():
    items = ["HW 1", "HW 2", "HW 3", "Midterm", "Final"]
    ends = ["", " - Max Points", " - Submission Time", " - Lateness (H:M:S)"]
    rows = [["Name", "SID", *(item + end for item in items for end in ends), "Total Lateness (H:M:S)"]]
    for i, row in enumerate(cells(TENS)):
        rows.append(
            [
                PEOPLE[i],
                IDS[i],
                *(c for score in row for c in (score, 10, "2025-03-10 10:00", "00:00:00")),
                "00:00:00",
            ]
        )
    holds(scores(rows), TENS, items)


def test_zipgrade_full_export_also_gives_the_options_chosen():
    header = [
        "QuizName",
        "QuizClass",
        "FirstName",
        "LastName",
        "StudentID",
        "CustomID",
        "Earned Points",
        "Possible Points",
        "PercentCorrect",
        "QuizCreated",
        "DataExported",
        "Key Version",
    ]
    rows = [header + [f"{part}{j}" for j in range(1, 7) for part in ("Stu", "PriKey", "Points", "Mark")]]
    for i, row in enumerate(RIGHT):
        parts = [
            c
            for key, score in zip("ABCDAB", row, strict=True)
            for c in (key if score else "E", key, score, "XC"[int(score)])
        ]
        rows.append(
            [
                "Cells",
                "Bio",
                *PEOPLE[i].split(),
                100 + i,
                None,
                row.sum(),
                6,
                round(row.mean() * 100, 1),
                "2025-03-10",
                "2025-03-11",
                "A",
                *parts,
            ]
        )
    found = scores(rows)
    holds(found, RIGHT, [f"Points{j}" for j in range(1, 7)])
    assert found.responses.key.tolist() == [0, 1, 2, 3, 0, 1]


@pytest.mark.parametrize(
    ("quiz", "real", "total", "course"),
    [
        ("Quiz", "Real", "Quizzes total", "Course total"),
        ("Test", "Punkte", "Tests gesamt", "Kurs gesamt"),
        ("Jaribio", "Halisi", "Jumla ya majaribio", "Jumla ya kozi"),
    ],
)
def test_moodle_gradebook(quiz, real, total, course):
    items = [f"{quiz}: {title} ({real})" for title in ("Cells", "Genes", "Plants", "Energy", "Water")]
    rows = [
        [
            "First name",
            "Last name",
            "ID number",
            "Institution",
            "Department",
            "Email address",
            *items[:3],
            f"{total} ({real})",
            *items[3:],
            f"{course} ({real})",
            "Last downloaded from this course",
        ]
    ]
    for i, row in enumerate(cells(TENS)):
        shown = ["-" if score is None else f"{score:.2f}" for score in row]
        rows.append(
            [
                *PEOPLE[i].split(),
                IDS[i],
                None,
                None,
                f"s{i}@example.org",
                *shown[:3],
                f"{np.nanmean(TENS[i, :3]) * 10:.2f}",
                *shown[3:],
                f"{np.nansum(TENS[i]):.2f}",
                1741600000,
            ]
        )
    holds(scores(rows), TENS, items)


def test_moodle_gradebook_with_each_item_also_as_a_percentage():
    items = [f"Quiz: Week {j} (Real)" for j in range(1, 6)]
    rows = [["Name", *(name for item in items for name in (item, item.replace("Real", "Percentage")))]]
    rows += [
        [PEOPLE[i], *(c for s in row for c in (("-", "-") if s is None else (s, f"{s * 10:.2f} %")))]
        for i, row in enumerate(cells(TENS))
    ]
    holds(scores(rows), TENS, items)


def test_moodle_quiz_in_german_with_a_group_average():
    items = [f"F {j} /10,00" for j in range(1, 6)]
    rows = [
        [
            "Nachname",
            "Vorname",
            "E-Mail-Adresse",
            "Status",
            "Begonnen am",
            "Verbrauchte Zeit",
            "Bewertung/10,00",
            *items,
        ]
    ]

    def shown(values):
        return ["Bewertung notwendig" if np.isnan(v) else f"{v:.2f}".replace(".", ",") for v in values]

    rows += [
        [
            *PEOPLE[i].split(),
            f"s{i}@example.org",
            "Beendet",
            "10. März 2025 10:00",
            f"{9 + i} Minuten",
            *shown([row.mean(), *row]),
        ]
        for i, row in enumerate(TENS)
    ]
    rows += [
        [label, *[None] * 5, *shown([5.5, *np.nanmean(part, axis=0)])]
        for label, part in (("Gruppendurchschnitt", TENS[:9]), ("Gesamtdurchschnitt", TENS))
    ]
    holds(scores(rows), TENS, items)


@pytest.mark.parametrize(
    ("score", "feedback"),
    [
        ("{} [Punktzahl]", "{} [Feedback]"),
        ("{} [Alama]", "{} [Maoni]"),
        ("Pisteet – {}", "Palaute – {}"),
        ("Alama - {}", "Maoni - {}"),
    ],
)
def test_forms_in_any_language(score, feedback):
    asked = [f"{j + 3} × {j + 7}?" for j in range(6)]
    rows = [
        [
            "Wakati",
            "Jumla",
            *(
                name
                for question in asked
                for name in (question, score.format(question), feedback.format(question))
            ),
        ]
    ]
    for i, row in enumerate(RIGHT):
        rows.append(
            [
                f"2025-03-10 10:{i:02}",
                row.sum(),
                *(c for j, s in enumerate(row) for c in ((j + 3) * (j + 7) + (1 - s) * (1 + i % 3), s, None)),
            ]
        )
    holds(scores(rows), RIGHT, [score.format(question) for question in asked])


def test_qualtrics_with_words_a_question_on_age_and_no_import_row():
    answers = [
        "Strongly disagree",
        "Somewhat disagree",
        "Neither agree nor disagree",
        "Somewhat agree",
        "Strongly agree",
    ]
    values = marks(N, [4] * 4) + 1
    items = [f"Q2_{j}" for j in range(1, 5)]
    rows = [
        [
            "StartDate",
            "Status",
            "Progress",
            "Duration (in seconds)",
            "Finished",
            "ResponseId",
            "Q1",
            *items,
            "Q3",
        ]
    ]
    rows.append(
        [
            "Start Date",
            "Response Type",
            "Progress",
            "Duration (in seconds)",
            "Finished",
            "Response ID",
            "What is your age?",
            *(f"Do you agree? - Statement {c}" for c in "abcd"),
            "Anything else?",
        ]
    )
    rows += [
        [
            "2025-03-10",
            "IP Address",
            100,
            60 + 7 * i,
            "True",
            f"R_{i}x",
            18 + i % 9,
            *(answers[int(v) - 1] for v in row),
            "No" if i % 7 == 0 else None,
        ]
        for i, row in enumerate(values)
    ]
    holds(scores(rows), values, items)


def test_canvas_in_german_with_weighted_groups():
    items = [
        f"{title} ({880 + j})" for j, title in enumerate(["Test 1", "Test 2", "Referat", "Labor", "Klausur"])
    ]
    rows = [
        ["Teilnehmer", "ID", "Abschnitt", *items, "Aktuelle Punktzahl", "Endgültige Punktzahl"],
        ["    Mögliche Punkte", None, None, *["10,00"] * 5, *["(schreibgeschützt)"] * 2],
    ]
    rows += [[PEOPLE[i], 100 + 7 * i, "Bio", *row, 50 + i, 40 + i] for i, row in enumerate(cells(TENS))]
    holds(scores(rows), TENS, items)


def canvas_attempts():
    rows = [["name", "id", "attempt", *(c for j in range(6) for c in (f"551{j}0: Why {j}?", "1.0")), "score"]]
    rows += [
        [PEOPLE[i], IDS[i], 1, *(c for s in row for c in ("so" if s else "no idea", s)), row.sum()]
        for i, row in enumerate(RIGHT)
    ]
    rows.insert(1, [PEOPLE[0], IDS[0], 2, *["so", 1] * 6, 6])
    return rows


def test_repeat_attempts_are_refused_with_the_option_that_settles_them():
    with refused(r"Row 2 and row 3 of Marks are the same student.*--attempts"):
        asked(canvas_attempts())


@pytest.mark.parametrize(
    ("attempts", "first"),
    [
        ("first", [RIGHT[0]]),
        ("last", [np.ones(6)]),
        ("best", [np.ones(6)]),
        ("mean", [(RIGHT[0] + 1) / 2]),
        ("all", [np.ones(6), RIGHT[0]]),
    ],
)
def test_the_attempt_that_counts_goes_by_its_number(attempts, first):
    assert RIGHT[0].sum() < 6
    holds(scores(canvas_attempts(), attempts=attempts), [*first, *RIGHT[1:]])


DRAWN = np.random.default_rng(0).random((N, 6)).argsort(axis=1)[:, :4]
TITLES = ["Cells", "Genes", "Plants", "Energy", "Water", "Light"]


def holds_the_draws(found, expected, titles=TITLES):
    given = np.full((N, 6), np.nan)
    np.put_along_axis(given, DRAWN, np.take_along_axis(expected, DRAWN, 1), 1)
    np.testing.assert_array_equal(found.values[:, [found.items.index(title) for title in titles]], given)
    assert found.unexplained is None


def test_ilias_with_a_header_for_each_student():
    rows = []
    for i, drawn in enumerate(DRAWN):
        rows.append(["Name", "Login", "Test Results in Points", "Pass", *(TITLES[j] for j in drawn)])
        rows.append([PEOPLE[i], f"user{i}", RIGHT[i, drawn].sum(), 1, *RIGHT[i, drawn]])
    found = scores(rows)
    holds_the_draws(found, RIGHT)
    assert list(found.cases) == PEOPLE


def test_moodle_responses_identify_the_questions_drawn():
    slots = [f"{part} {n}" for n in range(1, 5) for part in ("Question", "Response", "Right answer")]
    rows = [["Last name", "First name", "Grade/4.00", *slots]]
    for i, drawn in enumerate(DRAWN):
        options = "\n; ".join(["this", "that"][:: 1 if i % 2 else -1])
        asks = [(f"{TITLES[j]}?\n: {options}", "this" if RIGHT[i, j] else "that", "this") for j in drawn]
        rows.append([*PEOPLE[i].split(), RIGHT[i, drawn].sum(), *sum(asks, ())])
    rows[1][4], expected = "-", RIGHT.copy()
    expected[0, DRAWN[0, 0]] = np.nan
    found = scores(rows)
    holds_the_draws(found, expected, [f"{title}?" for title in TITLES])
    assert found.skipped.sum() == 1 and found.responses.options == ("that", "this")


def test_moodle_grades_say_that_they_have_only_slots():
    found = scores(
        [
            ["Name", *(f"Q. {j} /1.00" for j in range(1, 7))],
            *([n, *row] for n, row in zip(PEOPLE, RIGHT, strict=True)),
        ]
    )
    assert "slots" in [finding.code for finding in found.findings]


def test_open_edx():
    header = [f"Problem {j} ({part})" for j in range(1, 6) for part in ("Earned", "Possible")]
    rows = [["Student ID", "Grade", *header]]
    for i, row in enumerate(cells(TENS)):
        pairs = [("Not Available",) * 2 if mark is None else (mark, 10) for mark in row]
        rows.append([IDS[i], round(np.nanmean(TENS[i]) / 10, 2), *sum(pairs, ())])
    found = scores(rows)
    holds(found, TENS, header[::2])
    assert found.maxima.tolist() == [10] * 5 and found.unexplained is None


def test_kahoot():
    points = RIGHT[:, :4] * np.random.default_rng(1).integers(500, 1000, (N, 4))
    asks, answers = (
        ["Owls fly", "How many legs?", "Ice floats", "Which planet?"],
        [("False", "True"), (8, 10)] * 2,
    )
    answers[3] = ("Vega", "Mars")
    rows = [
        ["Quiz"],
        ["Rank", "Player", "Total Score (points)", *(c for j in range(4) for c in (f"Q{j + 1}", asks[j]))],
    ]
    for i, row in enumerate(points):
        rows.append(
            [
                i + 1,
                f"player{i}",
                row.sum(),
                *(c for j in range(4) for c in (row[j], answers[j][int(row[j] > 0)])),
            ]
        )
    holds(scores(rows), points, ["Q1", "Q2", "Q3", "Q4"])


def test_surveymonkey():
    asks = [f"Do you ever {what}?" for what in ("swim", "run", "ski", "row", "climb", "dive")]
    rows = [["Respondent ID", *asks, "Age"], [None, *["Response"] * 7]]
    rows += [[IDS[i], *(["No", "Yes"][int(tick)] for tick in row), "18-29"] for i, row in enumerate(RIGHT)]
    holds(scores(rows), RIGHT, asks)


def test_a_scanners_key_over_the_header():
    rows = [[None, *"abcdab", None], ["SID", *(f"q{j}" for j in range(6)), "FR Score"]]
    for i, row in enumerate(RIGHT):
        letters = (key if right else ["e", "MULT"][i == 3] for key, right in zip("abcdab", row, strict=True))
        rows.append([i + 1, *letters, 10 + i * 7 % 13])
    holds(scores(rows), RIGHT)


def test_a_scanners_versions_are_not_pooled_by_position():
    rows = [
        ["Name", "Key Version", *(f"{part}{j}" for j in range(1, 7) for part in ("Stu", "PriKey", "Points"))]
    ]
    for i, row in enumerate(RIGHT):
        keys = ["ABCDAB", "BADCBA"][i % 2]
        parts = (c for key, mark in zip(keys, row, strict=True) for c in (key if mark else "E", key, mark))
        rows.append([PEOPLE[i], "AB"[i % 2], *parts])
    first, second = tables(rows)
    holds(first, RIGHT[::2])
    holds(second, RIGHT[1::2])


def test_a_canvas_survey_is_read_by_its_answers():
    steps, values = ["Disagree", "Neutral", "Agree"], marks(N, [2] * 4).astype(int)
    rows = [["section", *(c for j in range(4) for c in (f"551{j}0: I like part {j}", "1.0"))]]
    rows += [["Bio", *(c for step in row for c in (steps[step], int(step == 2)))] for row in values]
    holds(scores(rows), values + 1)


def test_qualtrics_old_format_with_sliders():
    items, values = [f"Mood_{j}" for j in range(1, 6)], 10 * np.nan_to_num(TENS)
    header = ["ResponseID", "Finished", *items]
    imports = [
        f"{{'ImportId': '{name}'}}" for name in ("responseId", "finished", *(f"QID1-{j}" for j in range(5)))
    ]
    holds(
        scores([header, header, imports, *([f"R_{i}", 1, *row] for i, row in enumerate(values))]),
        values,
        items,
    )


def test_details_of_the_questions_beside_students_in_columns():
    key = np.array([2, 4, 1, 3, 3, 1])
    rows = [
        ["Question", "Category", "Type", "Correct Response", "Weight", "Data"],
        ["Users", *[None] * 4, *IDS],
    ]
    rows += [[f"Q{j}", None, "MULTICHOICE", key[j], 1, *np.where(RIGHT[:, j], key[j], 5)] for j in range(6)]
    holds(scores(rows), RIGHT)


def test_a_form_that_the_teacher_filled_in_first_with_the_key():
    rows = [
        ["Timestamp", "Name", "Roll Number", *(f"Q{j}" for j in range(6))],
        ["9:00", "Te Acher", "ANSWER", *["Option A"] * 6],
    ]
    rows += [
        [f"10:0{i % 3}", PEOPLE[i], f"14ME{i:02}", *(f"Option {'BA'[int(s)]}" for s in row)]
        for i, row in enumerate(RIGHT)
    ]
    holds(scores(rows), RIGHT)


def test_in_a_quizs_export_two_rows_of_one_name_are_attempts():
    rows = [
        ["Name", *(f"Q. {j} /1.00" for j in range(1, 7))],
        *([PEOPLE[i % 22], *row] for i, row in enumerate(RIGHT)),
    ]
    with refused("Row 2 and row 24 of Marks are the same student"):
        asked(rows)


def test_a_scanner_that_numbers_each_part_and_calls_its_versions_sets():
    rows = [
        ["Exam Set", "Name", *(f"Q {j} {part}" for j in range(6) for part in ("Options", "Key", "Marks"))]
    ]
    for i, row in enumerate(RIGHT):
        keys = ["ABCDAB", "BADCBA"][i % 2]
        parts = (c for key, mark in zip(keys, row, strict=True) for c in (key if mark else "E", key, mark))
        rows.append(["AB"[i % 2], PEOPLE[i], *parts])
    holds(tables(rows)[1], RIGHT[1::2])


def test_scores_under_one_word_after_working_columns():
    rows = [["Name", *(c for j in range(6) for c in (f"MA {j}", "A", "B", "C", "Score"))]]
    rows += [
        [PEOPLE[i], *(c for s in row for c in ("BA"[int(s)], s, 1 - s, 0, 2 * s))]
        for i, row in enumerate(RIGHT)
    ]
    holds(scores(rows), 2 * RIGHT, [f"MA {j}" for j in range(6)])


def test_forms_numbers_a_repeated_question_from_its_second_time():
    items, values = [f"{what}{n}" for n in ("", 2, 3) for what in ("Ease", "Speed")], marks(N, [4] * 6) + 1
    rows = [
        [c for item in items for c in (item, f"Points - {item}")],
        *([c for s in row for c in (s, None)] for row in values),
    ]
    holds(scores(rows), values, items)
