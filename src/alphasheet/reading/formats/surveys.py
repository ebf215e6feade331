"""One quick pass over a workbook's XML, for what calamine does not tell: size, formulas and our marks."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_CELLS
from alphasheet.reading.areas import Formula, column_number
from alphasheet.reading.cells import address
from alphasheet.reading.formats.archive import ROOT, Archive
from alphasheet.reading.own_sheets import MARKS

_CHUNK = 1 << 22
_LONGEST_ROW = 1 << 26  # bytes of XML
_HARMLESS_AREA = 4_000_000  # cells that calamine may set aside, however few of them are filled
_ROOM_PER_VALUE = 13  # and so many more for each that is filled
_PREFIX = re.compile(rb"<(\w+:)worksheet\b")
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
_ADDRESS = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d+)""")
_FORMULA = re.compile(rb"<f\b([^>]*?)(?:/>|>([^<]*)</f>)\s*(<v[^>/]*>[^<]|<is)?")
_SHARED = re.compile(rb'si="(\d+)"')
_ODS_PART = re.compile(rb"<table:(table|table-row|named-range|named-expression)(\s[^>]*)?>")
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>")
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d+)"')
_ODS_NAME = re.compile(rb'table:name="([^"]*)"')
_ODS_FORMULA = re.compile(rb'table:formula="[^"=]*=([^"]*)"')


@dataclass
class Survey:
    """What is known of one sheet before its values are read."""

    mark: str | None = None
    scattered: bool = False  # a few cells over a vast area
    may_hold_errors: bool = True
    formulas: dict[tuple[int, int], Formula] = field(default_factory=dict)
    without_result: list[tuple[int, int]] = field(default_factory=list)


def survey_xlsx(package: Archive) -> dict[str, Survey]:
    main = package.linked(ROOT, "officeDocument") or ""
    workbook = package.xml(main)
    parts = {link.id: link.part for link in package.links(main) if link.kind == "worksheet"}
    marks = {
        name.get("localSheetId"): name.get("name")
        for name in workbook.iterfind("{*}definedNames/{*}definedName")
        if name.get("name") in MARKS
    }
    surveys = {}
    for position, sheet in enumerate(workbook.iterfind("{*}sheets/{*}sheet")):
        name = sheet.get("name", "")
        if path := next((parts.get(str(id)) for key, id in sheet.items() if str(key).endswith("}id")), None):
            survey = surveys[name] = _survey_worksheet(package, path, name)
            survey.mark = marks.get(str(position))
    return surveys


def binary_marks(kind: str, data: bytes) -> dict[int, str]:
    """The marks of an .xls, or of the workbook part of an .xlsb, by the position of their sheet.

    A defined name's record has its sheet at a fixed distance before its text: see Lbl in [MS-XLS], which
    counts sheets from 1, and BrtName in [MS-XLSB].
    """
    marks = {}
    for mark in MARKS:
        narrow, wide = re.escape(mark.encode()), re.escape(mark.encode("utf-16-le"))
        record = b"(..)....(?:\0%b|\1%b)" % (narrow, wide) if kind == "xls" else b"(....).\0\0\0" + wide
        if mark.encode() in data or mark.encode("utf-16-le") in data:
            for position in re.findall(record, data, re.DOTALL):
                marks[int.from_bytes(position, "little") - (kind == "xls")] = mark
    return marks


def _whole_rows(package: Archive, path: str) -> Iterator[bytes]:
    """A part's XML in pieces that end where a row does."""
    rest = b""
    with package.stream(path) as part:
        while chunk := part.read(_CHUNK):
            rows, end, rest = (rest + chunk).rpartition(b"row>")
            if len(rest) > _LONGEST_ROW:
                raise AlphasheetError(
                    "The workbook is bloated with empty rows or padding. Copy the scores into a new one."
                )
            yield rows + end
    yield rest


def _survey_worksheet(package: Archive, path: str, name: str) -> Survey:
    survey = Survey(may_hold_errors=False)
    shared: dict[bytes, Formula] = {}
    n_values, height, width, prefix = 0, 0, 26, b""
    for xml in _whole_rows(package, path):
        if not prefix and (prefixed := _PREFIX.search(xml, 0, 500)):
            prefix = prefixed[1]
        if prefix:
            xml = xml.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
        n_values += xml.count(b"</v>") + xml.count(b"</is>")
        check_cells(n_values, name)
        survey.may_hold_errors |= b">#" in xml or b't="e"' in xml
        if last := _address_before(xml, max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), xml.rfind(b"</f>"), 0))[
            0
        ]:
            height = max(height, last[0] + 1)
        width = max([width, *(column_number(far.decode()) + 1 for far in set(_FAR_COLUMN.findall(xml)))])
        for match in _FORMULA.finditer(xml):
            at, tag = _address_before(xml, match.start())
            if at is None:
                continue
            formula = Formula(html.unescape((match[2] or b"").decode()), *at)
            if group := _SHARED.search(match[1]):
                formula = shared.setdefault(group[1], formula)
            survey.formulas[at] = formula
            if not match[3] and b't="str"' not in tag:  # "" is a result like any other
                survey.without_result.append(at)
    survey.scattered = _is_scattered(height * width, n_values)
    return survey


def _address_before(xml: bytes, position: int) -> tuple[tuple[int, int] | None, bytes]:
    """The row and column of the cell that holds this position, and the cell's opening tag."""
    tag = xml[xml.rfind(b"<c ", max(position - 100_000, 0), position) : position].partition(b">")[0]
    found = _ADDRESS.search(tag)
    return ((int(found[2]) - 1, column_number(found[1].decode())) if found else None), tag


def survey_ods(package: Archive) -> dict[str, Survey]:
    surveys: dict[str, Survey] = {}
    survey, name, row, width, n_values = Survey(), "", 0, 0, 0
    for xml in _whole_rows(package, "content.xml"):
        n_values += xml.count(b"office:value-type")
        parts = list(_ODS_PART.finditer(xml))
        for part, end in zip(parts, [*(part.start() for part in parts[1:]), len(xml)], strict=False):
            named = _ODS_NAME.search(part[0])
            title = html.unescape(named[1].decode()) if named else ""
            if part[1] == b"table":
                survey, name, row, width = surveys.setdefault(title, Survey()), title, 0, 0
            elif part[1] == b"table-row":
                reach = _survey_ods_row(xml[part.end() : end], row, survey)
                row += _repeats(part[0])
                if reach:
                    width = max(width, reach)
                    check_cells(row * width, name)
                    if _is_scattered(row * width, n_values):
                        raise AlphasheetError(
                            f"The sheet {name} has a stray cell far from the others, at or before "
                            f"{address(row - 1, width - 1)}. Delete it, or save the workbook as .xlsx."
                        )
            elif title in MARKS:
                survey.mark = title
    return surveys


def _survey_ods_row(xml: bytes, row: int, survey: Survey) -> int:
    """Notes the row's formulas, and gives the number of columns up to its last value."""
    column = reach = 0
    for tag in _ODS_CELL.findall(xml):
        filled = b"value-type" in tag
        if b"table:formula" in tag and (written := _ODS_FORMULA.search(tag)):
            text = re.sub(r"\[\.|(?<=:)\.|\]", "", html.unescape(written[1].decode()))
            survey.formulas[row, column] = Formula(text, row, column)
            if not filled and tag.endswith(b"/"):
                survey.without_result.append((row, column))
        column += _repeats(tag)
        reach = column if filled else reach
    return reach


def _is_scattered(area: int, n_values: int) -> bool:
    return area > _HARMLESS_AREA + _ROOM_PER_VALUE * n_values


def _repeats(tag: bytes) -> int:
    return int(found[1]) if b"repeated" in tag and (found := _ODS_REPEATS.search(tag)) else 1


def check_cells(count: int, sheet: str) -> None:
    if count > MAX_CELLS:
        raise AlphasheetError(
            f"The sheet {sheet} spreads over more than {MAX_CELLS:,} cells, the limit. Delete any stray cell "
            "far from the scores, or analyse the scores in parts."
        )
