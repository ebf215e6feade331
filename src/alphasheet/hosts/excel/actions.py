"""What the ribbon's buttons do. Each makes a file: a page, or a workbook of which Excel opens a copy."""

import functools
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import xlwings as xw

from alphasheet.errors import AlphasheetError
from alphasheet.hosts.excel import reporting
from alphasheet.hosts.excel.help_book import help_book
from alphasheet.hosts.excel.open_book import OpenBook
from alphasheet.hosts.excel.placing import beside, on_its_own
from alphasheet.hosts.excel.range_box import RangeBox
from alphasheet.hosts.filling import fill_beside
from alphasheet.leftovers import temporary_path
from alphasheet.pipeline import Result
from alphasheet.workbook.templates import demo, template_bytes


class Answer(NamedTuple):
    """`Buttons.bas` numbers these parts. Titles have slashes between them."""

    file: str  # empty if the action failed, or if a range box comes first
    message: str = ""
    replaced: str = ""  # the sheets that the file's sheets replace
    retired: str = ""  # the Setup sheets that stay, and count no longer
    question: str = ""  # to ask before sheets are deleted, or in the range box
    sheet: str = ""  # of the range box
    cells: str = ""  # that it proposes


# Excel is done with a workbook once it has its copy. A browser may read its page again.
_workbooks, _pages = ExitStack(), ExitStack()


def _button(action: Callable[..., Answer]) -> Any:
    @functools.wraps(action)
    def guarded(*arguments: Any) -> list[list[str]]:
        _workbooks.close()  # in case Excel failed to open the last one
        try:
            answer = action(*arguments)
        except AlphasheetError as error:
            answer = Answer("", error.worded("sheet"))
        except OSError as error:
            answer = Answer("", str(error))
        return [list(answer)]

    xw.ret("raw")(guarded)
    for name in action.__annotations__.keys() - {"return"}:
        xw.arg(name, "raw")(guarded)
    return xw.func(guarded)


def _draft(name: str, content: bytes, lifetime: ExitStack = _workbooks) -> str:
    """A file that only this user can read, and that lasts until `tidy`."""
    folder = temporary_path(Path(tempfile.gettempdir()))
    folder.mkdir(0o700)
    lifetime.callback(shutil.rmtree, folder, ignore_errors=True)
    (folder / name).write_bytes(content)
    return str(folder / name)


def _asking(box: RangeBox) -> Answer:
    return Answer("", question=box.prompt, sheet=box.sheet, cells=box.cells)


@_button
def analyse(book: Any, picks: str, joins: bool, keeps: bool) -> Answer:
    """If it `joins` the user's workbook, it replaces an earlier report unless the user `keeps` that."""
    opened = OpenBook.unpacked(*book)
    result = reporting.analysed(opened, picks.split())
    if isinstance(result, RangeBox):
        return _asking(result)
    new = beside(opened, result, keeps=keeps) if joins else on_its_own(result)
    file = _draft("Reliability.xlsx", new.content)
    return Answer(file, "\n".join(new.notes), "/".join(new.replaced), "/".join(new.retired), new.question)


def _page(book: Any, picks: str, name: str, render: Callable[[Result], str]) -> Answer:
    result = reporting.analysed(OpenBook.unpacked(*book), picks.split())
    if isinstance(result, RangeBox):
        return _asking(result)
    if result.question:
        raise AlphasheetError(f"{result.question.finding.text} Press Analyse, and answer in the Setup sheet.")
    return Answer(_draft(name, render(result).encode(), _pages))


@_button
def page(book: Any, picks: str) -> Answer:
    return _page(book, picks, "Reliability.html", reporting.page)


@_button
def slips(book: Any, picks: str) -> Answer:
    return _page(book, picks, "Slips.html", reporting.slips)


@_button
def template(kind: str) -> Answer:
    return Answer(_draft(f"{kind.capitalize()}.xlsx", template_bytes(kind)))


@_button
def fill_folder(folder: str) -> Answer:
    if "://" in folder:  # what Excel's dialog gives for a folder in OneDrive or SharePoint
        raise AlphasheetError(
            f"{folder} is a web address. Copy the gradebooks to a folder on this PC, and choose that one."
        )
    summary, message = fill_beside([Path(folder)])
    return Answer(str(summary), message)


@_button
def self_check() -> Answer:
    book = demo.build()
    active = [canvas.title for canvas in book.canvases].index("Self-check")
    return Answer(_draft("Self-check.xlsx", book.to_bytes(active)))


@_button
def show_help() -> Answer:
    return Answer(_draft("Help.xlsx", help_book().to_bytes()))


@_button
def tidy(is_closing: bool = False) -> Answer:
    """Deletes the last workbook, which every action does first, and at the end the pages."""
    if is_closing:
        _pages.close()
    return Answer("")
