"""The sample gradebooks, and the ordinary ways in which the same file gets saved."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alphasheet.reading.formats.files import read_book, read_sheets
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import find_tables, notes

SAMPLES = Path(__file__).parent / "samples"
FILES = sorted(path.name.removesuffix(".expected.json") for path in SAMPLES.glob("*.json"))


def check(found, name, same_names=True):
    expected = json.loads((SAMPLES / f"{name}.expected.json").read_text(encoding="utf-8"))["tables"]
    assert len(found) == len(expected)
    for table, right in zip(found, expected, strict=True):
        values, k = table.values, right["n_items"]
        assert not same_names or list(table.items) == right["items"]
        assert (np.count_nonzero(~np.isnan(values).all(axis=1)), values.shape[1]) == (right["n_cases"], k)
        r = np.nanmean(pd.DataFrame(values).corr().to_numpy()[np.triu_indices(k, 1)])
        assert k * r / (1 + (k - 1) * r) == pytest.approx(right["sparse_alpha"], abs=1e-12)
    return expected


@pytest.mark.parametrize("name", FILES)
def test_a_sample_is_read_right_with_no_options(name):
    found = find_tables(read_sheets(SAMPLES / name))
    assert [table.sheet for table in found] == [right["sheet"] for right in check(found, name)]


@pytest.mark.parametrize("name", FILES)
def test_the_notes_name_no_student(name):
    for table in find_tables(read_sheets(SAMPLES / name)):
        said = " ".join(notes(table))
        assert "were read from" in said
        assert not [case for case in table.cases if case in said]


def _each_text(change):
    return lambda rows: [[change(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


CHANGES = {
    "titles": lambda rows: [["Spring term"], ["Exported", "2025-03-10"], ["Students", 31], [], *rows],
    "offset": lambda rows: [[], [], *([None, None, *row] for row in rows)],
    "empty rows": lambda rows: [*rows[:9], [], [" "], *rows[9:], [], []],
    "footnote": lambda rows: [*rows, [], ["Marks are provisional until moderated."]],
    "capitals": _each_text(str.upper),
    "small letters": _each_text(str.lower),
    "spaces": _each_text(lambda text: f" {text.replace(' ', chr(0xA0))} "),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", FILES)
def test_an_untidy_copy_gives_the_same_scores(name, change):
    sheets = [Sheet(sheet.name, CHANGES[change](sheet.rows)) for sheet in read_sheets(SAMPLES / name)]
    check(find_tables(sheets), name, same_names=False)


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), ("|", "utf-8-sig")])
@pytest.mark.parametrize("name", [name for name in FILES if "class_sheets" not in name])
def test_any_separator_and_encoding_gives_the_same_scores(name, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(read_sheets(SAMPLES / name)[0].rows)
    check(find_tables(read_book(text.getvalue().encode(encoding)).sheets), name)


@pytest.mark.parametrize(
    "name", ["ability", "ability_ring", "bfi_agreeableness", "lsat6", "msq_pleasant_two_forms", "scor"]
)
def test_a_plain_table_of_real_scores_is_read_whole(shared, name):
    path = shared / "reference" / f"{name}.csv"
    expected = pd.read_csv(path).dropna(how="all")
    rows = read_sheets(path)[0].rows
    for kept in (rows, rows[1:]):
        (table,) = find_tables([Sheet(None, kept)])
        np.testing.assert_array_equal(table.values, expected.to_numpy(float))
