"""The labels of an SPSS or Stata file as a sheet, so that a workbook made from it reads as the file did."""

from collections.abc import Sequence
from dataclasses import replace

from alphasheet.reading.cells import label
from alphasheet.reading.own_sheets import NOTES_MARK
from alphasheet.reading.sheets import Sheet, Variable

_HEADINGS = ["Variable", "Label", "Code", "Meaning", "Missing code"]


def codebook(sheet: Sheet) -> Sheet:
    rows: list[list[object]] = [list(_HEADINGS)]
    for j, variable in sheet.variables.items():
        name = sheet.rows[0][j]
        rows.append([name, variable.label])
        rows += ([name, None, code, meaning] for code, meaning in variable.values.items())
        rows += ([name, None, None, None, code] for code in variable.missing)
    return Sheet("Codebook", rows, mark=NOTES_MARK)


def with_codebook(sheets: Sequence[Sheet]) -> list[Sheet]:
    """The user's sheets get the variables that their first rows name."""
    books = (each for each in sheets if each.mark == NOTES_MARK and each.rows)
    book = next((each for each in books if list(each.rows[0][: len(_HEADINGS)]) == _HEADINGS), None)
    if not book:
        return list(sheets)
    lines: dict[str, list[list[object]]] = {}
    for row in filter(any, book.rows[1:]):
        lines.setdefault(label(row[0]), []).append([*row[1:], None, None, None, None][:4])
    known = {name: _variable(own) for name, own in lines.items() if name}
    return [
        sheet
        if sheet.mark or not sheet.rows
        else replace(
            sheet,
            variables={j: known[name] for j, name in enumerate(map(label, sheet.rows[0])) if name in known},
        )
        for sheet in sheets
    ]


def _variable(lines: Sequence[Sequence[object]]) -> Variable:
    return Variable(
        next((label(text) for text, *_ in lines if text), ""),
        {float(code): label(meaning) for _, code, meaning, _ in lines if isinstance(code, int | float)},
        tuple(code for *_, code in lines if isinstance(code, int | float)),
    )
