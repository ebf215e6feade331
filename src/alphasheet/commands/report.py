"""`alphasheet report`: say how reliable the test in a file is."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from alphasheet import pipeline
from alphasheet.commands.asking import opened
from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.progress import step
from alphasheet.reading.cells import tidy
from alphasheet.reading.options import Options
from alphasheet.report.files import file_labels
from alphasheet.report.model import Report
from alphasheet.report.render.text import render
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
    parser.add_argument("--slips", type=Path, metavar="OUT.html", help="also write a slip for each student")
    parser.add_argument(
        "--board", type=Path, metavar="OUT.html", help="also write a page for a board to sign"
    )
    parser.add_argument(
        "--students", action="store_true", help="list each student's results, on the page too"
    )
    add_options(parser)


def _write(target: Path, page: str, sources: Sequence[Path]) -> None:
    if target.suffix.lower() not in (".html", ".htm") or (
        target.exists() and any(map(target.samefile, sources))
    ):
        raise AlphasheetError(f"{target} cannot take the page. Give a new name that ends in .html.")
    write_atomically(target, page.encode(), sources)
    print(f"Wrote {one_line(str(target))}", file=sys.stderr)


def _reports(paths: Sequence[Path], options: Options, to_share: bool) -> tuple[list[Report], list[Report]]:
    """All of them; and if any are `to_share`, those."""
    if len(paths) > 1 and tidy(options.by or "") != "file":
        raise AlphasheetError("Give one file; or, to compare these, add --by file")
    results = []
    for path in paths:
        results.append(result := opened(path, options, pipeline.read if len(paths) > 1 else pipeline.analyse))
        if result.question:
            raise pipeline.FileError(str(path), result.question)
    if len(paths) == 1:
        return result.reports, result.shareable if to_share else []
    results, pools = pipeline.compare(results)

    def titled(reports: Iterable[list[Report]]) -> list[Report]:
        named = zip(file_labels(paths), reports, strict=True)
        return [
            replace(each, title=" · ".join(filter(None, (label, each.title))))
            for label, own in named
            for each in own
        ]

    shareable = [*titled(each.shareable for each in results), *pools] if to_share else []
    return [*titled(each.reports for each in results), *pools], shareable


def run(arguments: argparse.Namespace) -> int:
    targets = {name: path for name in ("html", "slips", "board") if (path := getattr(arguments, name))}
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise AlphasheetError(
            "The page, the slips and the board's page need a file each. Give different names."
        )
    options = read_options(arguments, batch=False)
    paths = [EXAMPLE] if arguments.example else list(dict.fromkeys(arguments.files))
    reports, shareable = _reports(paths, options, bool(targets))
    for name, target in targets.items():
        from alphasheet.report.render import html

        documents = [report.document for report in shareable]
        if name == "html":
            _write(target, html.page(documents, "command", arguments.students), paths)
        else:
            _write(target, html.slips(documents) if name == "slips" else html.board(documents), paths)
    with step("writing the report"):
        if arguments.json:
            tables = [report.to_dict("command") for report in reports]
            text = json.dumps({"tables": tables}, indent=2, allow_nan=False)
        else:
            pooled_first = sorted(reports, key=lambda report: not report.pooled_from)
            wanted = {"full": arguments.full, "students": arguments.students}
            text = "\n\n".join(render(report.document, "command", **wanted) for report in pooled_first)
    print(text)
    return 0
