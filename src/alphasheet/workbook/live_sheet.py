"""A report made of the add-in's formulas, which follows the scores as they change.

The value stored with each formula comes from the function that the add-in itself calls.
"""

from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.formula import ArrayFormula

from alphasheet.core.bootstrap import Resampling
from alphasheet.formulas.function import CellError, Grid
from alphasheet.formulas.table import evaluate
from alphasheet.reading.cells import label
from alphasheet.reading.ranges import Range, as_scores
from alphasheet.report.parts import Column, Table
from alphasheet.report.sections.items import items_table
from alphasheet.report.sections.students import students_table
from alphasheet.workbook import style
from alphasheet.workbook.live_source import Source, copy_scores, reference, their_names, their_scores
from alphasheet.workbook.report_matrix import LEFT, MOST_ITEMS, frame_matrix, set_side_widths
from alphasheet.workbook.report_page import (
    MOST_ROWS,
    TITLE,
    ReportPage,
    header_look,
    look_of,
    set_off,
    shortened,
)
from alphasheet.workbook.save import Cached, Value
from alphasheet.workbook.style import Look, put, put_formula

_SENTENCE_WIDTH = 46
_CAPTION_COLUMNS = 12
_MOST_PRINTED = 25  # items; a wider matrix would shrink every page
_TEXT = look_of(Column("", "", ()))
_FIGURE = look_of(Column("", "", (), 4))
_COUNT = _FIGURE.but(number_format="General")  # the summary's rows shift when a sentence comes or goes


def draw_live_reports(
    workbook: Workbook, titles: Sequence[str], sources: Sequence[Source], plan: Resampling
) -> Cached:
    """Add a sheet for each source, and give the values of their formulas."""
    return {
        title: _LivePage(ReportPage(workbook.create_sheet(title), _SENTENCE_WIDTH), source).write(plan)
        for title, source in zip(titles, sources, strict=True)
    }


class _LivePage:
    def __init__(self, page: ReportPage, source: Source) -> None:
        self.page, self.report, self.notes = page, source.report, source.scores.notes
        self.cached: dict[str, Value] = {}
        self.k = len(self.report.items)
        turned = ",".join(str(at) for at, item in enumerate(self.report.items, 1) if item.reversed)
        self.reverse = [turned] if turned else []
        theirs = their_scores(source)
        self.is_copy = theirs is None
        if theirs:
            self.scores, self.names = theirs, their_names(source, theirs)
        else:
            put(page.sheet, 1, LEFT, "Copy of the scores", style.HEADING)
            copy = self.scores = copy_scores(source.scores, page.sheet, 2, LEFT)
            self.names = Range([row[:1] for row in copy.rows], copy.sheet, copy.top, copy.left)

    def write(self, plan: Resampling) -> dict[str, Value]:
        page, where = self.page, reference(self.scores).replace("$", "")
        page.prose(shortened(self.report.document.name or "Reliability"), TITLE)
        follows = f"These formulas follow the scores in {where}, and need the alphasheet add-in to update."
        if self.is_copy:
            follows += (
                " That is a copy, since the gradebook's own are not one block of numbers. If they change, "
                "change the copy too, or fill again."
            )
        key = self._key_to_the_items()
        if len(key):
            follows += f' They cannot see the items\' names, so they number them: see "{key.title}" below.'
        page.prose(follows, style.NOTE)
        if not self.reverse:  # these functions take the scores as they stand
            self._coefficients(plan)
        self._summary()
        # The matrix goes below the tall rows of the summary, and below any copy of the scores.
        matrix_top = max(page.row, len(self.scores.rows) + 2 if self.is_copy else 0) + 6
        self._table(items_table(()), "ITEM_ANALYSIS")
        if len(key):
            page.table(key)
        page.notes("How the gradebook was read", self.notes)
        if len(self.scores.rows) <= MOST_ROWS:
            self._students()
        if self.k <= MOST_ITEMS and not self.reverse:
            self._matrix(matrix_top)
        set_side_widths(page, 20, 6, LEFT + self.k)
        page.finish()
        return self.cached

    def _key_to_the_items(self) -> Table:
        """Without a header just above the scores, the formulas' "Item 3" may be the teacher's question 2."""
        read = as_scores(self.scores)
        theirs, ours = ((), ()) if read.first_row else ([item.name for item in self.report.items], read.items)
        columns = Column("theirs", "In the gradebook", theirs), Column("ours", "Here", ours)
        return Table("key", "Which item is which", "", columns)

    def _call(self, name: str, arguments: Sequence[float | str] = ()) -> tuple[str, float | Grid | CellError]:
        written = [f'"{each}"' if isinstance(each, str) else repr(each) for each in arguments]
        formula = f"={name}({','.join([reference(self.scores), *written])})"
        return formula, evaluate(name, [self.scores, *arguments])

    def _array(self, formula: str, grid: Grid, top: int, left: int, looks: Sequence[Sequence[Look]]) -> None:
        sheet = self.page.sheet
        for i, (values, row_looks) in enumerate(zip(grid, looks, strict=True)):
            for j, (value, look) in enumerate(zip(values, row_looks, strict=False)):
                cell = put(sheet, top + i, left + j, value, look)  # which makes text fit for a cell
                self.cached[cell.coordinate] = cell.value if isinstance(cell.value, str | float) else ""
        area = CellRange(None, left, top, left + len(grid[0]) - 1, top + len(grid) - 1)
        put_formula(sheet, top, left, ArrayFormula(area.coord, formula), looks[0][0])

    def _block(self, formula: str, grid: Grid, looks: Sequence[Sequence[Look]]) -> None:
        self._array(formula, grid, self.page.row, 1, looks)
        for values in grid:
            self.page.end_row([(str(values[0]), self.page.widths[0])])

    def _coefficients(self, plan: Resampling) -> None:
        page = self.page
        page.row += 1
        for name, title in (("SPARSE_ALPHA", "Sparse alpha"), ("EIGEN_RATIO", "Eigen ratio")):
            formula, value = self._call(name)
            if isinstance(value, float):  # otherwise the summary gives the reason
                put(page.sheet, page.row, 1, title, _TEXT.but(bold=True, fill=style.PALE_BLUE))
                cell = put_formula(
                    page.sheet, page.row, 2, formula, _FIGURE.but(bold=True, fill=style.PALE_BLUE)
                )
                self.cached[cell.coordinate] = value
                page.row += 1
            if plan != Resampling():  # the summary's intervals are always those of the defaults
                tail = round((1 - plan.confidence) / 2, 12)
                formula, grid = self._call(f"{name}_CI", [plan.n_resamples, tail, plan.seed])
                if isinstance(grid, list):
                    self._block(formula, grid, [[_TEXT, _FIGURE]] * len(grid))

    def _summary(self) -> None:
        formula, grid = self._call("RELIABILITY", self.reverse)
        if isinstance(grid, list):
            self.page.heading("Summary", "", len(grid))
            meaning = set_off(style.BODY)  # it runs on into the empty cells to its right
            firsts = (_COUNT if row[0] in ("Students", "Items") else _FIGURE for row in grid)
            self._block(formula, grid, [[_TEXT, first, *[_FIGURE] * 3, meaning] for first in firsts])

    def _table(self, section: Table, name: str) -> None:
        formula, grid = self._call(name, self.reverse)
        if isinstance(grid, list):
            self.page.heading(section.title, section.caption, len(grid))
            header, body = ([look(each) for each in section.columns] for look in (header_look, look_of))
            header[-1], body[-1] = set_off(header[-1]), set_off(body[-1])
            self._block(formula, grid, [header, *[body] * (len(grid) - 1)])

    def _students(self) -> None:
        """Its rows line up with those of the scores, so the names are a formula too and follow a sort."""
        formula, grid = self._call("STUDENT_SCORES", self.reverse)
        if not isinstance(grid, list):
            return
        page, section = self.page, students_table(self.report.students)
        page.heading(section.title, section.caption, len(grid))
        header, body = ([look(each) for each in section.columns] for look in (header_look, look_of))
        has_header = grid[0] == [each.heading for each in section.columns[1:]]
        if not has_header:
            for column, each in enumerate(section.columns, 1):
                put(page.sheet, page.row, column, each.heading, header_look(each))
            page.row += 1
        looks = [header if has_header and not at else body for at in range(len(grid))]
        self._array(formula, grid, page.row, 2, [row[1:] for row in looks])
        if self.names:
            names: Grid = [[cell if isinstance(cell, str) else label(cell)] for (cell,) in self.names.rows]
            self._array(f'={reference(self.names)}&""', names, page.row, 1, looks)
        else:
            for at in range(has_header, len(grid)):
                put(page.sheet, page.row + at, 1, f"Row {self.scores.top + at + 1}", _TEXT)
        page.row += len(grid)

    def _matrix(self, top: int) -> None:
        formula, grid = self._call("SPARSE_CORREL")
        if isinstance(grid, list):
            name = style.BODY.but(size=9, bold=True)
            figure = style.BODY.but(size=9, number_format="0.00", align="center")
            looks = [[name, *[name.but(align="center")] * self.k], *[[name, *[figure] * self.k]] * self.k]
            self._array(formula, grid, top - 1, LEFT, looks)
            frame_matrix(self.page, top, self.k, "An empty cell is a gap.", LEFT + _CAPTION_COLUMNS)
            if self.k <= _MOST_PRINTED:
                right = LEFT + max(self.k, _CAPTION_COLUMNS)
                self.page.areas.append(CellRange(None, LEFT, top - 5, right, top + self.k - 1))
