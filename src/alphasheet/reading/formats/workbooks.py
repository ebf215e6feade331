"""Workbooks as sheets: calamine reads the values, once a survey of the file has shown that it safely can."""

import io
from typing import Any

import python_calamine as calamine

from alphasheet.errors import AlphasheetError
from alphasheet.reading.formats.archive import DAMAGED, ENCRYPTED, TYPES, Archive, refusing_damage
from alphasheet.reading.formats.surveys import Survey, binary_marks, check_cells, survey_ods, survey_xlsx
from alphasheet.reading.sheets import NOT_A_GRADEBOOK, Book, FileKind, Sheet

_BINARY_WORKBOOK = "xl/workbook.bin"


def read_workbook(data: bytes) -> Book:
    with refusing_damage(calamine.CalamineError, OverflowError):
        kind, surveys, marks = _survey(data)
        try:
            with calamine.load_workbook(io.BytesIO(data)) as book:
                sheets = [
                    _sheet(book, about, surveys.get(about.name, Survey(marks.get(position))), data)
                    for position, about in enumerate(book.sheets_metadata)
                    if about.typ == calamine.SheetTypeEnum.WorkSheet
                ]
        except calamine.PasswordError:
            raise AlphasheetError(ENCRYPTED) from None
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported
                raise
            raise AlphasheetError(DAMAGED) from None
    return Book(kind, sheets)


def _survey(data: bytes) -> tuple[FileKind, dict[str, Survey], dict[int, str]]:
    """The kind of workbook, with a survey of each sheet if it is XML, and else with its marks alone."""
    if not data.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise AlphasheetError(ENCRYPTED)
        return "xls", {}, binary_marks("xls", data)
    package = Archive(data)
    if "content.xml" in package:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise AlphasheetError(ENCRYPTED)
        return "ods", survey_ods(package), {}
    if "encrypted-package" in package:
        raise AlphasheetError(ENCRYPTED)
    if _BINARY_WORKBOOK in package:
        return "xlsb", {}, binary_marks("xlsb", package.read(_BINARY_WORKBOOK))
    types = package.read(TYPES) if TYPES in package else b""
    if b"spreadsheetml" not in types:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    return "xlsm" if b"macroEnabled.main" in types else "xlsx", survey_xlsx(package), {}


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
    return Sheet(
        about.name,
        rows,
        hidden,
        survey.mark,
        survey.formulas,
        very_hidden=about.visible == calamine.SheetVisibleEnum.VeryHidden,
    )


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
