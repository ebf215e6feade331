"""The user's open workbook, as `OpenBook.bas` hands it over."""

from dataclasses import dataclass
from typing import Any

from alphasheet.hosts.values import read_rows
from alphasheet.reading.areas import Formula
from alphasheet.reading.codebook import with_codebook
from alphasheet.reading.own_sheets import MARKS
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.stamp import Stamp, read_stamp


@dataclass(frozen=True, eq=False)
class OpenSheet:
    title: str
    mark: str | None
    stamp: Stamp | None
    attached: int  # how many charts, pictures, comments and tables it has
    cells: Sheet | None  # None if it was too large to hand over

    @classmethod
    def unpacked(cls, title: str, hidden: bool, listing: str, attached: int, *grids: Any) -> "OpenSheet":
        names = {name: text for _, name, text in _listed(listing)}
        mark, cells = next((mark for mark in MARKS if mark in names), None), None
        if grids:
            values, texts = map(read_rows, grids)
            formulas = {
                (i, j): Formula(text[1:], i, j)
                for i, row in enumerate(texts)
                for j, text in enumerate(row)
                if isinstance(text, str) and text.startswith("=") and text != values[i][j]
            }
            cells = Sheet(title, values, hidden, mark, formulas)
        return cls(title, mark, read_stamp(names), attached, cells)


@dataclass(frozen=True)
class OpenBook:
    active: OpenSheet
    selection: str | None  # None if it is one cell
    sheets: list[OpenSheet]
    references: list[tuple[str, str]]  # the sheet of each name, chart or pivot table (or ""), and its formula
    chart_titles: list[str]  # of the sheets that are a chart
    table_names: list[str]

    @classmethod
    def unpacked(
        cls, active: str, selection: str, packed: Any, listing: str, charts: str, tables: str
    ) -> "OpenBook":
        sheets = {sheet[0]: OpenSheet.unpacked(*sheet) for sheet in packed}
        references = [(title, text) for title, _, text in _listed(listing)]
        return cls(
            sheets[active],
            selection or None,
            list(sheets.values()),
            references,
            charts.split("/"),
            tables.split(),
        )

    @property
    def cells(self) -> list[Sheet]:
        return with_codebook([sheet.cells for sheet in self.sheets if sheet.cells])


def _listed(listing: str) -> list[tuple[str, str, str]]:
    """The sheet, name and formula in each line.

    >>> _listed("'Jo''s quiz'!marks\\t=Sheet1!$A$1\\n")
    [("Jo's quiz", 'marks', 'Sheet1!$A$1')]
    """
    found = []
    for line in listing.split("\n")[:-1]:
        full_name, _, text = line.partition("\t")
        title, _, name = full_name.rpartition("!")
        if title.startswith("'"):
            title = title[1:-1].replace("''", "'")
        found.append((title, name, text.removeprefix("=")))
    return found
