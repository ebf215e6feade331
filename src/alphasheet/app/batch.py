"""Many files, each filled with its own choices, in one zip with their summary."""

import io
import re
from collections.abc import Callable
from itertools import chain, count
from pathlib import PurePath
from typing import Any
from zipfile import ZipFile

from alphasheet import pipeline
from alphasheet.app.downloads import workbook
from alphasheet.app.messages import Batch, Choices, MisfitError
from alphasheet.app.steps import options_of
from alphasheet.errors import AlphasheetError
from alphasheet.gradebook.fill import rows_on
from alphasheet.gradebook.summary_rows import without_names
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.batch_summary import SummaryRow, summary_book
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.refill import put_sheets
from alphasheet.workbook.report_book import report_sheets

_SUMMARY, _POOLS = "summary.xlsx", "All files.xlsx"
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def _free_name(source: str, suffix: str, archive: ZipFile) -> str:
    stem = PurePath(_NOT_IN_A_NAME.sub("_", source)).stem
    taken = {name.casefold() for name in (*archive.namelist(), _SUMMARY, _POOLS)}
    names = chain([stem + suffix], (f"{stem} ({number}){suffix}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def fill_all(request: Batch, content: bytes, progress: Callable[[str], None]) -> dict[str, Any]:
    """The files' bytes follow each other in `content`. One that fails has its reason in the summary."""
    if not request.files:
        raise MisfitError
    rows: list[SummaryRow] = []
    filled, to_compare, sent, stream = [], [], io.BytesIO(content), io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for number, file in enumerate(request.files):
            progress(f"filling {file.name}, {number + 1} of {len(request.files)}")
            own, options = sent.read(min(file.size, len(content))), options_of(file.choices or Choices())
            sheets: list[Sheet] = []
            try:
                if file.problem:
                    raise AlphasheetError(file.problem)
                sheets = (source := pipeline.load(own, file.name, options)).book.sheets
                suffix, book = workbook(result := pipeline.analyse(source, options))
            except AlphasheetError as error:
                rows.append(SummaryRow(file.name, problem=without_names(error.finding.text, sheets)))
                continue
            archive.writestr(name := _free_name(file.name, suffix, archive), book)
            rows += rows_on(result, file.name, name)
            filled.append(number)
            if request.compare and not result.question:
                to_compare.append(result)
        archive.writestr(_SUMMARY, summary_book(rows, Options().confidence).package.to_bytes())
        if request.compare:
            pools = pipeline.compare(to_compare, progress)[1] if len(to_compare) > 1 else []
            if not pools:
                raise AlphasheetError("No two of the files that are ready can be compared.")
            put_sheets(compared := Contents.new(), report_sheets(pools))
            archive.writestr(_POOLS, compared.package.to_bytes())
    return {"name": "alphasheet reports.zip", "content": stream.getvalue(), "filled": filled}
