"""Answer words, and letters with a key."""

import numpy as np
import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import asked, find_tables, holds, marks, names, refused, scores

N = 40
PEOPLE = names(N)
ITEMS = [f"Q{j}" for j in range(1, 7)]
KEY = "CADBBA"
RIGHT = marks(N, [1] * 6, gaps=0.03)


def survey(scale, seed=0):
    words = scale.split("|")
    values = marks(N, [len(words) - 1] * 5, seed) + 1
    values[: len(words), 0] = np.arange(len(words)) + 1
    header = ["Timestamp", "Age", "I like it", "It helps me", "I learn a lot", "It is fair", "I would return"]
    return [header] + [
        [f"2025-03-10 10:{i:02}", 14 + i % 3, *(words[int(v) - 1] for v in row)]
        for i, row in enumerate(values)
    ], values


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|"
        "Strongly agree",
        "Strongly Disagree|Disagree|Agree|Strongly Agree",
        "Disagree strongly|Disagree a little|Undecided|Agree a little|Agree strongly",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
        "Not at all|Slightly|Moderately|Very|Extremely",
        "Never|Rarely|Sometimes|Often|Always",
        "Never|Almost never|Sometimes|Fairly often|Very often",
        "Not at all|Several days|More than half the days|Nearly every day",
        "Poor|Fair|Good|Very good|Excellent",
        "Stimme überhaupt nicht zu|Stimme nicht zu|Teils/teils|Stimme zu|Stimme voll und ganz zu",
        "trifft nicht zu|trifft eher nicht zu|trifft eher zu|trifft zu",
        "nie|selten|manchmal|oft|immer",
        "Pas du tout d'accord|Plutôt pas d’accord|Ni d'accord ni pas d'accord|Plutôt d'accord|Tout à "
        "fait d'accord",
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de "
        "acuerdo",
        "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
        "Discordo totalmente|Discordo|Não concordo nem discordo|Concordo|Concordo totalmente",
        "Per niente d'accordo|Poco d'accordo|Abbastanza d'accordo|Molto d'accordo",
        "Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens",
        "Zdecydowanie się nie zgadzam|Raczej się nie zgadzam|Nie mam zdania|Raczej się zgadzam|"
        "Zdecydowanie się zgadzam",
        "Совершенно не согласен|Не согласен|Нейтрально|Согласен|Полностью согласен",
        "非常不同意|不同意|一般|同意|非常同意",
        "1 - Strongly disagree|2|3|4|5 - Strongly agree",
        "Not beneficial at all|Slightly beneficial|Moderately beneficial|Very beneficial",
        "Very ineffective|Ineffective|Neutral|Effective|Very effective",
        "1 = kamwe|2 = nadra|3 = mara nyingi",
    ],
)
def test_answer_words_are_scored_by_their_meaning(scale):
    rows, values = survey(scale)
    holds(scores(rows), values)


def test_a_step_that_nobody_chose_still_counts():
    rows, values = survey("Strongly disagree|Agree|Neutral|Agree|Strongly agree")
    holds(scores(rows), np.where(values == 2, 4, values))


def test_yes_and_no_are_1_and_0():
    rows, values = survey("No|Yes")
    holds(scores(rows), values - 1)


def test_scales_of_different_kinds_stand_side_by_side():
    one, first = survey("Strongly disagree|Disagree|Neutral|Agree|Strongly agree")
    two, second = survey("Never|Sometimes|Always", seed=1)
    two[0] = [f"{name}, too" for name in two[0]]
    one[3][3], first[2, 1] = "Don't know", np.nan
    holds(scores([a + b[2:] for a, b in zip(one, two, strict=True)]), np.hstack([first, second]))


def test_unknown_words_need_their_order():
    rows, values = survey("kamwe|nadra|mara nyingi|daima")
    with refused(r'Marks!C2:G41 holds answers such as "daima".*--scale'):
        scores(rows)
    holds(scores(rows, scale=("Kamwe", "nadra", "mara nyingi", "daima")), values)


def test_a_misspelt_answer_is_refused():
    rows, _ = survey("Disagree|Neutral|Agree")
    rows[5][3] = "Agre"
    with pytest.raises(AlphasheetError, match='Marks!D6 holds "Agre"'):
        scores(rows)


def answers(key=KEY, options="ABCD", students=range(N)):
    def chosen(i, j):
        wrong = options[(options.index(key[j]) + 1 + i % (len(options) - 1)) % len(options)]
        return None if np.isnan(RIGHT[i, j]) else key[j] if RIGHT[i, j] else wrong

    return [[7001 + 3 * i, PEOPLE[i], *(chosen(i, j) for j in range(6))] for i in students]


HEADER = ["ID", "Name", *ITEMS]


@pytest.mark.parametrize("place", [0, 1, N + 1])
@pytest.mark.parametrize(
    "labels", [[None, "Answer key"], ["KEY", None], [0, "Lösung"], [None, "Correct answer"]]
)
def test_letters_are_scored_against_the_key_wherever_it_stands(labels, place):
    rows = [HEADER, *answers()]
    rows.insert(place, [*labels, *KEY.lower()])
    found = scores(rows)
    holds(found, RIGHT, ITEMS)
    given = found.responses
    assert "".join(given.options[at] for at in given.key) == KEY
    assert [[given.options[at] if at >= 0 else None for at in row] for row in given.chosen] == [
        row[2:] for row in answers()
    ]


def test_a_key_under_an_unknown_name_is_known_by_its_lack_of_an_id():
    holds(scores([HEADER, [None, "Ufunguo", *KEY], *answers()]), RIGHT)


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("314221", "1234"),
        ("TFFTTF", "TF"),
        (["True", "False"] * 3, ["True", "False"]),
        (["Paris", "Rome"] * 3, ["Paris", "Rome", "Oslo"]),
    ],
)
def test_answers_need_not_be_letters(key, options):
    holds(scores([HEADER, [None, "Key", *key], *answers(key, options)]), RIGHT)


def test_an_essay_is_kept_and_a_total_is_not():
    essay = marks(N, [10], seed=2)
    rows = [[*row, essay[i, 0], np.nansum(RIGHT[i]) + essay[i, 0]] for i, row in enumerate(answers())]
    holds(
        scores([[*HEADER, "Essay", "Jumla"], [None, "KEY", *KEY, 10, 16], *rows]), np.hstack([RIGHT, essay])
    )


def test_versions_with_different_keys_are_not_pooled_by_position():
    rows = [[*HEADER, "Version"], [None, "Key A", *KEY], [None, "Key B", *KEY[::-1]]]
    rows += [[*row, "A"] for row in answers(students=range(20))]
    rows += [[*row, "B"] for row in answers(KEY[::-1], students=range(20, N))]
    first, second = find_tables([Sheet("Marks", rows)])
    holds(first, RIGHT[:20])
    holds(second, RIGHT[20:])
    assert (first.title, second.title) == ("Version A", "Version B")
    with pytest.raises(AlphasheetError, match="2 answer keys"):
        scores([row[:8] for row in rows])


def test_the_key_may_be_on_a_sheet_of_its_own():
    key = Sheet("Answer key", [["Question", "Answer"], *enumerate(KEY, 1)])
    (table,) = find_tables([Sheet("Answers", [HEADER, *answers()]), key])
    holds(table, RIGHT)


def test_letters_without_a_key_need_one():
    with refused("--key"):
        scores([HEADER, *answers()])
    holds(scores([HEADER, *answers()], key=(KEY,)), RIGHT)


def test_letters_with_the_items_in_rows():
    rows = [["Question", *ITEMS], ["Key", *KEY], *(row[1:] for row in answers())]
    holds(scores([list(column) for column in zip(*rows, strict=True)]), RIGHT, ITEMS)


def test_a_remark_in_the_keys_row_is_no_answer():
    rows = [[*HEADER, "Check"], [None, "Key", *KEY, "done"], *([*row, "done"] for row in answers())]
    holds(scores(rows), RIGHT)


@pytest.mark.parametrize("n_keyed", [1, 2, 4])
def test_the_rows_of_maxima_and_of_the_key_may_be_partly_filled(n_keyed):
    essays = marks(N, [5] * 6)[:, n_keyed:]
    rows = [HEADER[1:], ["Maximum", 2, *[None] * 4, 5], ["Key", *KEY[:n_keyed]]]
    rows += [[*row[1 : 2 + n_keyed], *essay] for row, essay in zip(answers(), essays, strict=True)]
    rows += [[f"Student {i}"] for i in range(100)]
    with refused("their points are not known"):
        asked([*rows[:2], *rows[3:]])
    holds(asked(rows), np.hstack([RIGHT[:, :n_keyed] * [2, 1, 1, 1][:n_keyed], essays]))
