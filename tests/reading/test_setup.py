"""What the user types in a Setup sheet is obeyed, and kept."""

from dataclasses import replace

import numpy as np
import pytest

from alphasheet import pipeline
from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.reading.areas import Formula
from alphasheet.reading.cells import address
from alphasheet.reading.forms import YES
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout, Version
from alphasheet.reading.layout.fields import FIELDS
from alphasheet.reading.layout.settings import parse_settings
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.reading.proposing.overrides import has_choices
from alphasheet.reading.setup import with_setup_choices
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import cells, holds, marks, names, random_layout
from tests.setups import Book, find, gist

VALUES = marks(16, [4] * 5)
ITEMS = ["Q1", "Q2", "Q3", "Q4", "Q5"]
NAMES = names(16)
ROWS = [["Name", "Class", *ITEMS], *([NAMES[i], "AB"[i % 2], *row] for i, row in enumerate(cells(VALUES)))]
LETTERS = np.array(list("ABCD"))[np.random.default_rng(0).integers(4, size=(16, 5))]
KEYED = [["Name", *ITEMS], ["Key", *"ABCDA"], *([NAMES[i], *row] for i, row in enumerate(LETTERS.tolist()))]
VERSIONS = [["Name", "Version", *ITEMS], ["Key A", None, *"ABCDA"], ["Key B", None, *"CABAD"]]
ORDER = [2, 0, 1, 4, 3]
VERSIONS += [
    [NAMES[i], "AB"[i % 2], *(row[ORDER] if i % 2 else row).tolist()] for i, row in enumerate(LETTERS)
]


def with_words(words):
    return [
        ["Name", *ITEMS],
        *([NAMES[i], *(words[int(v) % 3] for v in row)] for i, row in enumerate(VALUES)),
    ]


def test_a_role_a_range_and_reversing_are_obeyed_and_outlast_the_next_analysis():
    book = Book(ROWS).type("Q2", " Ignored").type("Q3", True, "Reversed")
    book.type("Q3", 0.0, "Lowest").type("Q3", "6", "Highest")
    expected = np.column_stack([VALUES[:, 0], 6 - VALUES[:, 2], VALUES[:, 3:]])
    for _ in range(3):
        holds(book.scores(), expected, ["Q1", "Q3", "Q4", "Q5"])
        book.analyse()


def test_a_key_is_obeyed_while_the_others_follow_the_row_of_keys():
    book = Book(KEYED).type("Q2", "c/d", "Key").analyse()
    book.rows("Marks")[1][1] = "D"
    expected = list("DBCDA") == LETTERS
    expected[:, 1] = np.isin(LETTERS[:, 1], ["C", "D"])
    holds(book.scores(), expected)


def test_answer_words_typed_once_hold_for_the_columns_that_say_the_same():
    book = Book(with_words(["never", "sometimes", "always"]))
    assert book.cell("Q2", "Answer words") == "same as B"
    book.type("Q1", "never = 0; sometimes = 1; always = 5", "Answer words")
    holds(book.analyse().scores(), np.array([0, 1, 5])[VALUES.astype(int) % 3])


def test_scales_are_named_and_taken_away():
    book = Book(ROWS)
    for item, scale in zip(ITEMS, "aabbb", strict=True):
        book.type(item, scale, "Scale or topic")
    assert book.analyse().scores().scales == {"a": ("Q1", "Q2"), "b": ("Q3", "Q4", "Q5")}
    assert book.type("Q5", "none", "Scale or topic").scores().scales["b"] == ("Q3", "Q4")


def test_a_cleared_choice_is_proposed_again():
    book = Book(ROWS).type("Q2", "ignored").analyse().type("Q2", None)
    assert book.analyse().cell("Q2") == "item"


def test_columns_may_be_inserted_and_moved_and_students_added():
    book = Book(ROWS).type("Q2", "ignored").analyse()
    for row, more in zip(book.rows("Marks"), ["Q6", *marks(16, [4], 3)[:, 0]], strict=True):
        row[2:] = [more, *reversed(row[2:])]
    book.rows("Marks").append(["Late Comer", "A", 1, 2, 3, 4, 0, 1])
    scores = book.scores()
    assert (scores.items, len(scores.cases)) == (("Q6", "Q5", "Q4", "Q3", "Q1"), 17)


def test_a_choice_that_follows_its_column_to_a_longer_heading_is_not_shown_as_lost():
    book = Book(ROWS).type("Q2", "ignored").analyse()
    book.rows("Marks")[0][3] = "Q2 (void)"
    assert book.analyse().cell("Q2 (void)") == "ignored"
    assert "Q2" not in [line.name for line in book.forms[0].of("column")]


def test_a_column_without_a_heading_is_followed_when_it_moves():
    book = Book(cells(VALUES)).type("Column B", "ignored").analyse()
    for name, row in zip(NAMES, book.rows("Marks"), strict=True):
        row.insert(0, name)
    holds(book.scores(), np.delete(VALUES, 1, axis=1))
    assert book.analyse().cell("Column C") == "ignored"


def test_the_setup_sheet_may_be_sorted_and_given_more_rows_and_columns():
    book = Book(ROWS).type("Q2", "ignored").analyse()
    rows, top = book.rows(), find(book.rows(), "Q1")[0]
    shown = [row[:10] for row in rows[top : top + 5]]
    for row, other in zip(rows[top : top + 5], reversed(shown), strict=True):
        row[:10] = other
    for row in rows:
        row.insert(1, None)
    rows.insert(top, [])
    assert book.type("Q5", "ignored").scores().items == ("Q1", "Q3", "Q4")


def test_long_names_that_differ_only_in_the_middle_are_told_apart():
    long = [f"{'Why ' * 40}{item}{' so' * 40}" for item in ITEMS]
    book = Book([["Name", "Class", *long], *ROWS[1:]]).type(long[1], "ignored")
    assert book.analyse().scores().items == (long[0], *long[2:])


@pytest.mark.parametrize("how", [(0, NAMES[3].upper()), (1, 5.0)], ids=["by name", "by number"])
def test_a_row_is_left_out_and_stays_out_when_rows_move(how):
    book = Book(ROWS)
    i = next(i for i, row in enumerate(book.rows()) if row[:2] == ["Name", "Row"]) + 1
    book.rows()[i][how[0]] = how[1]
    book.analyse().rows("Marks").insert(1, book.rows("Marks").pop())
    assert set(NAMES) - set(book.analyse().scores().cases) == {NAMES[3]}
    assert [line.name for line in book.forms[0].of("row")] == [NAMES[3]]


def test_a_row_that_was_left_out_can_be_counted():
    book = Book([*ROWS, ["Average", None, *VALUES.mean(axis=0).tolist()]]).type("Average", "student")
    assert book.analyse().analyse().scores().cases[-1] == "Average"


def test_a_map_makes_one_test_of_two_versions():
    book = Book(VERSIONS)
    assert len(book.all_scores()) == 2
    for row, j in zip(
        (row for row in book.rows() if row[1:2] == ["B"] and row[0] in ITEMS), ORDER, strict=True
    ):
        row[3] = j + 1.0
    holds(book.analyse().scores(), list("ABCDA") == LETTERS)


CHOICES = {
    "Groups to compare": ("Class", "by", "Class"),
    "Subscales": ("Easy = Q1, Q2; Hard = Q3:Q5", "subscales", (("Easy", ("Q1", "Q2")), ("Hard", ("Q3:Q5",)))),
    "Model": ("Rasch", "model", "rasch"),
    "Decimal mark": (",", "decimal", ","),
    "Confidence": ("90%", "confidence", 0.9),
    "Resamples": (500.0, "n_resamples", 500),
    "Seed": (7.0, "seed", 7),
    "Only this sheet": ("yes", "sheet", "Marks"),
    "Pass mark": ("50 %", "pass_mark", "50%"),
    "Blanks": ("zero", "blanks", "zero"),
    "Missing codes": ("9; away", "missing", ("9", "away")),
    "Kind of table": ("markers", "kind", "markers"),
    "Attempts": ("best", "attempts", "best"),
    "Layout": ("items in rows", "orientation", "items-in-rows"),
    "Heading row": ("none", "header", 0),
    "Cells": ("A1:F12", "area", "A1:F12"),
}


@pytest.mark.parametrize("label", CHOICES)
def test_each_choice_is_obeyed_and_outlasts_the_next_analysis(label):
    typed, name, value = CHOICES[label]
    book = Book(ROWS).type(label, typed).analyse()
    options = with_setup_choices(book.sheets)
    assert getattr(options if list(CHOICES).index(label) < 8 else options.layouts[0], name) == value


def test_every_choice_is_an_attribute_of_what_it_is_about():
    parts = {"table": Layout(), "column": ColumnLayout(""), "row": RowLayout(0), "version": Version("")}
    for field in FIELDS:
        assert hasattr(parts.get(field.scope, Options()), field.name), field


def test_every_choice_that_has_a_label_has_a_cell():
    shown = {(line.key[0], name) for line in Book(VERSIONS).forms[0].lines for name in line.cells}
    kinds = {"table": ["choice"], "file": ["choice"], "column": ["column", "new item"]}
    for field in (each for each in FIELDS if each.label):
        assert shown & {(kind, field.name) for kind in kinds.get(field.scope, [field.scope])}, field


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (ROWS, {"exclude": ("Q2",), "reverse": ("Q3",), "scale": tuple("012345"), "missing": ("9",)}),
        (ROWS, {"items": ("Q1:Q3",), "markers": True, "subscales": (("Two", ("Q1", "Q3")),)}),
        (ROWS, {"range": "A1:F12", "blanks": "zero", "exclude": ("row 4",)}),
        (ROWS, {"reverse": ("Q2",), "scales": (("Q2", ("0", "9")),)}),
        ([KEYED[0], *KEYED[2:]], {"key": ("BBCDA",)}),
        (KEYED, {"key": ("Q4=A",)}),
        (VERSIONS, {"key": ("Q4 in B=C",)}),
        (with_words(["meh", "okay", "wow"]), {"scale": ("meh", "okay", "wow")}),
    ],
)
def test_options_are_written_into_the_sheet_and_hold_without_being_given_again(rows, options):
    expected = list(map(gist, Book(rows).all_scores(**options)))
    assert list(map(gist, Book(rows, **options).analyse().all_scores())) == expected


def test_an_option_wins_and_what_was_typed_is_noted():
    book = Book(ROWS).type("Pass mark", 9.0).analyse(pass_mark="12")
    assert book.cell("Pass mark") == 12
    assert '"9"' in book.analyse().cell("Pass mark", "Your notes")


def test_whatever_else_is_typed_is_kept():
    book = (
        Book(ROWS).type("Q1", "ask Ms Ruiz", "Your notes").type("Q2", "too long", "Why").type("Q3", "ignored")
    )
    book.type("Q3", "dropped", "Your notes").rows().append([None, "second sitting", 41.5])
    book.sheets[1] = replace(book.sheets[1], formulas={(0, 10): Formula("1+1", 0, 10)})
    for row in book.rows("Marks"):
        del row[4]
    book.analyse().analyse()
    assert [book.cell(each, "Your notes") for each in ITEMS[:3]] == ["ask Ms Ruiz", "too long", "dropped"]
    assert book.cell("Q3") == "ignored"
    assert sorted(book.forms[0].notes) == ["41.5", "=1+1", "second sitting"]


@pytest.mark.parametrize(
    ("name", "heading", "typed", "advice"),
    [
        ("Q1", "Role", "itme", "Choose from: item"),
        ("Q1", "Reversed", "maybe", "yes or no"),
        ("Q1", "Highest", "lots", "a number"),
        ("Q1", "Highest", -2.0, "from 0 up"),
        ("Q1", "Answer words", "no = none; yes = 1", "with points"),
        ("Q1", "Answer words", "same as Z", "No column"),
        ("Pass mark", "Role", "half", "25"),
        ("Groups to compare", "Role", "Klass", "no column"),
        ("Subscales", "Role", "Easy = Q1, Q9", 'no column "Q9"'),
        ("Confidence", "Role", 95.0, "0.95"),
        ("Cells", "Role", "everything", "B2:F30"),
    ],
)
def test_a_slip_is_named_by_its_cell(name, heading, typed, advice):
    book = Book(ROWS).type(name, typed, heading)
    with pytest.raises(
        AlphasheetError, match=f"{address(*find(book.rows(), name, heading), 'Setup')} says .*{advice}"
    ):
        book.scores()


def test_each_table_has_its_own_sheet_and_a_renamed_sheet_is_asked_after():
    book = Book(sheets=[Sheet("9A", [*ROWS, [], [], *ROWS[:9]]), Sheet("9B", ROWS)])
    first, second, third = (form.title for form in book.forms)
    assert len({first, second, third}) == 3
    book.type("Q1", "ignored", title=second).type("Q2", "ignored", title=third).analyse()
    assert [each.items[:2] for each in book.all_scores()] == [("Q1", "Q2"), ("Q2", "Q3"), ("Q1", "Q3")]
    book.sheets = [sheet for sheet in book.sheets if sheet.name != first]
    assert [each.items[0] for each in book.all_scores()] == ["Q1", "Q2", "Q1"]
    book.rename("9B", "Set 2")
    with pytest.raises(AlphasheetError, match=r'says "9B"\. There is no such sheet'):
        book.all_scores()
    assert book.type("Sheet of scores", "set 2", title=third).all_scores()[2].items[:2] == ("Q1", "Q3")


def test_a_choice_for_the_workbook_can_be_changed_or_cleared_on_any_of_its_sheets():
    book = Book(sheets=[Sheet("9A", ROWS), Sheet("9B", ROWS)])
    assert book.type("Seed", 1.0, title="Setup 9A").analyse().cell("Seed", title="Setup 9B") == 1
    assert book.type("Seed", 2.0, title="Setup 9B").analyse().cell("Seed", title="Setup 9A") == 2
    assert with_setup_choices(book.type("Seed", None, title="Setup 9B").analyse().sheets).seed == 0
    book.type("Seed", 3.0, title="Setup 9A").type("Seed", 4.0, title="Setup 9B")
    with pytest.raises(AlphasheetError, match="says otherwise"):
        with_setup_choices(book.sheets)


def test_a_copy_of_a_setup_sheet_does_not_silently_overrule_it():
    book = Book(ROWS).type("Q2", "ignored").analyse()
    book.sheets.append(replace(book.sheets[1], name="Copy", rows=[list(row) for row in book.rows()]))
    with pytest.raises(AlphasheetError, match="Setup and Copy are about the same table"):
        book.type("Q2", "item").scores()


@pytest.mark.parametrize("seed", range(20))
def test_a_sheet_that_nobody_touched_says_nothing(seed):
    book = Book(random_layout(seed).rows).analyse()
    assert not any(map(has_choices, with_setup_choices(book.sheets).layouts))
    assert not book.forms[0].notes and not any(line.note for line in book.forms[0].lines)


def asks(book, text):
    with pytest.raises(QuestionError, match=text):
        book.scores()
    return book.analyse()


def test_a_confirmation_is_remembered_but_does_not_cover_a_new_column():
    rows = [[*row, i % 2 if i else "Merits"] for i, row in enumerate(ROWS)]
    book = Book(rows, yes=True).analyse()
    holds(book.scores(), VALUES)
    for i, row in enumerate(book.rows("Marks")):
        row.append(20 + i % 3 if i else "Laps")
    holds(asks(book, "whether Laps is an item").type(YES, "yes").scores(), VALUES)


def test_a_choice_that_no_longer_finds_its_column_is_asked_about_and_holds_if_that_comes_back():
    book = Book(ROWS).type("Q2", "ignored").analyse()
    book.rows("Marks")[0][3] = "Q9"
    assert len(asks(book, 'a choice for "Q2"').type(YES, "yes").analyse().scores().items) == 5
    book.rows("Marks")[0][3] = "Q2"
    assert "Q2" not in book.scores().items


def test_a_mistyped_name_is_asked_about():
    book = Book(ROWS)
    book.rows()[next(i for i, row in enumerate(book.rows()) if row[:2] == ["Name", "Row"]) + 1][0] = "Nobody"
    asks(book, 'a choice for "Nobody"')


def test_a_row_without_a_label_is_not_left_out_once_a_student_stands_there():
    book = Book([*ROWS, [None, None, *[4] * 5]], exclude="row 18", yes=True)
    book.rows("Marks").insert(17, ["Late Comer", "A", 1, 2, 3, 4, 0])
    asks(book, "a choice for row 18")


def test_a_stored_range_asks_only_when_more_students_stand_outside_it():
    book = Book(ROWS, range="C2:G12").analyse()
    holds(book.scores(), VALUES[:11])
    book.rows("Marks").append(["Late Comer", "A", 1, 2, 3, 4, 0])
    asks(book, "The stored cells C2:G12 leave out")


def test_choices_for_a_sheet_that_is_gone_are_not_applied_to_another():
    book = Book(ROWS).type("Q2", "ignored").analyse()
    book.rename("Marks", "Other test")
    for options in ({}, {"sheet": "Other test"}):
        with pytest.raises(AlphasheetError, match=r'says "Marks"\. There is no such sheet'):
            book.scores(**options)


def test_what_is_typed_on_a_setup_sheet_that_no_longer_counts_is_asked_about():
    book = Book(ROWS).type("Q2", "ignored")
    old = replace(book.sheets[1], name="Old", mark=REPORT_MARK)
    book.analyse().sheets.append(old)
    assert book.type("Q2", "item").analyse().scores().items == tuple(ITEMS)
    book.type("Q4", "ignored", title="Old")
    assert "Q4" not in asks(book, "The sheet Old was changed").type(YES, "yes").analyse().scores().items


def test_an_item_is_credited_with_a_reason_in_a_spare_line():
    book = Book(KEYED)
    row = book.rows()[next(i for i, row in enumerate(book.rows()) if row[:2] == ["Item", "Place"]) + 1]
    row[0], row[2], row[8] = "q3", "yes", "Not taught yet"
    (change,) = book.analyse().analyse().scores().changes
    assert (change.item, change.kind, change.reason) == ("Q3", "credited", "Not taught yet")


def test_settings_that_contradict_the_file_are_asked_about_but_a_saved_correction_is_not():
    header, *body = ROWS
    source = pipeline.Source.of([Sheet("Marks", [header, ["Maximum", None, *[4] * 5], *body])])
    stale = Options(**parse_settings('[[table]]\ncolumn = [{name = "Q1", highest = 1}]'))
    assert "Highest is 1 in the settings and 4 in the file" in str(pipeline.read(source, stale).question)
    assert pipeline.read(source, stale.but(yes=True)).tables[0].scores[0].maxima[0] == 4
    saved = pipeline.settings(pipeline.read(source, Options(maximum={"Q1": 5})))
    assert "Q2" not in saved
    assert (
        pipeline.read(source, Options(**parse_settings(saved))).answered().tables[0].scores[0].maxima[0] == 5
    )
