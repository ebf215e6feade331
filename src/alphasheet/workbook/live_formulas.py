"""The Formulas sheet of a live report: the add-in's functions, each stored with the value that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from alphasheet.formulas.fitting import fitted
from alphasheet.formulas.function import Spill
from alphasheet.formulas.table import evaluate
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label
from alphasheet.reading.ranges import Range
from alphasheet.reading.scores import Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import shortened
from alphasheet.workbook import looks, style
from alphasheet.workbook.canvas import Canvas, CellFormula
from alphasheet.workbook.live_source import area_of, cells_of, copy_of, original_scores
from alphasheet.workbook.names import free_name
from alphasheet.workbook.titles import absolute

_TEXT = looks.PROSE.but(wrap=False, valign="center")  # a sentence runs on into the cells to its right
_FIGURE = _TEXT.but(align="right", number_format="0.000")
_COUNT = _FIGURE.but(number_format="General")
_SCORE = style.INPUT.but(size=10)
_MOST_NAME_COLUMNS = 3
_WIDTHS = (30, *[12] * 9)


@dataclass(frozen=True)
class Array:
    """A formula's table, and where it stands."""

    grid: Spill
    area: Area
    sheet: str  # as `CellFormula` names it

    def reference(self, row: int | None = None, column: int | None = None) -> str:
        """From another sheet."""
        return f"{self.sheet}!{self.cells(row, column)}"

    def cells(self, row: int | None = None, column: int | None = None) -> str:
        """The address of the whole, or of a column, or of a cell."""
        area = self.area
        if column is not None:
            area = replace(area, left=area.left + column, right=area.left + column)
        if row is not None:
            area = replace(area, top=area.top + row, bottom=area.top + row)
        return absolute(area)


class FormulaSheet:
    """One table's part of it. It has a copy of the scores if formulas cannot read the user's own."""

    def __init__(
        self, canvas: Canvas, name: str, scores: Scores, gradebook: Sheet | None, area: Area | None
    ) -> None:
        self.canvas, canvas.widths, canvas.landscape = canvas, list(_WIDTHS), True
        canvas.put(self.next_row, 0, shortened(name or "Formulas", 80), looks.TITLE.but(wrap=False))
        canvas.heights[len(canvas.rows) - 1] = 24
        self._note("The other sheets read these formulas, which need the alphasheet add-in.")
        original = original_scores(scores, gradebook, area) if gradebook and area else None
        self._gradebook = gradebook if original else None
        if original is None:
            self._note(
                "They read this copy of the scores, since the gradebook's own are not one block of numbers."
            )
            self._note("If those change, change the copy too, or fill again.")
            rows, self.scores = copy_of(scores, top := self.next_row)
            for i, row in enumerate(rows):
                canvas.line(top + i, 0, row, [_TEXT, *[_SCORE if i else _TEXT] * (len(row) - 1)])
        else:
            self.scores = original
        self._scores = self._reference(self.scores)

    @property
    def source(self) -> str:
        return self._scores.replace("$", "") if self._gradebook else "the copy in the Formulas sheet"

    def call(self, function: str, arguments: Sequence[float | str] = ()) -> Array | None:
        """None if it has no answer for these scores."""
        answer = evaluate(function, [self.scores, *arguments])
        written = [f'"{each}"' if isinstance(each, str) else repr(each) for each in arguments]
        text = f"{function}({','.join([self._scores, *written])})"
        if isinstance(answer, float):
            return self.cells(function, [text], [answer])
        return self._array(function, text, fitted(answer, 1, 1)) if isinstance(answer, list) else None

    def names(self, n_students: int) -> Array | None:
        """The columns left of the scores that tell most students apart, as one text a row."""
        if not self._gradebook:
            return None
        area = area_of(self.scores)
        beside = (cells_of(self._gradebook, area.top, at, area.bottom, at) for at in range(area.left))
        telling = [each for each in beside if len({label(cell) for (cell,) in each.rows}) > n_students / 2]
        columns = [
            each
            for each in telling[:_MOST_NAME_COLUMNS]
            if all(isinstance(cell, str | int | float | None) for (cell,) in each.rows)
        ]
        if not columns:
            return None
        text = '&"|"&'.join(map(self._reference, columns)) + '&""'
        texts = (
            [cell if isinstance(cell, str) else label(cell) for (cell,) in each.rows] for each in columns
        )
        return self._array("Names", text, [["|".join(row)] for row in zip(*texts, strict=True)])

    def cells(
        self, title: str, formulas: Sequence[str], values: Sequence[float], left: Sequence[str] = ()
    ) -> Array:
        """A column of single formulas, with these texts at their left."""
        top = self._heading(title) if left else self.next_row
        for row, (text, value, name) in enumerate(zip(formulas, values, left or [title], strict=True), top):
            self.canvas.line(row, 0, [name, value], [_TEXT, _look(value)])
            self.canvas.formulas[row, 1] = CellFormula(text)
        return self._placed(title, [[value] for value in values], Area(top, 1, top + len(values) - 1, 1))

    def _array(self, title: str, text: str, grid: Spill) -> Array:
        top = self._heading(title)
        area = Area(top, 0, top + len(grid) - 1, len(grid[0]) - 1)
        for row, values in enumerate(grid, top):
            self.canvas.line(row, 0, values, map(_look, values))
            self.canvas.formulas |= {(row, column): CellFormula("") for column in range(len(values))}
        self.canvas.formulas[top, 0] = CellFormula(text, area)
        return self._placed(title, grid, area)

    def _placed(self, title: str, grid: Spill, area: Area) -> Array:
        canvas = self.canvas
        canvas.names[free_name(f"{title.lower()}_cells", canvas.names)] = replace(area, left=0)
        canvas.printed = Area(0, 0, area.bottom, len(_WIDTHS) - 1)
        return Array(grid, area, f"{{{canvas.title}}}")

    def _reference(self, cells: Range) -> str:
        text = absolute(area_of(cells), cells.sheet)
        if cells.sheet:
            self.canvas.follows.append(text)
        return text

    @property
    def next_row(self) -> int:
        """After an empty one."""
        return len(self.canvas.rows) + 1 if self.canvas.rows else 0

    def _heading(self, title: str) -> int:
        self.canvas.put(self.next_row, 0, title, looks.HEADING.but(wrap=False))
        return len(self.canvas.rows)

    def _note(self, text: str) -> None:
        self.canvas.put(len(self.canvas.rows), 0, text, looks.CAPTION.but(wrap=False))


def _look(value: float | str) -> style.Look:
    return _TEXT if isinstance(value, str) else _FIGURE if value % 1 else _COUNT
