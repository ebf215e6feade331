"""A report that follows the scores as they change.

It is the usual report, in which a cell reads the Formulas sheet where a function there gives its figure. The
two are tied by the keys of the table, the row and the column. A column stays as it was filled, and says so,
if no function has it, or if the functions lack something that it depends on: see `live_inputs`.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from alphasheet.api import analysis_of
from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.formulas.spills import Row, rows_above_figures, summary_rows
from alphasheet.reading.options import Options
from alphasheet.reading.ranges import as_scores, places_in_range
from alphasheet.reading.scores import Scores, as_answered
from alphasheet.report import build
from alphasheet.report.model import Report
from alphasheet.report.parts import Column, Document, Section, Table
from alphasheet.report.sections.items import whole_table
from alphasheet.report.sections.students import score_columns
from alphasheet.workbook.blocks import is_filled
from alphasheet.workbook.canvas import Canvas, with_formula
from alphasheet.workbook.data_copy import OutputSheets
from alphasheet.workbook.live_formulas import Array, FormulaSheet
from alphasheet.workbook.live_inputs import what_can_be_live

AS_FILLED = "*"
_POOLED = f"No formula can follow scores from several places; what has a {AS_FILLED} is as it was filled."
_MOST_IN_A_MATRIX = 60  # items
_SPARE_LINES = 3  # for sentences that a change of the scores may add
_MOST_LINES = 40  # more would make too long a formula
_LONGEST_MATCH = 255  # characters that MATCH can look for
_WILDCARDS = set('*?~"')  # which a lookup would not take for themselves
_VERDICTS_IN_WORDS = ("flag", "grade", "result", "draw", "work_on")  # columns of text that follow from scores

# For a table of the report, a row and a column's key, the formula that reads that cell, if there is one.
Source = Callable[[Table, int, str], str | None]


class LiveReports:
    def __init__(
        self, scored: Sequence[tuple[Scores, Report]], sheets: OutputSheets, options: Options
    ) -> None:
        self._scores, self._sheets = {report: scores for scores, report in scored}, sheets
        self._resampling = Resampling(options.n_resamples, options.confidence, options.seed)

    def __call__(self, report: Report, document: Document, canvas: Canvas) -> Document:
        """Writes the report's formulas on the canvas, and gives its document with cells that read them."""
        if report.pooled_from:
            return _starred(replace(document, size=f"{document.size}. {_POOLED}"))
        scores = self._scores[report]
        marks = as_answered(scores).as_marked()
        sheet = FormulaSheet(canvas, document.name, marks, self._sheets.get(scores.sheet), scores.area)
        reverse = ",".join(str(at) for at, item in enumerate(report.items, 1) if item.reversed)
        if not reverse:  # these functions take the scores as they stand
            self._call_coefficients(sheet)
        arguments = [reverse] if reverse else []
        summary = sheet.call("RELIABILITY", arguments)
        size = f"{document.size}. Formulas follow {sheet.source}; what has a {AS_FILLED} is as it was filled."
        try:
            analysis = analysis_of(as_scores(sheet.scores), reverse)
            of_formulas = build.report(analysis)
        except AlphasheetError:
            return _starred(replace(document, size=size))

        sources: dict[str, Source] = {}
        if array := sheet.call("ITEM_ANALYSIS", arguments):
            by_item = _by_item(array, _keys(whole_table(of_formulas.items)))
            sources |= dict.fromkeys(("items", "answers", "markers"), by_item)
        if array := sheet.call("STUDENT_SCORES", arguments):
            sources["students"] = _by_student(array, list(score_columns(of_formulas.students)), sheet, report)
        if summary:
            sources |= dict.fromkeys(("figures", "coefficients", "scales"), _by_key(summary, of_formulas))
        is_small = len(report.items) <= _MOST_IN_A_MATRIX
        if "correlations" in of_formulas.document.tables and is_small and not reverse:
            array = sheet.call("SPARSE_CORREL")
            if array and (analysis.unlinked or analysis.best is analysis.observed):  # and no model gave them
                sources["correlations"] = _by_pair(array)
        can_be_live, verdict, covered = what_can_be_live(report.analysis, analysis), None, set[str]()
        if summary and can_be_live("verdict", None):
            verdict, covered = _verdict(summary, sheet, of_formulas)
        tied = _starred(replace(document, size=size), partial(_table, sources, can_be_live), covered)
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


def _as_filled(table: Table) -> Table:
    """A list that stands beside others has no title of its own, so its columns are marked."""
    return _marked(table, {}) if table.joins else replace(table, title=f"{table.title} {AS_FILLED}")


def _starred(
    document: Document, tied_table: Callable[[Table], Table] = _as_filled, covered: Collection[str] = ()
) -> Document:
    """Stars what stays as it was filled, and drops the `covered` findings, which the live verdict says."""

    def section(old: Section) -> Section:
        findings = (
            replace(each, text=f"{AS_FILLED} {each.text}") if each.severity < Severity.NOTE else each
            for each in old.findings
            if each.code not in covered or each.severity >= Severity.NOTE
        )
        tables = map(tied_table, old.tables)
        charts = (replace(chart, title=f"{chart.title} {AS_FILLED}") for chart in old.charts)
        return Section(findings=tuple(findings), tables=tuple(tables), charts=tuple(charts))

    parts = tuple(map(_starred, document.parts))
    return replace(document, sections=tuple(map(section, document.sections)), parts=parts)


def _table(sources: Mapping[str, Source], can_be_live: Callable[[str, str], bool], table: Table) -> Table:
    live = {
        column.key: tied
        for column in table.columns[1:]
        if table.key in sources
        and can_be_live(table.key, column.key)
        and (tied := _column(table, column, sources[table.key]))
    }
    return _marked(table, live) if live else _as_filled(table)


def _marked(table: Table, live: Mapping[str, Column]) -> Table:
    """With the `live` columns, and a mark on each other one that the scores could change."""
    first, *others = table.columns
    columns, caption = [first], table.caption
    for column in others:
        may_change = column.decimals is not None or column.key in _VERDICTS_IN_WORDS
        if column.key in live or not (may_change and any(map(is_filled, column.cells()))):
            columns.append(live.get(column.key, column))
        else:
            columns.append(replace(column, heading=f"{column.heading} {AS_FILLED}"))
            caption = f"{table.caption} {AS_FILLED} As it was filled."
    return replace(table, caption=caption, columns=tuple(columns))


def _column(table: Table, column: Column, source: Source) -> Column | None:
    """None unless there is a formula for every value of the column."""
    cells, has_formulas = [], False
    for row, value in enumerate(column.cells()):
        if formula := source(table, row, column.key):
            # LibreOffice computes a cell that is stored as empty, even without the add-in.
            is_bare = not is_filled(value) and not formula.startswith("IFERROR")
            cells.append(with_formula(value, f'IFERROR({formula},"")' if is_bare else formula))
            has_formulas = True
        elif is_filled(value):
            return None
        else:
            cells.append(value)
    return replace(column, values=cells) if has_formulas else None


def _by_item(array: Array, keys: Sequence[str]) -> Source:
    """Below its headings, the array has a row for each column of the scores."""

    def source(table: Table, row: int, key: str) -> str | None:
        has_a_row_per_item = table.joins == "items" and len(table) + 1 == len(array.grid)
        return array.reference(row + 1, keys.index(key)) if has_a_row_per_item else None

    return source


def _by_pair(array: Array) -> Source:
    """For the lower half of the matrix. There are no formulas if it is shown by blocks of items."""

    def source(table: Table, row: int, key: str) -> str | None:
        at = _keys(table).index(key)
        return array.reference(row + 1, at) if at <= row and len(table) + 1 == len(array.grid) else None

    return source


def _by_key(array: Array, of_formulas: Report) -> Source:
    """RELIABILITY's rows move when a sentence comes or goes, so the formula looks one up by its label."""
    first: dict[str, Row] = {}  # as VLOOKUP finds them
    for row in summary_rows(of_formulas):
        first.setdefault(str(row.cells[0]).casefold(), row)
    labels = {row.key: str(row.cells[0]) for row in first.values()}
    columns = {key: _keys(table) for key, table in of_formulas.document.tables.items()}

    def source(table: Table, row: int, key: str) -> str | None:
        whole = table.excerpt_of or table.key
        if not _is_findable(label := labels.get((whole, table.row_keys[row]), "")):
            return None
        return f'IFERROR(VLOOKUP("{label}",{array.reference()},{columns[whole].index(key) + 1},0),"")'

    return source


def _is_findable(label: str) -> bool:
    return 0 < len(label) < _LONGEST_MATCH and not _WILDCARDS & set(label)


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
            is_findable = times[name.casefold()] == 1 and _is_findable(name)
            lookups.append(f"MATCH($A${at},{listed.cells()},0)" if is_findable else place)
        found = sheet.cells("Rows", lookups, [row + 1.0 for row in rows], names)
        places = [found.reference(at) for at in range(len(rows))]

    def source(table: Table, row: int, key: str) -> str:
        return f"INDEX({array.reference(column=keys.index(key))},{places[row]})"

    return source


def _verdict(array: Array, sheet: FormulaSheet, of_formulas: Report) -> tuple[Finding | None, set[str]]:
    """RELIABILITY's first sentences as one finding, and the codes of the findings that it stands for."""
    sentences, rows = of_formulas.document.summary[: rows_above_figures(of_formulas)], array.grid
    n_lines = next((at for at, row in enumerate(rows) if any(isinstance(cell, float) for cell in row)), 0)
    if not 0 < n_lines <= _MOST_LINES:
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
