"""A report that follows the scores as they change.

It is the usual report, in which a cell reads the Formulas sheet wherever a function there gives the very
same figure. All else is marked as being from the time of filling.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from alphasheet.api import analysis_of
from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.formulas.spills import rows_above_figures
from alphasheet.formulas.table import evaluate
from alphasheet.reading.cells import label
from alphasheet.reading.options import Options
from alphasheet.reading.ranges import Range, as_scores, places_in_range
from alphasheet.reading.scores import Scores, as_answered
from alphasheet.reading.sheets import Sheet
from alphasheet.report import build
from alphasheet.report.model import Report
from alphasheet.report.parts import Column, Document, Section, Table, Value
from alphasheet.workbook.canvas import Canvas, followed
from alphasheet.workbook.data_copy import Homes
from alphasheet.workbook.live_formulas import Array, FormulaSheet
from alphasheet.workbook.live_source import cells_of

AS_FILLED = "*"
_NONE_FOLLOW = (
    f"No formula can follow scores from several places; what has a {AS_FILLED} is as it was filled."
)
_MOST_IN_A_MATRIX = 60  # items
_SPARE_LINES = 3  # for sentences that a change of the scores may add
_MOST_LINES = 40  # more would make too long a formula
_LONGEST_MATCH = 255

# For a table's row and column, the formula of the cell and what it gives.
Finder = Callable[[Table, int, Column], tuple[str, Value] | None]


class Follower:
    def __init__(self, results: Sequence[tuple[Scores, Report]], homes: Homes, options: Options) -> None:
        self._scores, self._homes = {report: scores for scores, report in results}, homes
        self._plan = Resampling(options.n_resamples, options.confidence, options.seed)

    def __call__(self, report: Report, document: Document, canvas: Canvas) -> Document:
        if report.pooled_from:
            return _as_filled(replace(document, size=f"{document.size}. {_NONE_FOLLOW}"))
        scores = self._scores[report]
        home = self._homes.get(scores.sheet)
        sheet = FormulaSheet(canvas, document.name, as_answered(scores).as_marked(), home, scores.area)
        turned = ",".join(str(at) for at, item in enumerate(report.items, 1) if item.reversed)
        reverse = [turned] if turned else []
        if not turned:  # these functions take the scores as they stand
            plan = self._plan
            for function in ("SPARSE_ALPHA", "EIGEN_RATIO"):
                sheet.call(function)
                if plan != Resampling():  # RELIABILITY keeps the defaults
                    sheet.call(
                        f"{function}_CI", [plan.n_resamples, round((1 - plan.confidence) / 2, 12), plan.seed]
                    )
        summary, items = sheet.call("RELIABILITY", reverse), sheet.call("ITEM_ANALYSIS", reverse)
        students = _by_student(sheet, sheet.call("STUDENT_SCORES", reverse), report, home)
        said, codes = _sentences(sheet, summary, document, turned)
        matrix = None if turned or len(report.items) > _MOST_IN_A_MATRIX else sheet.call("SPARSE_CORREL")

        def find(table: Table, row: int, column: Column) -> tuple[str, Value] | None:
            if table.joins == "students":
                return students(table, row, column)
            if table.joins == "items":
                return _by_position(items, row + 1, column.heading)
            if table.heat and matrix:
                at = (
                    row + len(matrix.grid) - len(table),
                    [each.key for each in table.columns].index(column.key),
                )
                return _cell(matrix, *at) if max(at) < len(matrix.grid) else None
            return _by_label(summary, table.columns[0].values[row], column.heading)

        sections = [Section(findings=said), *(_section(each, find, codes) for each in document.sections)]
        size = f"{document.size}. Formulas follow {sheet.source}; what has a {AS_FILLED} is as it was filled."
        return replace(
            document, size=size, sections=tuple(sections), parts=tuple(map(_as_filled, document.parts))
        )


def _as_filled(document: Document) -> Document:
    sections = tuple(_section(each, lambda *_: None, set()) for each in document.sections)
    return replace(document, sections=sections, parts=tuple(map(_as_filled, document.parts)))


def _section(section: Section, find: Finder, codes: set[str]) -> Section:
    findings = (
        replace(each, text=f"{AS_FILLED} {each.text}") if each.severity < Severity.NOTE else each
        for each in section.findings
        if each.code not in codes or each.severity >= Severity.NOTE
    )
    charts = (replace(chart, title=f"{chart.title} {AS_FILLED}") for chart in section.charts)
    return Section({}, tuple(findings), tuple(_table(each, find) for each in section.tables), tuple(charts))


def _table(table: Table, find: Finder) -> Table:
    first, *others = table.columns
    live = [_column(table, column, find) for column in others]
    if not any(live) and not table.joins:
        return replace(table, title=f"{table.title} {AS_FILLED}")
    columns = [
        found
        or (column if column.decimals is None else replace(column, heading=f"{column.heading} {AS_FILLED}"))
        for column, found in zip(others, live, strict=True)
    ]
    legend = f" {AS_FILLED} As it was filled." * any(each.heading.endswith(AS_FILLED) for each in columns)
    return replace(table, caption=table.caption + legend, columns=(first, *columns))


def _column(table: Table, column: Column, find: Finder) -> Column | None:
    """None unless the formulas give every value of the column."""
    cells = []
    for row, value in enumerate(column.cells()):
        found = find(table, row, column)
        if found and _agree(found[1], value):
            # LibreOffice computes a cell that is stored as empty, even without the add-in.
            is_bare = found[1] == "" and not found[0].startswith("IFERROR")
            cells.append(followed(value, f'IFERROR({found[0]},"")' if is_bare else found[0]))
        elif _agree("", value):
            cells.append(value)
        else:
            return None
    return replace(column, values=cells) if any(hasattr(cell, "formula") for cell in cells) else None


def _agree(given: Value, value: Value) -> bool:
    if isinstance(value, str):
        return given == value
    if math.isnan(value):
        return given == ""
    return not isinstance(given, str) and math.isclose(given, value, rel_tol=1e-6, abs_tol=1e-9)


def _cell(array: Array, row: int, column: int) -> tuple[str, Value]:
    return array.reference(row, column), array.grid[row][column]


def _by_position(array: Array | None, row: int, heading: str) -> tuple[str, Value] | None:
    if not array or heading not in array.grid[0] or row >= len(array.grid):
        return None
    return _cell(array, row, array.grid[0].index(heading))


def _by_label(array: Array | None, name: Any, heading: str) -> tuple[str, Value] | None:
    """By looking the row up, since the rows move when a sentence comes or goes."""
    rows = array.grid if array and isinstance(name, str) and not set(name) & set('"*?~') else []
    header = next((row for row in rows if heading in row[1:]), None)
    values = next((row for row in rows if row[0] == name), None)
    if not (array and header and values):
        return None
    at = header.index(heading, 1)
    return f'IFERROR(VLOOKUP("{name}",{array.reference()},{at + 1},0),"")', values[at]


def _by_student(sheet: FormulaSheet, array: Array | None, report: Report, home: Sheet | None) -> Finder:
    """Each student is looked up by name, so that sorting the gradebook mixes nobody up."""
    if not array:
        return lambda *_: None
    scores, read = sheet.scores, as_scores(sheet.scores)
    header, rows = places_in_range(read, report.students.rows)
    places = [str(row + 1) for row in rows]
    bottom = scores.top + len(scores.rows) - 1
    beside = (
        [cells_of(home, scores.top, at, bottom, at) for at in range(scores.left)]
        if home and not sheet.is_copy
        else []
    )
    beside = [each for each in beside if len({label(cell) for (cell,) in each.rows}) > len(rows) / 2][:3]
    if beside := [
        each for each in beside if all(isinstance(cell, str | int | float | None) for (cell,) in each.rows)
    ]:
        names = sheet.labels(beside)
        keys = [str(names.grid[row][0]) for row in rows]
        times = Counter(str(name).casefold() for (name,) in names.grid)
        top = len(sheet.canvas.rows) + 2
        lookups = [
            f"MATCH($A${at + 1},{names.reference().partition('!')[2]},0)"
            if key and times[key.casefold()] == 1 and len(key) < _LONGEST_MATCH and not set(key) & set("*?~")
            else place
            for at, (key, place) in enumerate(zip(keys, places, strict=True), top)
        ]
        found = sheet.cells("Rows", lookups, [row + 1.0 for row in rows], keys)
        places = [found.reference(at) for at in range(len(rows))]
    spilled = array.grid[header] if header is not None else _headings(scores)

    def find(table: Table, row: int, column: Column) -> tuple[str, Value] | None:
        if column.heading not in spilled or len(table) != len(rows):
            return None
        at = spilled.index(column.heading)
        return f"INDEX({array.reference(column=at)},{places[row]})", array.grid[rows[row]][at]

    return find


def _headings(scores: Range) -> list[float | str]:
    """STUDENT_SCORES gives its own only where the range has a header."""
    header = [f"Item {at}" for at in range(len(scores.rows[0]))]
    answer = evaluate("STUDENT_SCORES", [[header, *scores.rows]])
    return answer[0] if isinstance(answer, list) else []


def _sentences(
    sheet: FormulaSheet, array: Array | None, document: Document, reverse: str
) -> tuple[tuple[Finding, ...], set[str]]:
    """The formula's first sentences as one finding, and the codes of those that it stands for."""
    try:
        report = build.report(analysis_of(as_scores(sheet.scores), reverse))
    except AlphasheetError:
        return (), set()
    theirs = report.document.summary[: rows_above_figures(report)]
    rows = array.grid if array else []
    n_lines = next((at for at, row in enumerate(rows) if any(isinstance(cell, float) for cell in row)), 0)
    if (
        not array
        or not 0 < n_lines <= _MOST_LINES
        or _first_verdict(theirs) != _first_verdict(document.summary)
    ):
        return (), set()
    lookup = f'IFERROR(MATCH("{rows[n_lines][0]}",{array.reference(column=0).partition("!")[2]},0),2)'
    end = sheet.cells("End of the sentences", [lookup], [n_lines + 1.0]).reference()
    lines = (array.reference(at, 0) for at in range(min(n_lines + _SPARE_LINES, len(rows))))
    formula = "&".join(
        f'IF({end}>{at},{line}&IF(RIGHT({line},1)=".",CHAR(10)," "),"")' for at, line in enumerate(lines, 1)
    )
    text = "".join(
        line + ("\n" if line.endswith(".") else " ") for line in (str(row[0]) for row in rows[:n_lines])
    )
    return (Finding("live", followed(text, formula), Severity.VERDICT),), {each.code for each in theirs}


def _first_verdict(findings: Sequence[Finding]) -> str:
    return next((each.text for each in findings if each.severity == Severity.VERDICT), "")
