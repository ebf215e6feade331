"""Keeping our defined names apart from the names of the user's Excel Tables.

The two share one stock, in any case and on any sheet (ECMA-376 part 1, 18.5.1.2). Excel offers to repair a
workbook that has a name twice.
"""

from collections.abc import Collection
from dataclasses import replace

from alphasheet.reading.own_sheets import MARKS
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.names import free_name
from alphasheet.workbook.workbook_file import WorkbookFile


def table_names(book: WorkbookFile) -> list[str]:
    links = (link for tab in book.tabs() for link in book.package.links(tab.part))
    tables = (
        book.package.xml(link.part) for link in links if link.kind == "table" and link.part in book.package
    )
    return [table.get(attribute, "") for table in tables for attribute in ("displayName", "name")]


def clear_of(tables: Collection[str], canvas: Canvas) -> Canvas:
    """The canvas with `report_marks` for its name `marks`, if a table is called so."""
    renamed = _renamed(canvas.names, tables)
    if not renamed:
        return canvas
    return replace(canvas, names={renamed.get(name, name): area for name, area in canvas.names.items()})


def mend_names(book: WorkbookFile) -> None:
    """Rename likewise on the sheets of ours that the book has already."""
    tables = table_names(book)
    for tab in book.tabs() if tables else ():
        names = book.names(tab.position)
        if names.keys() & set(MARKS):
            renamed = _renamed(names, tables)
            book.drop_names(renamed, tab.position)
            book.set_names({new: names[old] for old, new in renamed.items()}, tab.position)


def _renamed(names: Collection[str], tables: Collection[str]) -> dict[str, str]:
    taken = set(map(str.casefold, tables))
    renamed: dict[str, str] = {}
    for name in names:
        if name.casefold() in taken:
            renamed[name] = free_name(f"report_{name}", [*taken, *names, *renamed.values()])
    return renamed
