"""What the summary of a batch says of a file. Any text in the file may be a student's name."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from alphasheet.findings import Severity
from alphasheet.reading.sheets import Sheet
from alphasheet.report.model import Report
from alphasheet.report.plain_labels import is_plain, plain
from alphasheet.wording import listed
from alphasheet.workbook.batch_summary import SummaryRow

_MOST_FLAGS = 20
_MOST_WORDS_IN_A_NAME = 4
_TOO_SHORT_FOR_A_NAME = re.compile(r".?|[a-z]{2}|\d{2,3}")


def summary_rows(
    name: str, output: str, reports: Sequence[Report], sheets: Sequence[Sheet]
) -> tuple[SummaryRow, ...]:
    """A sheet, a table or an item goes by its position, unless its label is plainly no name."""
    labels = {
        sheet.name: plain(sheet.name, f"Sheet no. {at}") for at, sheet in enumerate(sheets, 1) if sheet.name
    }
    tables_on, met = Counter(report.sheet for report in reports), Counter[str | None]()
    rows = []
    for report in reports:
        met[report.sheet] += 1
        table = plain(report.title, f"table no. {met[report.sheet]}") if tables_on[report.sheet] > 1 else ""
        flagged = (plain(item.name, f"no. {at}") for at, item in enumerate(report.items, 1) if item.suspect)
        result = report.reliability
        rows.append(
            SummaryRow(
                name,
                " · ".join(filter(None, (labels.get(report.sheet or ""), table))),
                report.n_cases,
                report.n_items,
                result.estimate,
                result.low,
                result.high,
                report.method,
                report.eigen_ratio.estimate,
                listed(flagged, _MOST_FLAGS),
                output,
                _why_undefined(report, sheets) if math.isnan(result.estimate) else "",
                report.verdict,
                result.confidence,
            )
        )
    return tuple(rows)


def _why_undefined(report: Report, sheets: Sequence[Sheet]) -> str:
    verdicts = (finding.text for finding in report.findings if finding.severity == Severity.VERDICT)
    return without_names(next(verdicts, ""), sheets)


def without_names(message: str, sheets: Sequence[Sheet]) -> str:
    """The message without what it repeats of the cells, or of the titles of sheets."""
    texts = {cell.strip() for sheet in sheets for row in sheet.rows for cell in row if isinstance(cell, str)}
    texts |= {" ".join(text.split()) for text in texts}
    texts |= {sheet.name for sheet in sheets if sheet.name and not is_plain(sheet.name)}
    # A message may have put a name together from parts of cells, or have cut it short.
    words = (re.findall(r"\w+", text) for text in texts if len(text.split()) <= _MOST_WORDS_IN_A_NAME)
    texts |= {word for each in words for word in each if not word.islower() and not is_plain(word)}
    names = [text for text in texts if text in message and not _TOO_SHORT_FOR_A_NAME.fullmatch(text)]
    for name in sorted(names, key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "…", message)
    return re.sub(r'"[^"]*"', '"…"', message)
