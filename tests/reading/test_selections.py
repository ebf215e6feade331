"""A selection is taken at its word."""

import numpy as np
import pandas as pd
import pytest

import alphasheet as al
from alphasheet.formulas.table import evaluate
from alphasheet.reading.layout import Layout
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from alphasheet.reading.ranges import Range, as_scores
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import asked, cells, holds, marks, names, refused

SCHEMES = [
    (0, 1),
    (-1, 4),
    (-1, 0, 4),
    (-1, 0, 1),
    (-0.25, 0, 1),
    (1, 2, 3, 4, 5),
    (0, 1, 2, 8),
    (0, 1, 9),
    (1, 2, 3, 99),
]
SCHEMES += [(-2, -1, 0, 1, 2), tuple(range(11)), tuple(range(0, 101, 5))]
HEADINGS = (
    "Teacher|Room|Class|ID|Age|Time|Total|Average|Grade|Rank|Feedback|Attendance|Number|Progress|Seed|Level|"
)
HEADINGS += "Gender|Weight|Max|Key|Version|Name|Score|Comments|Target|Q1|Q2|str0|str1|Essay|Week|Attempt"


def lopez(values):
    k = values.shape[1]
    r = np.nanmean(pd.DataFrame(values).corr().to_numpy()[np.triu_indices(k, 1)])
    return k * r / (1 + (k - 1) * r)


@pytest.mark.parametrize("seed", range(240))
def test_sparse_alpha_is_lopezs_formula_whatever_the_marking_and_the_headings(seed):
    rng, steps = np.random.default_rng(seed), np.array(SCHEMES[seed % len(SCHEMES)], float)
    n, k = int(rng.integers(25, 60)), int(rng.integers(3, 9))
    level = 0.6 * rng.normal(size=(n, 1)) + rng.normal(size=(n, k))
    values = steps[np.digitize(level, np.quantile(level, np.linspace(0, 1, len(steps) + 1)[1:-1]))]
    values[rng.random(values.shape) < rng.choice([0, 0.1])] = np.nan
    header = rng.choice(HEADINGS.split("|"), k, replace=False).tolist()
    for data in (values, cells(values), [header, *cells(values)], pd.DataFrame(values, columns=header)):
        assert al.sparse_alpha(data) == pytest.approx(lopez(values), abs=1e-12), header
    assert evaluate("SPARSE_ALPHA", [Range(cells(values))]) == pytest.approx(lopez(values), abs=1e-12)


N = 24
PEOPLE = names(N)
TENS = marks(N, [10] * 6)
TITLES = ["loops", "str0", "str1", "str2", "Room", "graphs"]
ROWS = [["Spring"], ["Name", "Class", *TITLES], ["Max marks", None, *[10] * 6]]
ROWS += [[PEOPLE[i], "AB"[i % 2], *row] for i, row in enumerate(cells(TENS))]


@pytest.mark.parametrize("area", ["C4:H27", "C2:H27", "A1:H27", "C:H", "Marks!C4:D27,E4:H27"])
def test_the_headings_names_and_maxima_around_a_selection_are_still_read(area):
    found = asked(ROWS, range=area)
    holds(found, TENS, TITLES)
    assert (list(found.cases), found.maxima.tolist()) == (PEOPLE, [10] * 6)


def test_only_the_selected_rows_and_columns_count():
    found = asked(ROWS, range="C10:D20,G10:H20")
    holds(found, TENS[6:17][:, [0, 1, 4, 5]], ["loops", "str0", "Room", "graphs"])
    assert list(found.cases) == PEOPLE[6:17] and not found.changes


def test_a_key_above_a_selection_is_still_read():
    right = marks(N, [1] * 6)
    rows = [["Name", *TITLES], ["Key", *"AAAAAA"]]
    rows += [[PEOPLE[i], *("BA"[int(each)] for each in row)] for i, row in enumerate(right)]
    holds(asked(rows, range="B3:E26"), right[:, :4])


def test_two_stated_areas_are_two_tables_whatever_is_found():
    edits = (Layout(area="A2:H15", source="settings"), Layout(area="A16:H27", header=0, source="settings"))
    first, second = (scores for _, scores in read_scores([Sheet("Marks", ROWS)], Options(layouts=edits)))
    holds(first, TENS[:12])
    holds(second, TENS[12:])


def test_a_stored_selection_that_leaves_students_out_is_asked_about():
    stored = (Layout(area="C4:H25", source="settings"),)
    with refused("The stored cells C4:H25 leave out row 26 and row 27.*--range=C4:H27"):
        asked(ROWS, layouts=stored)
    holds(asked(ROWS, layouts=stored, yes=True), TENS[:-2])


def test_a_frames_ids_ages_and_total_are_left_out_on_proof():
    ratings = TENS // 2.5 + 1
    frame = pd.DataFrame(ratings, columns=[f"calm{j}" for j in range(6)])
    frame = frame.assign(ID=np.arange(N) * 7 + 300, Age=20 + np.arange(N) % 9, gender=1 + np.arange(N) % 2)
    assert al.sparse_alpha(frame.assign(Sum=ratings.sum(axis=1))) == pytest.approx(lopez(ratings))


@pytest.mark.parametrize(("factor", "size"), [(1e300, "large"), (1e-300, "small"), (np.inf, "large")])
def test_absurd_numbers_are_refused_with_their_cell(factor, size):
    with refused(f"Row .*, column 1 .* too {size} to be a score"):
        al.analyze((TENS + 1) * factor)


def test_a_coefficient_takes_any_finite_number():
    assert al.sparse_alpha((TENS + 1) * 1e300) == pytest.approx(lopez(TENS))
    with refused("Row 1, column 1 .* too large to be a score"):
        al.sparse_alpha((TENS + 1) * np.inf)


@pytest.mark.parametrize("codes", [("question", "praise", "silence"), ("yes", "no"), "ABC"])
@pytest.mark.parametrize("header", [None, ["Rater 1", "Rater 2"], ["Ann", "Bob"]])
def test_every_row_of_markers_codes_counts(codes, header):
    chosen = np.random.default_rng(0).integers(len(codes), size=(40, 2))
    rows = np.array(list(codes))[chosen].tolist()
    for data in ([header, *rows] if header else rows, pd.DataFrame(rows, columns=header)):
        found = as_scores(data, Options(markers=True))
        assert (found.values[:, 0] == found.values[:, 1]).tolist() == (chosen[:, 0] == chosen[:, 1]).tolist()
