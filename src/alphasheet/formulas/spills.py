"""What the worksheet functions that give a table put in their cells."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import starmap, zip_longest
from typing import NamedTuple, cast

import numpy as np

from alphasheet import api
from alphasheet.core.agreement import LEVELS, Level
from alphasheet.core.booklets import plan_booklets
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.interval import Interval
from alphasheet.core.irt.results import Results
from alphasheet.core.pairwise import Pairwise, pairwise
from alphasheet.core.resamples import seconds_per_resample
from alphasheet.core.sample import Sample, UnlinkedError
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding
from alphasheet.formulas.function import Spill
from alphasheet.reading.cells import label
from alphasheet.reading.group_labels import with_groups
from alphasheet.reading.options import Options
from alphasheet.reading.pass_mark import read_pass_mark
from alphasheet.reading.ranges import Range, as_scores, places_in_range
from alphasheet.reading.scores import Scores
from alphasheet.report import build
from alphasheet.report.analysis import Analysis, Request
from alphasheet.report.figures.agreement import agreement_figures, agreement_of
from alphasheet.report.figures.decisions import passing
from alphasheet.report.figures.items import drops, items
from alphasheet.report.figures.markers import marking
from alphasheet.report.figures.students import scored
from alphasheet.report.model import Report
from alphasheet.report.parts import Column, Table, Value
from alphasheet.report.sections import agreement, groups, item_response, markers
from alphasheet.report.sections.advice import advice, drops_table
from alphasheet.report.sections.items import whole_table
from alphasheet.report.sections.scree import dimensions_table
from alphasheet.report.sections.students import pass_columns, score_columns
from alphasheet.wording import counted, listed, percent

_ROWS_ABOVE, _NEARLY_ALL = 3, 0.9  # one row more where students had less than this share of the items
_MOST_LISTED = 12  # raters, or codes
_SECONDS_PER_DRAW = 5e-8  # of a unit, over the four coefficients of agreement
_MOST_SECONDS = 30  # a formula cannot be interrupted, and people give a program up after about this long


def _grid(rows: Iterable[Sequence[Value]]) -> Spill:
    cells = [[v if isinstance(v, str) else "" if math.isnan(v) else float(v) for v in row] for row in rows]
    width = max(map(len, cells))
    return [row + [""] * (width - len(row)) for row in cells]


def _table(table: Table) -> list[Sequence[Value]]:
    return [[column.heading for column in table.columns], *table.rows()]


def _refuse_a_freeze(scores: Scores, seconds: float, first_try: str = "") -> None:
    if seconds > _MOST_SECONDS:
        n, k = scores.values.shape
        raise AlphasheetError(
            f"With {n:,} students and {k:,} items, that would freeze the spreadsheet. {first_try}"
            "To analyse them whole, save the file and run `alphasheet report` on it from the command line."
        )


def _affordable(scores: Scores) -> Scores:
    """The time is a rough fit to timings on one core: passes over the cells, pairs of items, eigenvalues."""
    n, k = scores.values.shape
    _refuse_a_freeze(scores, (400 * n * k + 0.3 * n * k**2 + 1.5 * k**3) / 1e9)
    return scores


def analysis_of(data: object, reverse: str = "", request: Request | None = None) -> Analysis:
    return api.analysis_of(_affordable(as_scores(data)), reverse, request)


def interval_of(statistic: Callable[[object, int, float, int], Interval]) -> Callable[..., Spill]:
    def answer(cells: Range, n_resamples: int, tail: float, seed: int) -> Spill:
        if not 0 < tail < 0.5:
            raise AlphasheetError(
                f"alpha is the share in each tail, between 0 and 0.5, not {tail:g}. For a "
                "95% interval use 0.025."
            )
        plan, scores = Resampling(n_resamples, 1 - 2 * tail, seed), as_scores(cells, explained=False)
        seconds = n_resamples * seconds_per_resample(~np.isnan(scores.values))
        _refuse_a_freeze(scores, seconds, f"Use fewer than {n_resamples:,} resamples. ")
        result, level = statistic(scores, n_resamples, plan.confidence, seed), percent(plan.confidence)
        return [
            ["Estimate", result.estimate],
            ["Standard error", result.se],
            [f"{level} low", result.low],
            [f"{level} high", result.high],
            ["Percentile low", result.percentile_low],
            ["Percentile high", result.percentile_high],
        ]

    return answer


def _labelled(names: Sequence[str], matrix: np.ndarray) -> Spill:
    return _grid([["", *names], *([name, *row] for name, row in zip(names, matrix.tolist(), strict=True))])


def _pairs(scores: Scores) -> Pairwise:
    pairs = pairwise(scores.values)
    with suppress(UnlinkedError):  # the matrix is what shows the groups
        Sample.of(scores.values, scores.items, pairs)
    return pairs


def correlations(cells: Range) -> Spill:
    scores = as_scores(cells, explained=False)
    return _labelled(scores.items, _pairs(scores).matrix())


def pair_counts(cells: Range) -> Spill:
    scores = as_scores(cells, explained=False)
    return _labelled(scores.items, _pairs(scores).counts)


def _beside_the_range(cells: Range, analysis: Analysis, columns: Iterable[Column]) -> Spill:
    """Each student's figures in their row of the range."""
    header, *figures = zip(*((column.heading, *column.cells()) for column in columns), strict=True)
    rows: list[Sequence[Value]] = [[""]] * len(cells.rows)
    top, places = places_in_range(analysis.scores, analysis.rows)
    if top is not None:
        rows[top] = header
    for i, row in zip(places, figures, strict=True):
        rows[i] = row
    return _grid(rows)


def student_scores(cells: Range, reverse: str, blanks: str) -> Spill:
    meaning = _choice("blanks", blanks, "missing", "zero") if blanks else None
    analysis = analysis_of(as_scores(cells, Options(blanks=meaning)), reverse)
    return _beside_the_range(cells, analysis, score_columns(scored(analysis)).values())


def capability(cells: Range, reverse: str) -> Spill:
    analysis = analysis_of(cells, reverse)
    return _beside_the_range(cells, analysis, [score_columns(scored(analysis))["capability"]])


def _choice(name: str, text: str, *choices: str) -> str:
    if (choice := text.strip().casefold()) not in choices:
        raise AlphasheetError(f'{name} cannot be "{text}". Give one of: {", ".join(choices)}.')
    return choice


def model_table(cells: Range, name: str, show: str, estimation: str) -> Spill:
    analysis, show = analysis_of(cells), _choice("show", show, "items", "students", "test")
    pooled = _choice("estimation", estimation, "pooled", "plain") == "pooled"
    results = Results(analysis.scores.values, name.strip().casefold(), pooled)
    if show == "students":
        return _beside_the_range(cells, analysis, item_response.students_table(analysis, results).columns[1:])
    if show == "items":
        return _grid(_table(item_response.items_table(analysis, results)))
    return _grid(_table(item_response.fit_table(results)))


def pass_chance(cells: Range, mark: str, reverse: str) -> Spill:
    analysis = analysis_of(cells, reverse, Request(pass_mark=mark))
    read_pass_mark(mark)  # raises if the mark is empty or cannot be read
    placed = passing(analysis)
    assert placed
    return _beside_the_range(cells, analysis, reversed(pass_columns(placed)))


def compare_groups(cells: Range, labels: Range, reverse: str) -> Spill:
    """One cell names a column of the range."""
    if len(labels.rows) > 1 and len(labels.rows[0]) > 1:
        raise AlphasheetError("groups must be one column of labels, or the heading of a column in the range.")
    given = [cell for row in labels.rows for cell in row]
    scores, by = with_groups(cells, label(given[0]) if len(given) == 1 else given)
    analysis = analysis_of(scores, reverse, Request(by=by))
    section = groups.section(analysis, to_share=False)
    if not section.tables:
        raise UndefinedError(f'"{by}" gives no two groups to compare.')
    return _stacked(section.tables[:2], section.findings)


def rater_agreement(cells: Range, level: str) -> Spill:
    """Ratings that suit no coefficient get the reason in words, which RELIABILITY would not know."""
    chosen, plan = cast(Level, _choice("level", level, *LEVELS)), Resampling()
    try:
        scores = as_scores(cells, Options(markers=True), explained=False)
        found = agreement_of(scores, chosen, plan)
        _refuse_a_freeze(scores, plan.n_resamples * found.n_units * _SECONDS_PER_DRAW)
    except AlphasheetError as error:
        return [[error.worded("formula")]]
    figures = agreement_figures(found)
    table = agreement.agreement_table(figures, plan.confidence)
    read = f"Read: {counted(found.n_units, 'unit')}, rated by {listed(scores.items, _MOST_LISTED)}."
    if scores.categories:  # so that a mistyped one is seen
        read += f" The codes are {listed(scores.categories, _MOST_LISTED)}."
    return _grid([*_table(table), *([why] for why in figures.reasons), [read]])


def marker_analysis(cells: Range) -> Spill:
    """What is said of the markers' spread comes last, so that the tables keep their rows."""
    analysis = analysis_of(replace(as_scores(cells), kind="markers"))
    marking(analysis)  # raises the reason if markers cannot be compared
    section = markers.section(analysis)
    last = [each for each in section.findings if each.code == "marker-spread"]
    rows = _stacked(section.tables, [each for each in section.findings if each not in last])
    return _grid([*rows, *([each.worded("formula")] for each in last)])


def adjusted_marks(cells: Range) -> Spill:
    analysis = analysis_of(replace(as_scores(cells), kind="markers"))
    columns = score_columns(scored(analysis), analysis.kind)
    return _beside_the_range(cells, analysis, (columns[key] for key in ("points", "score", "low", "high")))


def _stacked(tables: Sequence[Table], findings: Sequence[Finding]) -> Spill:
    """The first table, what it means, and then the others."""
    rows = [*_table(tables[0]), [""], *([finding.worded("formula")] for finding in findings)]
    return _grid([*rows, *(row for table in tables[1:] if len(table) for row in ([""], *_table(table)))])


def item_analysis(cells: Range, reverse: str) -> Spill:
    return _grid(_table(whole_table(items(analysis_of(cells, reverse)))))


def items_to_drop(cells: Range, reverse: str) -> Spill:
    analysis = analysis_of(cells, reverse)
    if analysis.unlinked:
        raise analysis.unlinked
    table = drops_table(drops(analysis))
    why = () if len(table) else ("No item needs dropping.", advice(analysis)[0].worded("formula"))
    return _grid([*_table(table), *([sentence] for sentence in why)])


def dimensions(cells: Range) -> Spill:
    return _grid(_table(dimensions_table(analysis_of(cells))))


def omega_hierarchical(cells: Range, factors: int) -> float:
    return api.omega_hierarchical(_affordable(as_scores(cells, explained=False)), factors or None)


def reliability(cells: Range, reverse: str) -> Spill:
    """Where the other functions can only show an error value, this one says why."""
    try:
        return _grid(row.cells for row in summary_rows(build.report(analysis_of(cells, reverse))))
    except AlphasheetError as error:
        return [[error.worded("formula")]]


def rows_above_figures(report: Report) -> int:
    """The rows that RELIABILITY has for its first sentences, whatever is found, so that INDEX holds."""
    if report.groups:
        return _ROWS_ABOVE - 1
    return _ROWS_ABOVE + 1 if report.mean_answered < _NEARLY_ALL * report.n_items else _ROWS_ABOVE


class Row(NamedTuple):
    cells: Sequence[Value]
    key: tuple[str, str] | None = None  # of the report's table, and of the row in it


def _keyed(table: Table) -> list[Row]:
    headings, *rows = _table(table)
    keys = ((table.key, key) for key in table.row_keys)
    return [Row(headings), *starmap(Row, zip_longest(rows, keys))]


def summary_rows(report: Report) -> list[Row]:
    """Those of RELIABILITY."""
    document, above = report.document, rows_above_figures(report)
    sentences = [Row([finding.worded("formula")]) for finding in document.summary]
    rows = sentences[:above] + [Row([""])] * (above - len(sentences))
    rows += [Row(["Students", report.n_cases]), Row(["Items", report.n_items])]
    # Ratings that are codes have no figures of reliability, only their agreement.
    if table := document.tables.get("figures") or document.tables.get("agreement"):
        rows += _keyed(table)
    rows += [*sentences[above:], *(Row([note.worded("formula")]) for note in document.notes)]
    for key in ("scales", "scales_if_reversed", "apa_fit", "htmt"):
        if table := document.tables.get(key):
            rows += [Row([""]), Row([table.title]), *_keyed(table)]
    for group in report.groups:
        rows += [Row([""]), Row([group.document.heading]), *(Row(row.cells) for row in summary_rows(group))]
    return rows


def booklet_design(n_items: int, n_sets: int, pairing: str) -> Spill:
    plan = plan_booklets(n_items, n_sets, pairing.strip().casefold())
    header = [f"Set {s} (items {items[0] + 1}–{items[-1] + 1})" for s, items in enumerate(plan.sets, start=1)]
    rows = zip(plan.has_set.tolist(), plan.has_item.sum(axis=1).tolist(), strict=True)
    return _grid(
        [
            ["Booklet", *header, "Items"],
            *(
                [number, *("Yes" if has else "" for has in sets), length]
                for number, (sets, length) in enumerate(rows, start=1)
            ),
        ]
    )
