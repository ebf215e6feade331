"""A live cell is stored with the report's figure, so its formula must read that same figure."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from openpyxl.utils.cell import range_boundaries

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import UndefinedError
from alphasheet.findings import Severity
from alphasheet.reading.options import Options
from alphasheet.reading.scores import Background, Change, turned_over
from alphasheet.report import build
from alphasheet.report.analysis import Analysis, Request
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.live import LiveReports
from tests.report.invented import in_classes, miskeyed, pupils, scores_of, with_absences

FIGURE = re.compile(r"\d\.\d+|\d+%")


def invented(rng):
    """Scores of any kind, of which the file may say anything that a formula cannot see."""

    def maybe(chance=0.2):
        return rng.random() < chance

    n, k, top = 2 * int(rng.integers(6, 30)), int(rng.choice([4, 6, 12])), int(rng.choice([1, 1, 4, 10]))
    kind = str(rng.choice(["test", "test", "test", "questionnaire", "markers"]))
    levels = np.repeat(rng.normal(size=(n, 2)), k // 2, axis=1) if maybe(0.3) else rng.normal(size=(n, 1))
    chances = 1 / (1 + np.exp(-1.5 * levels * rng.choice([1, -1], k, p=[0.93, 0.07]) - rng.normal(size=k)))
    tops = rng.choice([1, top], k) if maybe() else np.full(k, top)
    values = rng.binomial(tops, chances) + float(kind == "questionnaire" or maybe(0.1))
    scores = miskeyed(values) if top == 1 and kind == "test" and maybe() else scores_of(values, kind=kind)
    names = scores.items
    if maybe(0.4):
        blank = rng.random(values.shape) < rng.choice([0.03, 0.3])
        meaning = rng.choice([{}, {"skipped": blank}, {"unexplained": blank}])
        scores = replace(scores, values=np.where(blank, np.nan, scores.values), **meaning)
    elif maybe():
        scores = with_absences(scores, 2)
    pairs = {f"Part {j}": names[j : j + 2] for j in range(0, k, 2)}
    stated = {
        "maxima": np.nanmax(scores.values, axis=0) + rng.choice([0, 0, 2], k),
        "scales": {str(rng.choice(["Omega", "Calm"])): names[: k // 2], "Rest": names[k // 2 :]},
        "questions": pairs,
        "background": in_classes(n // 2, n // 2),
        "changes": (Change(names[0], "rekeyed"),),
    }
    scores = replace(scores, **{name: value for name, value in stated.items() if maybe(0.3)})
    if scores.maxima is not None and maybe():
        scores.maxima[-1] = 0  # a bonus
    if kind == "markers" and scores.questions:
        scores = replace(scores, markers={"A": names[::2], "B": names[1::2]})
    if maybe(0.1):
        times = Background("Time", "other", np.repeat(["Before", "After"], n // 2).tolist())
        again = np.vstack([scores.values[: n // 2]] * 2)
        scores = replace(scores_of(again, kind=kind), cases=pupils(n // 2) * 2, background=(times,))
    return turned_over(scores, names[:1]) if maybe() else scores


def made_live(scores, **plan):
    report, canvas = build.report(Analysis(scores, Request(Resampling(**plan)))), Canvas("Formulas", "", "")
    return (
        report,
        LiveReports([(scores, report)], {}, Options(**plan))(report, report.document, canvas),
        canvas,
    )


def computed(formula, canvas):
    """What a spreadsheet makes of it, from the values that the functions gave."""

    def cells(reference):
        left, top, right, bottom = range_boundaries(reference.partition("!")[2].replace("$", ""))
        return [row[left - 1 : right] for row in canvas.rows[top - 1 : bottom]]

    formula = re.sub(r'^IFERROR\((.*),""\)$', r"\1", formula)
    if call := re.fullmatch(r'VLOOKUP\("(.*)",(.*),(\d+),0\)', formula):
        return next(row for row in cells(call[2]) if row[0].lower() == call[1].lower())[int(call[3]) - 1]
    if call := re.fullmatch(r"INDEX\((.*),(.*)\)", formula):
        return cells(call[1])[int(call[2] if call[2].isdigit() else computed(call[2], canvas)) - 1][0]
    return cells(formula)[0][0]


def live_columns(report, document, canvas):
    """Their keys, once each live cell and sentence is seen to give what the report has."""
    found = set()
    for table in document.tables.values():
        for column in table.columns:
            for cell in (cell for cell in column.cells() if hasattr(cell, "formula")):
                shown = "" if not isinstance(cell, str) and math.isnan(cell) else cell
                assert computed(cell.formula, canvas) == pytest.approx(shown), (table.key, column.key)
                found.add(f"{table.key}.{column.key}")
    for live in (each.text for each in document.findings if each.code == "live"):
        verdict = next(each for each in report.findings if each.severity == Severity.VERDICT)
        assert "Counted as scores" not in live
        assert set(FIGURE.findall(verdict.text)) <= set(FIGURE.findall(live))
        assert set(FIGURE.findall(live)) <= set(FIGURE.findall(" ".join(report.summary + report.notes)))
        found.add("verdict")
    return found


@pytest.mark.parametrize("seed", range(80))
def test_a_live_cell_never_reads_another_figure_than_the_reports(seed):
    rng = np.random.default_rng(seed)
    plan = rng.choice([{}, {}, {}, {"confidence": 0.9}, {"seed": 1}])
    try:
        found = made_live(invented(rng), **plan)
    except UndefinedError:
        return
    live_columns(*found)


def a_class(**stated):
    rng = np.random.default_rng(0)
    return scores_of(rng.binomial(4, 1 / (1 + np.exp(-rng.normal(size=(30, 1)))), (30, 6)) * 1.0, **stated)


def test_with_nothing_but_scores_every_figure_of_a_function_is_live():
    report, document, canvas = made_live(a_class())
    tables = (document.tables[key] for key in ("items", "answers", "students", "figures", "coefficients"))
    every = {f"{table.key}.{column.key}" for table in tables for column in table.columns[1:]}
    assert every | {"verdict", "correlations.with_1"} <= live_columns(report, document, canvas)


def test_stated_maxima_hold_only_the_figures_that_depend_on_them():
    lost = live_columns(*made_live(a_class())) - live_columns(*made_live(a_class(maxima=np.full(6, 5.0))))
    assert {"items.difficulty", "students.possible", "students.low"} <= lost
    assert not lost & {"verdict", "figures.estimate", "items.item_rest", "students.points"}


def test_a_stated_maximum_is_not_left_to_the_formulas_because_someone_reached_it():
    assert (a_class().values.max(axis=0) == 4).all()
    live = live_columns(*made_live(a_class(maxima=np.full(6, 4.0))))
    assert not live & {"items.difficulty", "students.possible"}


def test_a_score_within_its_stated_maximum_is_not_called_a_code_by_a_live_verdict():
    values = 1 + a_class().values
    values[:2, 2] = 9
    assert "verdict" not in live_columns(
        *made_live(scores_of(values, maxima=np.array([5, 5, 10, 5, 5, 5.0])))
    )


def test_a_result_and_a_grade_that_stay_as_they_were_filled_have_a_star():
    scores = a_class(maxima=np.full(6, 4.0))
    report = build.report(Analysis(scores, Request(pass_mark="12", grades="U=0,A=18")))
    document = LiveReports([(scores, report)], {}, Options())(report, report.document, Canvas("F", "", ""))
    headings = {column.heading for table in document.tables.values() for column in table.columns}
    assert {"Points", "Grade *", "Result *"} <= headings


def test_a_figure_that_the_formula_gives_only_by_coincidence_is_not_live():
    """The flags are all blank either way, but a change of the scores could show the key to be wrong."""
    right_or_wrong = (a_class().values > 2).astype(float)
    assert "items.flag" in live_columns(*made_live(scores_of(right_or_wrong)))
    assert "items.flag" not in live_columns(*made_live(miskeyed(right_or_wrong, item=None)))
