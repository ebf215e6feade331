"""The one-sheet reports that version 0.1.0 wrote, which today's sheets take the place of.

Their stamp is a subject and a fingerprint. It records neither the title nor what the formulas say, so those
are checked against what that version could have written.
"""

import re
from collections.abc import Mapping
from functools import cache

from alphasheet.reading.areas import Area
from alphasheet.reading.cells import address
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.markup import Element, descendants
from alphasheet.workbook.stamp import STAMP, attachments, digest, plain_formula
from alphasheet.workbook.titles import free_title
from alphasheet.workbook.workbook_file import Tab, WorkbookFile

_TITLE = re.compile(r"Reliability(?: (.+?))??(?: \(\d+\))?")
_SIZE = re.compile(r": [\d,]+ students?, [\d,]+ items?$")
_RANGE = r"[^!()]+(?:\([^!]*)?![A-Z]+\d+:[A-Z]+\d+"
_FUNCTIONS = "(?:SPARSE_ALPHA|EIGEN_RATIO)(?:_CI)?|RELIABILITY|ITEM_ANALYSIS|STUDENT_SCORES|SPARSE_CORREL"
_FORMULA = re.compile(rf'(?:{_FUNCTIONS})\(({_RANGE})(?:,"[\d,]+"|(?:,[\d.E-]+){{3}})?\)|{_RANGE}&""')


def is_first_report(names: Mapping[str, str]) -> bool:
    return len(names.get(STAMP, "").split()) == 2


def subjects(sheet: Sheet) -> set[str]:
    """The sheet and the table that the report is about, from its heading."""
    heading = str(sheet.rows[0][0]) if sheet.rows and sheet.rows[0] else ""
    return set(_SIZE.sub("", heading).split(" · "))


def is_untouched(book: WorkbookFile, tab: Tab, sheet: Sheet) -> bool:
    title = _TITLE.fullmatch(tab.title)
    if not title or not any(free_title(about).startswith(title[1] or "") for about in subjects(sheet)):
        return False
    formulas = [_FORMULA.fullmatch(plain_formula(each.text)) for each in sheet.formulas.values()]
    if not all(formulas) or len({found[1] for found in formulas if found and found[1]}) > 1:
        return False
    return book.names(tab.position)[STAMP].strip('"').split()[1] == _fingerprint(book, tab)


def _fingerprint(book: WorkbookFile, tab: Tab) -> str:
    package, sheet = book.package, book.package.xml(tab.part)

    @cache
    def shared() -> list[Element]:
        return package.xml(package.linked(book.part, "sharedStrings") or "").findall("{*}si")

    def typed(cell: Element) -> str:
        first, kind = cell[0], cell.get("t", "n")
        if first.tag.endswith("}f"):
            return "formula"
        if kind == "n":
            return f"{float(first.text):.6g}" if first.text else ""
        if kind == "s":
            first = shared()[int(first.text or "0")]
        return "".join("".join(first.itertext()).split())

    arrays = (formula.get("ref", "A1") for formula in descendants(sheet, "f") if formula.get("t") == "array")
    computed = {
        address(i, j)
        for area in (Area.parse(ref if ":" in ref else f"{ref}:{ref}") for ref in arrays)
        for i in range(area.top, area.bottom + 1)
        for j in range(area.left, area.right + 1)
    }
    found = [typed(cell) for cell in descendants(sheet, "c") if len(cell) and cell.get("r") not in computed]
    return digest(sorted(filter(None, [*found, *attachments(book, tab)])))
