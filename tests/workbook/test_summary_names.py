import io

import pytest

from alphasheet import pipeline
from alphasheet.reading.options import Options
from tests.workbook.books import workbook_of
from tests.workbook.reports import marks

PUPILS = [f"Ann{letter} Lee" for letter in "abcdefghijkl"]
LONG = "Annabella Montgomery-Featherstonehaugh"


def table(rows, seed=0):
    scores = marks(len(rows), 5, seed, top=10).tolist()
    return [
        ["Name", "Q1", "Q2", "Q3", "Q4", "Q5"],
        *([row, *own] for row, own in zip(rows, scores, strict=True)),
    ]


def weeks(first):
    return table([f"Week {n}" for n in range(first, first + 12)], first)


def texts(sheets, by=None):
    """All that the Summary sheets show, their charts too; and all that the Details sheets do."""
    workbook_of(sheets).save(stream := io.BytesIO())
    canvases = pipeline.draw(pipeline.analyse(pipeline.load(stream.getvalue()), Options(by=by))).canvases
    return (
        repr([(each.rows, each.charts) for each in canvases if each.title.startswith(title)])
        for title in ("Summary", "Details")
    )


@pytest.mark.parametrize(
    "sheets",
    [
        {"Anna Lee": weeks(1)},
        {"9A": [["Anna Lee was ill"], *table(PUPILS[1:])]},
        {"Log": [["Anna Lee"], *weeks(1)]},
        {"Anna Lee": weeks(1), "Annb Lee": weeks(20)},
        {"Log": [["Anna Lee"], *weeks(1), [], [LONG], *weeks(20)]},
        {"9A": table(PUPILS), "Resit Anna Lee": table([f"Part {n}" for n in range(12)])},
    ],
)
def test_a_table_that_is_called_after_a_student_is_named_only_in_details(sheets):
    summary, details = texts(sheets)
    assert "Ann" not in summary
    assert "Anna Lee" in details


def test_classes_keep_their_names_also_where_each_has_a_student_1():
    numbered = [f"Student {n}" for n in range(1, 13)]
    summary, _ = texts({"Oak": table(numbered), "Elm": table(numbered, 1)}, by="sheet")
    assert "Oak" in summary
    assert "Elm" in summary


def test_a_title_that_gives_the_subject_is_shown():
    summary, _ = texts({"9A": [["Year 9 Biology mock"], *table(PUPILS)]})
    assert "Year 9 Biology mock" in summary
