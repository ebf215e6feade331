"""A report that follows the scores as they change.

It is the usual report, in which a cell reads the Formulas sheet where a function there gives its figure. A
column is tied to a function's column by their keys. It stays as it was filled, and says so, if no function
has that key, or if the function gives another figure, as it does for lack of the maxima or the answer key.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from alphasheet.api import analysis_of
from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.formulas.spills import rows_above_figures
from alphasheet.reading.options import Options
from alphasheet.reading.ranges import as_scores, places_in_range
from alphasheet.reading.scores import Scores, as_answered
from alphasheet.report import build
from alphasheet.report.figures.items import items
from alphasheet.report.figures.students import students
from alphasheet.report.model import Report
from alphasheet.report.parts import Column, Document, Section, Table, Value
from alphasheet.report.sections.items import whole_table
from alphasheet.report.sections.students import score_columns
from alphasheet.workbook.blocks import is_filled
from alphasheet.workbook.canvas import Canvas, with_formula
from alphasheet.workbook.data_copy import OutputSheets
from alphasheet.workbook.live_formulas import Array, FormulaSheet

AS_FILLED = "*"
_POOLED = f"No formula can follow scores from several places; what has a {AS_FILLED} is as it was filled."
_MOST_IN_A_MATRIX = 60  # items
_SPARE_LINES = 3  # for sentences that a change of the scores may add
_MOST_LINES = 40  # more would make too long a formula
_LONGEST_MATCH = 255  # characters that MATCH can look for
_WILDCARDS = set('*?~"')  # which a lookup would not take for themselves

LiveCell = tuple[str, Value]  # a formula, and what it gives
# For a table of the report, a row and a column's key, the live cell if there is one.
Source = Callable[[Table, int, str], LiveCell | None]


class LiveReports:
    def __init__(
        self, scored: Sequence[tuple[Scores, Report]], sheets: OutputSheets, options: Options
    ) -> None:
        self._scores, self._sheets = {report: scores for scores, report in scored}, sheets
        self._resampling = Resampling(options.n_resamples, options.confidence, options.seed)

    def __call__(self, report: Report, document: Document, canvas: Canvas) -> Document:
        """Writes the report's formulas on the canvas, and gives its document with cells that read them."""
        if report.pooled_from:
            return _tied(replace(document, size=f"{document.size}. {_POOLED}"), {})
        scores = self._scores[report]
        marks = as_answered(scores).as_marked()
        sheet = FormulaSheet(canvas, document.name, marks, self._sheets.get(scores.sheet), scores.area)
        reverse = ",".join(str(at) for at, item in enumerate(report.items, 1) if item.reversed)
        sources: dict[str, Source] = {}
        if not reverse:  # these functions take the scores as they stand
            self._call_coefficients(sheet)
        arguments = [reverse] if reverse else []
        summary = sheet.call("RELIABILITY", arguments)
        size = f"{document.size}. Formulas follow {sheet.source}; what has a {AS_FILLED} is as it was filled."
        try:
            analysis = analysis_of(as_scores(sheet.scores), reverse)
            of_formulas = build.report(analysis)
        except AlphasheetError:
            return _tied(replace(document, size=size), {})

        if array := sheet.call("ITEM_ANALYSIS", arguments):
            sources["items"] = _by_position(array, _keys(whole_table(items(analysis))))
        if array := sheet.call("STUDENT_SCORES", arguments):
            keys = list(score_columns(students(analysis)))
            sources["students"] = _by_student(array, keys, sheet, report)
        verdict, covered = None, set[str]()
        if summary:
            for key, table in of_formulas.document.tables.items():
                sources.setdefault(key, _by_label(summary, _keys(table)))
            verdict, covered = _verdict(summary, sheet, of_formulas, document)
        matrix = of_formulas.document.tables.get("correlations")
        is_small = len(report.items) <= _MOST_IN_A_MATRIX
        if matrix and is_small and not reverse and (array := sheet.call("SPARSE_CORREL")):
            sources[matrix.key] = _by_position(array, _keys(matrix))
        tied = _tied(replace(document, size=size), sources, covered)
        return replace(tied, sections=(Section(findings=(verdict,) if verdict else ()), *tied.sections))

    def _call_coefficients(self, sheet: FormulaSheet) -> None:
        """Each gets a formula, and so does its interval unless RELIABILITY gives that one."""
        plan = self._resampling
        for function in ("SPARSE_ALPHA", "EIGEN_RATIO"):
            sheet.call(function)
            if plan != Resampling():
                sheet.call(
                    f"{function}_CI", [plan.n_resamples, round((1 - plan.confidence) / 2, 12), plan.seed]
                )


def _keys(table: Table) -> list[str]:
    return [column.key for column in table.columns]


def _tied(document: Document, sources: Mapping[str, Source], covered: Collection[str] = ()) -> Document:
    """`sources` are by the key of a table. The findings with the `covered` codes have a formula already."""

    def section(old: Section) -> Section:
        findings = (
            replace(each, text=f"{AS_FILLED} {each.text}") if each.severity < Severity.NOTE else each
            for each in old.findings
            if each.code not in covered or each.severity >= Severity.NOTE
        )
        tables = (_table(each, sources.get(each.joins or each.excerpt_of or each.key)) for each in old.tables)
        charts = (replace(chart, title=f"{chart.title} {AS_FILLED}") for chart in old.charts)
        return Section(findings=tuple(findings), tables=tuple(tables), charts=tuple(charts))

    parts = tuple(_tied(part, {}) for part in document.parts)
    return replace(document, sections=tuple(map(section, document.sections)), parts=parts)


def _table(table: Table, source: Source | None) -> Table:
    first, *others = table.columns
    live = [_column(table, column, source) if source else None for column in others]
    if not any(live) and not table.joins:
        return replace(table, title=f"{table.title} {AS_FILLED}")
    columns, caption = [first], table.caption
    for column, tied in zip(others, live, strict=True):
        has_figures = column.decimals is not None and any(map(is_filled, column.cells()))
        if tied or not has_figures:
            columns.append(tied or column)
        else:
            columns.append(replace(column, heading=f"{column.heading} {AS_FILLED}"))
            caption = f"{table.caption} {AS_FILLED} As it was filled."
    return replace(table, caption=caption, columns=tuple(columns))


def _column(table: Table, column: Column, source: Source) -> Column | None:
    """None unless the formulas give every value of the column."""
    cells, is_live = [], False
    for row, value in enumerate(column.cells()):
        formula, given = source(table, row, column.key) or ("", "")
        if formula and _agree(given, value):
            # LibreOffice computes a cell that is stored as empty, even without the add-in.
            is_bare = given == "" and not formula.startswith("IFERROR")
            cells.append(with_formula(value, f'IFERROR({formula},"")' if is_bare else formula))
            is_live = True
        elif not is_filled(value):
            cells.append(value)
        else:
            return None
    return replace(column, values=cells) if is_live else None


def _agree(given: Value, value: Value) -> bool:
    if isinstance(value, str):
        return given == value
    if math.isnan(value):
        return given == ""
    return not isinstance(given, str) and math.isclose(given, value, rel_tol=1e-6, abs_tol=1e-9)


def _by_position(array: Array, keys: Sequence[str]) -> Source:
    """Below its headings, the array has a row for each of the table's."""

    def source(table: Table, row: int, key: str) -> LiveCell | None:
        if key not in keys or len(table) + 1 != len(array.grid):
            return None
        return array.reference(row + 1, keys.index(key)), array.grid[row + 1][keys.index(key)]

    return source


def _by_label(array: Array, keys: Sequence[str]) -> Source:
    """The formula looks its row up, since the rows move when a sentence comes or goes."""

    def source(table: Table, row: int, key: str) -> LiveCell | None:
        label = str(table.columns[0].values[row])
        values = next((values for values in array.grid if values[0] == label), [])
        if key not in keys[: len(values)] or _WILDCARDS & set(label):
            return None
        at = keys.index(key)
        return f'IFERROR(VLOOKUP("{label}",{array.reference()},{at + 1},0),"")', values[at]

    return source


def _by_student(array: Array, keys: Sequence[str], sheet: FormulaSheet, report: Report) -> Source:
    """Each student is looked up by name, so that sorting the gradebook mixes nobody up."""
    _, rows = places_in_range(as_scores(sheet.scores), report.students.rows)
    places = [str(row + 1) for row in rows]
    if listed := sheet.names(len(rows)):
        names = [str(listed.grid[row][0]) for row in rows]
        times = Counter(str(name).casefold() for (name,) in listed.grid)
        lookups = []
        first_row = sheet.next_row + 2  # of the names as they will stand below their heading, counted from 1
        for at, (name, place) in enumerate(zip(names, places, strict=True), first_row):
            is_findable = times[name.casefold()] == 1 and 0 < len(name) < _LONGEST_MATCH
            is_findable &= not _WILDCARDS & set(name)
            lookups.append(f"MATCH($A${at},{listed.cells()},0)" if is_findable else place)
        found = sheet.cells("Rows", lookups, [row + 1.0 for row in rows], names)
        places = [found.reference(at) for at in range(len(rows))]

    def source(table: Table, row: int, key: str) -> LiveCell | None:
        if key not in keys or len(table) != len(rows):
            return None
        at = keys.index(key)
        return f"INDEX({array.reference(column=at)},{places[row]})", array.grid[rows[row]][at]

    return source


def _verdict(
    array: Array, sheet: FormulaSheet, of_formulas: Report, document: Document
) -> tuple[Finding | None, set[str]]:
    """RELIABILITY's first sentences as one finding, and the codes of the findings that it stands for."""
    sentences, rows = of_formulas.document.summary[: rows_above_figures(of_formulas)], array.grid
    n_lines = next((at for at, row in enumerate(rows) if any(isinstance(cell, float) for cell in row)), 0)
    if not 0 < n_lines <= _MOST_LINES or _first_verdict(sentences) != _first_verdict(document.summary):
        return None, set()
    lookup = f'IFERROR(MATCH("{rows[n_lines][0]}",{array.cells(column=0)},0),2)'
    end = sheet.cells("End of the sentences", [lookup], [n_lines + 1.0]).reference()
    lines = (array.reference(at, 0) for at in range(min(n_lines + _SPARE_LINES, len(rows))))
    formula = "&".join(
        f'IF({end}>{at},{line}&IF(RIGHT({line},1)=".",CHAR(10)," "),"")' for at, line in enumerate(lines, 1)
    )
    texts = (str(row[0]) for row in rows[:n_lines])
    text = "".join(line + ("\n" if line.endswith(".") else " ") for line in texts)
    return Finding("live", with_formula(text, formula), Severity.VERDICT), {each.code for each in sentences}


def _first_verdict(findings: Sequence[Finding]) -> str:
    return next((each.text for each in findings if each.severity == Severity.VERDICT), "")
