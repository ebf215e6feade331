"""Workbooks as sheets: calamine reads the values, once a survey of the file has shown that it safely can."""

import io
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import python_calamine as calamine

from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_unpacked_size
from alphasheet.reading.formats.surveys import Survey, check_cells, survey_ods, survey_xlsx
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.reading.sheets import NOT_A_GRADEBOOK, Book, Kind, Sheet

_ENCRYPTED = "The workbook is protected by a password. Save a copy without the password, and use that."
_DAMAGED = "The workbook is damaged or incomplete. Open it in a spreadsheet and save it, or export it again."
# What zipfile, the XML parser and the readers raise on bytes that make no sense.
_FAULTS = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    LookupError,
    ValueError,
    EOFError,
    OSError,
    RuntimeError,
    OverflowError,
)


def read_workbook(data: bytes) -> Book:
    try:
        kind, surveys = _survey(data)
        with calamine.load_workbook(io.BytesIO(data)) as book:
            sheets = [
                _sheet(book, about, surveys.get(about.name, Survey()), data)
                for about in book.sheets_metadata
                if about.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except AlphasheetError:
        raise
    except calamine.PasswordError:
        raise AlphasheetError(_ENCRYPTED) from None
    except BaseException as error:
        if (
            not isinstance(error, _FAULTS) and type(error).__name__ != "PanicException"
        ):  # Rust's, not importable
            raise
        raise AlphasheetError(_DAMAGED) from None
    if kind == "xls" and REPORT_MARK.encode() in data:
        sheets = [_mark_by_content(sheet) for sheet in sheets]
    return Book(kind, sheets)


def _survey(data: bytes) -> tuple[Kind, dict[str, Survey]]:
    if not data.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise AlphasheetError(_ENCRYPTED)
        return "xls", {}
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        check_unpacked_size(sum(part.file_size for part in package.infolist()))
        names = set(package.namelist())
        if any(part.flag_bits & 1 for part in package.infolist()):
            raise AlphasheetError(_ENCRYPTED)
        if "content.xml" in names:
            if b"encryption-data" in package.read("META-INF/manifest.xml"):
                raise AlphasheetError(_ENCRYPTED)
            return "ods", survey_ods(package)
        if "encrypted-package" in names:
            raise AlphasheetError(_ENCRYPTED)
        if "xl/workbook.bin" in names:
            return "xlsb", {}
        types = package.read("[Content_Types].xml") if "[Content_Types].xml" in names else b""
        if b"spreadsheetml" not in types:
            raise AlphasheetError(NOT_A_GRADEBOOK)
        return "xlsm" if b"macroEnabled.main" in types else "xlsx", survey_xlsx(package)


def _sheet(
    book: calamine.CalamineWorkbook, about: calamine.SheetMetadata, survey: Survey, data: bytes
) -> Sheet:
    if survey.scattered:
        rows = _scattered_rows(data, about.name)
    else:
        cells = book.get_sheet_by_name(about.name, load_merged_cells=False)
        rows = cells.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        for row in rows if survey.may_hold_errors else ():
            if calamine.CellError in map(type, row):
                row[:] = [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
    for i, j in survey.without_result:
        rows.extend([] for _ in range(i + 1 - len(rows)))
        rows[i].extend([None] * (j + 1 - len(rows[i])))
        rows[i][j] = f"={survey.formulas[i, j].text}"
    hidden = about.visible != calamine.SheetVisibleEnum.Visible
    return Sheet(about.name, rows, hidden, survey.mark, survey.formulas)


def _scattered_rows(data: bytes, name: str) -> list[list[Any]]:
    """Row by row, since calamine would make room for every cell up to a stray one in a far corner."""
    import warnings

    from openpyxl import load_workbook

    rows: list[list[Any]] = []
    n_cells = 0
    with warnings.catch_warnings(action="ignore"):
        sheet: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        for row in sheet.values:
            rows.append(list(row))
            check_cells(n_cells := n_cells + len(row), name)
    return rows


def _mark_by_content(sheet: Sheet) -> Sheet:
    """calamine gives no defined names, so in a marked .xls our sheets are known by their words."""
    texts = (cell for row in sheet.rows for cell in row if isinstance(cell, str))
    return (
        replace(sheet, mark=REPORT_MARK) if any("sparse alpha" in text.lower() for text in texts) else sheet
    )
