"""Each remedy that a message offers works: pasted into a command, and carried out in the Setup sheet."""

import argparse
import re
import shlex

import numpy as np
import pytest

from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError
from alphasheet.reading.forms import YES
from alphasheet.reading.layout.fields import FIELDS
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import cells, marks, names, report_tables
from tests.setups import Book, gist

ITEMS = [f"Q{j}" for j in range(1, 9)]


def gradebook(values, items=ITEMS):
    return [["Name", *items], *([name, *row] for name, row in zip(names(len(values)), values, strict=True))]


def changed(rows, i, j, value):
    rows[i][j] = value
    return rows


def plain(n=30, most=5, **how):
    return gradebook(cells(marks(n, [most] * 8, **how)))


def ratings(turned=False):
    values = marks(80, [4] * 8) + 1
    values[:, 2] = 6 - values[:, 2] if turned else values[:, 2]
    return values


def with_a_wrong_key():
    right = marks(150, [1] * 8) > 0
    answers = np.where(right, "A", np.random.default_rng(0).choice(list("BCD"), right.shape))
    header, *rows = gradebook(answers.tolist())
    return [header, ["Key", *"AABAAAAA"], *rows]


def with_repeats():
    rows = [[row[0], 400_000 + 37 * i if i else "ID", *row[1:]] for i, row in enumerate(plain())]
    return [*rows, [*rows[1][:2], *rows[9][2:]]]


def with_a_tally():
    values = marks(40, [5] * 8)
    tally = np.empty(40)
    tally[values.sum(axis=1).argsort()] = [0, 9, 1, 12, 12, 1, 9, 0] * 5
    return gradebook(cells(np.column_stack([values, tally])), [*ITEMS, 'Zeal, or "go"'])


def with_pupils_across():
    topics = ["Fractions", "Decimals", "Ratio", "Angles", "Graphs", "Area", "Volume", "Primes"]
    pupils = [name.split()[0] for name in names(20)]
    return [
        ["Name", *pupils],
        *([topic, *row] for topic, row in zip(topics, cells(marks(20, [5] * 8).T), strict=True)),
    ]


def on_two_scales():
    values = ratings(turned=True)
    values[:, 4:] = marks(80, [6] * 4) + 1
    return gradebook(cells(values))


CASES = {
    "a code": (changed(plain(), 3, 2, 99), {}),
    "a penalty": (changed(changed(plain(), 3, 2, -1), 5, 4, -1), {}),
    "a word for an absence": (changed(plain(), 3, 2, "away, $5 fine"), {}),
    "a decimal mark": (changed(plain(), 3, 2, "1,250"), {}),
    "an item named like a total": (gradebook(cells(marks(30, [5] * 8)), [*ITEMS[:7], "Average"]), {}),
    "a column beside the items": (with_a_tally(), {}),
    "a last row": ([*plain(), ["Median", 3, 3, 3, 3, 3, 3, 3, 3]], {}),
    "a last column": ([*map(list, zip(*plain(), ["Median", *[3] * 8], strict=True))], {}),
    "repeat attempts": (with_repeats(), {}),
    "pupils across": (with_pupils_across(), {}),
    "blanks": (plain(gaps=0.05), {}),
    "a wrong key": (with_a_wrong_key(), {}),
    "negative wording": (gradebook(cells(ratings(turned=True))), {}),
    "an unproved range": (on_two_scales(), {"reverse": ("Q3",)}),
}


def findings(sheets, options):
    try:
        reports = [report for _, report in report_tables(sheets, options)]
    except AlphasheetError as error:
        return [error.finding]
    return [each for report in reports for each in (*report.document.summary, *report.document.notes)]


def pasted(remedy, given):
    add_options(parser := argparse.ArgumentParser())
    earlier = [f"--{name}={','.join(values)}" for name, values in given.items()]
    return read_options(
        parser.parse_args(earlier + shlex.split(remedy.worded("command").rpartition(", give ")[2]))
    )


def carry_out(book, remedy):
    """As the Setup sheet's answer, or else by the words of the remedy."""
    if book.forms[0].asks:
        if any(line.name == YES for each in book.forms[0].questions for line in each.answers):
            book.type(YES, "yes")
        return book if remedy.setting == "yes" else book.type(remedy.when, "yes")
    label, value, item = re.fullmatch(r"set (.+?) to (.+?)(?: for (.+))?", remedy.edit).groups()
    assert label in [field.label for field in FIELDS]
    for name in re.split(", | and ", item) if item else ():
        book.type(name, value, label)
    return book if item else book.type(label, value)


@pytest.mark.parametrize("case", CASES)
def test_each_remedy_settles_its_finding_alike_in_a_command_and_in_the_sheet(case):
    rows, given = CASES[case]
    sheets = [Sheet("Marks", rows)]
    offers = [
        (each, remedy)
        for each in findings(sheets, Options(**given))
        for remedy in each.remedies
        if remedy.is_ready
    ]
    assert offers
    for finding, remedy in offers:
        options = pasted(remedy, given).but(yes=finding.code == "question")
        expected = [gist(scores) for scores, _ in report_tables(sheets, options)]
        assert finding.text not in [each.text for each in findings(sheets, options)], remedy
        book = carry_out(Book(rows, **given), remedy)
        if case == "pupils across" and book.analyse().forms[0].asks:  # pupils are on no one scale as items
            book.type(YES, "yes")
        for _ in range(2):
            assert list(map(gist, book.all_scores())) == expected, remedy
            assert finding.text not in [each.text for each in findings(book.sheets, Options())], remedy
            assert not book.analyse().forms[0].asks


def test_two_answers_to_one_question_are_a_slip():
    book = Book(CASES["a code"][0])
    for answer in book.forms[0].questions[0].answers:
        book.type(answer.name, "yes")
    with pytest.raises(AlphasheetError, match=r"Setup!C\d+ says .* Choose one answer"):
        book.scores()
