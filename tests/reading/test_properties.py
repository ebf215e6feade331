"""What holds for any table, tried on seeded random ones."""

import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import alphasheet as al
from alphasheet import pipeline
from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.reading.layout.settings import parse_settings
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from alphasheet.reading.ranges import Range, as_scores
from alphasheet.reading.reader import read_tables
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import asked, cells, holds, marks, names, random_layout

N = 30
PEOPLE = names(N)
ITEMS = [f"Q{j}" for j in range(1, 7)]


def sheet(values, items=ITEMS, people=PEOPLE):
    return [["Name", *items], *([name, *row] for name, row in zip(people, cells(values), strict=False))]


def assert_same(one, other):
    assert (one.items, one.kind, one.scales, one.reversed) == (
        other.items,
        other.kind,
        other.scales,
        other.reversed,
    )
    for field in ("values", "skipped", "unexplained", "maxima"):
        np.testing.assert_array_equal(
            *(np.array(getattr(each, field), float) for each in (one, other)), field
        )


@pytest.mark.parametrize("seed", range(40))
def test_a_table_is_the_same_through_a_file_a_range_and_a_dataframe(seed, tmp_path):
    layout = random_layout(seed)
    rows = [row for row in layout.rows if len(row) > 3]
    csv.writer(text := io.StringIO()).writerows(rows)
    (path := tmp_path / "marks.csv").write_text(text.getvalue(), encoding="utf-8")
    (from_file,) = al.read(path, yes=True)
    holds(from_file, layout.values, layout.items)
    (table,) = read_tables([Sheet(None, rows)])
    left_out = [column.name for column in table.layout.columns if column.doubtful and column.role != "item"]
    unproved = [f"row {row.number}" for row in table.layout.rows if row.doubtful]
    if table.layout.orientation == "students-in-rows" and not unproved:
        assert_same(from_file, as_scores(Range(rows), Options(exclude=left_out)))
        assert_same(from_file, as_scores(pd.read_csv(path), Options(exclude=left_out)))


@pytest.mark.parametrize("seed", range(30))
def test_a_bare_block_is_the_same_as_its_file(seed):
    rng = np.random.default_rng(seed)
    values = marks(N, [rng.choice([1, 4, 10])] * 6, seed, gaps=rng.choice([0, 0.05, 0.4])) + rng.integers(2)
    values[np.isnan(values).all(axis=1), 0] = 1
    from_file = asked([ITEMS, *cells(values)])
    assert_same(from_file, as_scores(pd.DataFrame(values, columns=ITEMS)))
    assert_same(from_file, replace(as_scores(values), items=from_file.items))


@pytest.mark.parametrize("seed", range(60))
def test_a_bad_item_is_never_dropped_silently(seed):
    rng = np.random.default_rng(seed)
    top, start = rng.choice([1, 4, 10]), rng.integers(2)
    values = marks(N, [top] * 6, seed) + start
    bad = rng.integers(start, start + 1 + rng.choice([top, top, 3]), N)
    at, name = rng.choice([0, 3, 6]), rng.choice(["Diagram", "Q7", "Zusatz", "Map reading"])
    rows = sheet(np.insert(values, at, bad, axis=1), [*ITEMS[:at], name, *ITEMS[at:]])
    try:
        assert name in asked(rows if seed % 2 else [row[1:] for row in rows]).items
    except QuestionError as error:
        assert name in error.finding.items


WORDS = "Key|Max|Min|Mean|Total|Average|Mark|Sum|Answer|Order|Points|Median|Name|Correct|Weight|max|Class"


@pytest.mark.parametrize("name", WORDS.split("|"))
@pytest.mark.parametrize("top", [1, 4, 10])
def test_any_name_is_safe_for_a_pupil(name, top):
    values = marks(N, [top] * 6, len(name)) + (top == 4)
    for at in (0, 11, N - 1):
        for people, own in ((PEOPLE, f"Ann {name}"), ([each.split()[0] for each in PEOPLE], name)):
            try:
                holds(asked(sheet(values, people=[*people[:at], own, *people[at + 1 :]])), values)
            except QuestionError as error:
                assert own == name and at != 11 and f"Row {at + 2} " in error.finding.text


@pytest.mark.parametrize("seed", range(40, 70))
def test_a_saved_confirmation_gives_the_same_scores_with_no_question(seed):
    source = pipeline.Source.of([Sheet("Marks", random_layout(seed).rows)])
    first = pipeline.read(source, Options(yes=True))
    again = pipeline.read(source, Options(**parse_settings(pipeline.settings(first)))).answered()
    assert_same(first.tables[0].scores[0], again.tables[0].scores[0])


def changed(values, *edits):
    rows = sheet(values)
    for i, j, cell in edits:
        rows[i][j] = cell
    return rows


TENS, RATINGS = marks(N, [10] * 6), marks(N, [4] * 6) + 1
TOPICS = ["Algebra", "Graphs", "Area", "Ratio", "Angles", "Proof"]
TROUBLES = {
    "a word": changed(TENS, (4, 2, "away")),
    "a lone code": changed(TENS, (4, 2, 99)),
    "a penalty or a code": changed(marks(N, [1] * 6), (4, 2, -1), (7, 3, -1)),
    "a number in two ways": changed(TENS, (4, 2, "1,250")),
    "a stranger": sheet(np.column_stack([TENS, TENS[::-1, 0] // 4]), [*ITEMS, "Merits, all"]),
    "second rows": sheet(TENS, people=[name if i % 2 == 0 else "Recoded" for i, name in enumerate(PEOPLE)]),
    "a last row": changed(TENS, (N, 0, "Average")),
    "attempts": [[f"s{i % 25}@example.org" if i else "Email", *row[1:]] for i, row in enumerate(sheet(TENS))],
    "pupils across": list(zip(*sheet(TENS, TOPICS, [each.split()[0] for each in PEOPLE]), strict=True)),
    "a misspelt answer": [
        ITEMS,
        ["Agre", *["Agree"] * 5],
        *(["Agree", "Disagree", "Neutral"][i % 3 :] * 6 for i in (0, 1, 2) * 6),
    ],
}
TROUBLES["a misspelt answer"] = [row[:6] for row in TROUBLES["a misspelt answer"]]


@pytest.mark.parametrize("trouble", TROUBLES)
def test_each_remedy_that_a_message_offers_works(trouble):
    sheets = [Sheet("Marks", TROUBLES[trouble])]
    with pytest.raises(AlphasheetError) as raised:
        read_scores(sheets)
    ready = [remedy for remedy in raised.value.finding.remedies if remedy.is_ready]
    assert ready
    for remedy in ready:
        ((table, scores),) = read_scores(sheets, Options(yes=True).answered(remedy))
        if "items" in remedy.when:
            assert f"{len(scores.items)} items" in remedy.when
        ((_, again),) = read_scores(sheets, Options(layouts=(table.choices,), decimal=table.options.decimal))
        assert_same(scores, again)


@pytest.mark.parametrize("seed", range(6))
def test_no_column_of_a_sparse_bank_is_lost(seed):
    n, k = [60, 400, 900][seed % 3], 80
    values = marks(n, [[1, 10][seed % 2]] * k, seed, gaps=0.95)
    values[np.arange(k) % n, np.arange(k)[::-1]] = 1
    holds(asked(sheet(values, [f"Q{j}" for j in range(k)], names(n))), values)


@pytest.mark.parametrize("name", ["Jo Key", "J Key", "Key Al", "Min Sum", "Max Low", "Total Sum"])
@pytest.mark.parametrize("at", [2, 11, N - 3])
def test_a_name_made_of_telling_words_is_safe_too(name, at):
    right = marks(N, [1] * 6)
    right[at] = 1
    people = [*PEOPLE[:at], name, *PEOPLE[at + 1 :]]
    holds(asked(sheet(right, people=people)), right)
    letters = [[name, *("BA"[int(each)] for each in row)] for name, row in zip(people, right, strict=True)]
    holds(asked([["Name", *ITEMS], ["Key", *"AAAAAA"], *letters]), right)
