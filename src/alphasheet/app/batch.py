"""Many files, each filled with its own choices, in one zip with their summary."""

import io
import re
from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import PurePath
from zipfile import ZipFile

from alphasheet import pipeline
from alphasheet.app import held
from alphasheet.app.messages import File, Reply
from alphasheet.errors import AlphasheetError
from alphasheet.gradebook.fill import rows_on
from alphasheet.gradebook.summary_rows import without_names
from alphasheet.progress import step
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Sheet
from alphasheet.report.model import Report
from alphasheet.workbook.batch_summary import SummaryRow, summary_book
from alphasheet.workbook.report_book import report_book

_SUMMARY, _POOLS = "summary.xlsx", "All files.xlsx"
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def workbook_suffix(source: pipeline.Source) -> str:
    """The one that Excel expects, which for a template or macros is the source's own."""
    suffix = PurePath(source.name).suffix.lower()
    is_kept = suffix in (".xlsm", ".xltx", ".xltm") and source.book.kind in pipeline.TAKES_A_SHEET
    return suffix if is_kept else ".xlsx"


def _free_name(source: pipeline.Source, archive: ZipFile) -> str:
    stem, suffix = PurePath(_NOT_IN_A_NAME.sub("_", source.name)).stem, workbook_suffix(source)
    taken = {name.casefold() for name in (*archive.namelist(), _SUMMARY, _POOLS)}
    names = chain([stem + suffix], (f"{stem} ({number}){suffix}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def zipped(
    files: Sequence[File], result_of: Callable[[File], pipeline.Result], pools: Sequence[Report] = ()
) -> Reply:
    """A file that fails has its reason in the summary."""
    rows: list[SummaryRow] = []
    filled, stream = [], io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for number, file in enumerate(files, 1):
            sheets: list[Sheet] = []
            try:
                with step(f"filling file {number} of {len(files)}"):
                    sheets = held.source(file).book.sheets
                    result = result_of(file)
                    workbook = pipeline.fill(result)
            except AlphasheetError as error:
                rows.append(SummaryRow(file.name, problem=without_names(error.finding.text, sheets)))
                continue
            name = _free_name(result.source, archive)
            archive.writestr(name, workbook)
            rows += rows_on(result, file.name, name)
            filled.append(file.id)
        archive.writestr(_SUMMARY, summary_book(rows, Options().confidence).package.to_bytes())
        if pools:
            archive.writestr(_POOLS, report_book(pools).package.to_bytes())
    return {"name": "alphasheet reports.zip", "content": stream.getvalue(), "saved": filled}
