"""What the ribbon's buttons do. Each makes a workbook, of which the VBA opens an unsaved copy."""

import functools
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import xlwings as xw

from alphasheet.errors import AlphasheetError
from alphasheet.gradebook.batch import fill
from alphasheet.hosts.excel.help_book import help_book
from alphasheet.hosts.values import read_rows
from alphasheet.reading.areas import Formula
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import NOTES_MARK, REPORT_MARK
from alphasheet.reading.sheets import Sheet
from alphasheet.report.tables import report_tables
from alphasheet.workbook.report_book import report_bytes
from alphasheet.workbook.templates import demo, template_bytes

Answer = tuple[str, str]  # the path of a workbook or "", and a message or ""

_drafts = ExitStack()


def _button(action: Callable[..., Answer]) -> Any:
    @functools.wraps(action)
    def guarded(*arguments: Any) -> list[list[str]]:
        _drafts.close()  # in case Excel failed to open the last one
        try:
            return [list(action(*arguments))]
        except (AlphasheetError, OSError) as error:
            return [["", str(error)]]

    xw.ret("raw")(guarded)
    for name in action.__annotations__.keys() - {"return"}:
        xw.arg(name, "raw")(guarded)
    return xw.func(guarded)


def _draft(name: str, content: bytes) -> Answer:
    """A file that only this user can read, and that lasts until `tidy`."""
    path = Path(
        _drafts.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)), f"{name}.xlsx"
    )
    path.write_bytes(content)
    return str(path), ""


@_button
def analyse(name: str, values: Any, formulas: Any, selection: str, defined_names: str) -> Answer:
    if REPORT_MARK in defined_names or (NOTES_MARK in defined_names and not selection):
        raise AlphasheetError(f"{name} was written by alphasheet. Go to the sheet with the scores first.")
    typed = {
        (i, j): Formula(text[1:], i, j)
        for i, row in enumerate(read_rows(formulas))
        for j, text in enumerate(row)
        if isinstance(text, str) and text.startswith("=")
    }
    sheet = Sheet(name, read_rows(values), formulas=typed)
    reports = [report for _, report in report_tables([sheet], Options(range=selection or None))]
    return _draft("Reliability", report_bytes(reports))


@_button
def template(kind: str) -> Answer:
    return _draft(kind.capitalize(), template_bytes(kind))


@_button
def fill_folder(folder: str) -> Answer:
    if "://" in folder:  # what Excel's dialog gives for a folder in OneDrive or SharePoint
        raise AlphasheetError(
            f"{folder} is a web address. Copy the gradebooks to a folder on this PC, and choose that one."
        )
    batch = fill([Path(folder)], Path(folder, "reports"))
    total = len(batch.outcomes)
    done = f"Filled {total - len(batch.failed)} of {total}. The reports are in {batch.summary.parent}."
    failed = ["The summary says what is wrong with the others."] if batch.failed else []
    return str(batch.summary), "\n".join([done, *failed, *batch.notes])


@_button
def self_check() -> Answer:
    book = demo.build()
    for sheet in book.workbook:
        sheet.sheet_view.tabSelected = sheet.title == "Self-check"
    book.workbook.active = book.workbook["Self-check"]
    return _draft("Self-check", book.to_bytes())


@_button
def show_help() -> Answer:
    return _draft("Help", help_book().to_bytes())


@_button
def tidy() -> Answer:
    """Deletes the draft, which every action does first."""
    return "", ""
