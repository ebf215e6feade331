"""Each worksheet function beside the value that it should give."""

import re

from openpyxl.utils import range_boundaries

from alphasheet.formulas.function import CellError, Function
from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.workbook import style
from alphasheet.workbook.templates.demo.marinoiu import MARKS_SHEET, exam_marks
from alphasheet.workbook.templates.page import Page, TemplateBook, area, relative

NO_ANSWER = "no answer"
ABSENT = (
    "The add-in is not loaded (or editing is not enabled), so there is nothing to check. The rest of this "
    "workbook does not need it. To get it, run: alphasheet addin install"
)


def add_self_check(book: TemplateBook) -> None:
    page = Page(book, "Self-check", [21, 58, 12, 12, 10], pages_tall=1)
    page.title("Is the add-in working?")
    page.prose(
        "The add-in puts all of this into single formulas. Each one is tried here on the exam marks of "
        "sheet 5 (A1:C20 stands for them). Of a function that gives a table, one cell is compared."
    )
    results = area(page.row + 3, 5, len(FUNCTIONS))
    right, silent, total = f'COUNTIF({results},"right")', f'COUNTIF({results},"not run")', len(FUNCTIONS)
    page.callout(
        f'IF({right}={total},"The add-in works: all {total} functions give the expected value.",'
        f'IF({silent}={total},"{ABSENT}",'
        f'({total}-{right})&" of {total} functions did not give the expected value. '
        'Run: alphasheet addin doctor"))',
        ABSENT,
    )
    page.row += 1
    page.header(["Function", "Formula", "Expected", "Got", "Result"])
    look = style.FIGURE.but(number_format="0.000000")
    for row, function in enumerate(FUNCTIONS.values(), page.row):
        call, value = _probe(function)
        page.put(row, 1, function.name, style.LABEL.but(bold=True))
        page.put(row, 2, f"={call}", style.LABEL.but(size=10))
        expected = page.put(row, 3, value, look)
        call = re.sub(r"\b[A-Z]\d+:[A-Z]\d+", lambda cells: f"'{MARKS_SHEET}'!{_on_marks(cells[0])}", call)
        # NOW makes LibreOffice compute the cell on opening, where it would keep the stored "no answer".
        got = page.formula(row, 4, f'IFERROR(IF(NOW(),{call}),"{NO_ANSWER}")', NO_ANSWER, look)
        same = f"IF(ISNUMBER({got}),ABS({got}-N({expected}))<1E-6,EXACT({got},{expected}))"
        page.formula(
            row, 5, f'IF({got}="{NO_ANSWER}","not run",IF({same},"right","WRONG"))', "not run", style.COUNT
        )
    first = relative(results).partition(":")[0]
    page.highlight(results, f'{first}="right"', style.PALE_GREEN, style.GREEN)
    page.highlight(results, f'{first}="WRONG"', style.PALE_RED, style.RED)


def _on_marks(cells: str) -> str:
    """The same cells one column on, past the students' names."""
    left, top, right, bottom = map(int, range_boundaries(cells))  # type: ignore[arg-type]
    return area(top, left + 1, bottom - top + 1, right - left + 1)


def _probe(function: Function) -> tuple[str, float | str]:
    """The function's example as a formula for one cell, and that cell's value."""
    subjects, marks = exam_marks()
    grid = [subjects, *marks.tolist()]
    call = function.example.removeprefix("=")
    arguments: list[object] = []
    for word in map(str.strip, call.partition("(")[2].removesuffix(")").split(",")):
        if ":" in word:
            left, top, right, bottom = map(int, range_boundaries(word))  # type: ignore[arg-type]
            arguments.append([row[left - 1 : right] for row in grid[top - 1 : bottom]])
        else:
            arguments.append(word.strip('"') if word.startswith('"') else float(word))
    answer = evaluate(function.name, arguments)
    if isinstance(answer, CellError):
        raise ValueError(f"The example of {function.name} fails: {answer.message}")
    if not isinstance(answer, list):
        return call, answer
    cells = [(i, j, cell) for i, row in enumerate(answer, 1) for j, cell in enumerate(row, 1) if cell != ""]
    numbers = [(i, j, cell) for i, j, cell in cells if not isinstance(cell, str)]
    fractions = [(i, j, cell) for i, j, cell in numbers if round(cell, 9) % 1]
    # Of a table with no number, the first heading is compared, since a sentence would not fit the column.
    i, j, value = fractions[0] if fractions else numbers[-1] if numbers else cells[0]
    label = answer[i - 1][0]
    if j > 1 and isinstance(label, str):  # a later version is less likely to change a name than a place
        return f'VLOOKUP("{label}",{call},{j},FALSE)', value
    return f"INDEX({call},{i},{j})", value
