"""`alphasheet report`: say how reliable the test in a file is."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.progress import step
from alphasheet.reading.cells import tidy
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.options import Options
from alphasheet.report.model import Report
from alphasheet.report.render.text import render
from alphasheet.report.tables import analysed, file_labels, report_files, report_tables
from alphasheet.wording import one_line

EXAMPLE = Path(__file__).parent.parent / "examples" / "marinoiu.csv"


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "files",
        nargs="*",
        default=[],
        type=Path,
        metavar="FILE",
        help="a workbook, or a text file such as CSV; or several, to compare with --by file",
    )
    source.add_argument("--example", action="store_true", help="use the exam marks of Marinoiu (2005)")
    parser.add_argument("--json", action="store_true", help="print unrounded figures as JSON")
    parser.add_argument("--full", action="store_true", help="print every table, not only the summary")
    parser.add_argument("--html", type=Path, metavar="OUT.html", help="also write the report as a page")
    parser.add_argument("--slips", type=Path, metavar="OUT.html", help="also write a page for each student")
    parser.add_argument("--students", action="store_true", help="also list each student's results")
    add_options(parser)


def _write(target: Path, page: str, sources: Sequence[Path]) -> None:
    if target.suffix.lower() not in (".html", ".htm") or (
        target.exists() and any(map(target.samefile, sources))
    ):
        raise AlphasheetError(f"{target} cannot take the page. Give a new name that ends in .html.")
    write_atomically(target, page.encode(), sources)
    print(f"Wrote {one_line(str(target))}", file=sys.stderr)


def _reports(paths: Sequence[Path], options: Options) -> list[Report]:
    if len(paths) > 1 and tidy(options.by or "") != "file":
        raise AlphasheetError("Give one file; or, to compare these, add --by file")
    files, labels = [], file_labels(paths) if len(paths) > 1 else [""]
    for path, label in zip(paths, labels, strict=True):
        try:
            with step(path.name):
                sheets = read_sheets(path, options)
                if not label:
                    return [report for _, report in report_tables(sheets, options)]
                files.append(analysed(sheets, options, label))
        except AlphasheetError as error:
            raise AlphasheetError(f"{path}: {error.finding.text}", error.finding.remedies) from None
    own, pools = report_files(files)
    named = (
        replace(report, title=" · ".join(filter(None, (label, report.title))))
        for label, results in zip(labels, own, strict=True)
        for _, report in results
    )
    return [*named, *(report for _, report in pools)]


def run(arguments: argparse.Namespace) -> int:
    if arguments.html and arguments.slips and arguments.html.resolve() == arguments.slips.resolve():
        raise AlphasheetError("The page and the slips need a file each. Give two names.")
    options = read_options(arguments, batch=False)
    paths = [EXAMPLE] if arguments.example else list(dict.fromkeys(arguments.files))
    reports = _reports(paths, options)
    if arguments.html or arguments.slips:
        from alphasheet.report.render import html

        documents = [report.document for report in reports]
        if arguments.html:
            _write(arguments.html, html.page(documents, "command"), paths)
        if arguments.slips:
            _write(arguments.slips, html.slips(documents), paths)
    with step("writing the report"):
        if arguments.json:
            tables = [report.to_dict("command") for report in reports]
            text = json.dumps({"tables": tables}, indent=2, allow_nan=False)
        else:
            wanted = {"full": arguments.full, "students": arguments.students}
            text = "\n\n".join(render(report.document, "command", **wanted) for report in reports)
    print(text)
    return 0
