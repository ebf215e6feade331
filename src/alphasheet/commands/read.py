"""`alphasheet read`: show how a file is read, and why."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from alphasheet import pipeline
from alphasheet.commands.asking import opened
from alphasheet.commands.options import add_options, read_options
from alphasheet.files import write_atomically
from alphasheet.reading.forms import Form, Line, forms
from alphasheet.reading.reader import ScoreTable
from alphasheet.reading.setup.cells import FIELDS
from alphasheet.report import parts
from alphasheet.report.render.text import table_text
from alphasheet.wording import one_line, place_name


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a workbook, or a text file such as CSV")
    add("--json", action="store_true", help="print the reading as JSON")
    add("--save", type=_settings_file, metavar="SETTINGS.toml", help="write your choices as a settings file")
    add_options(parser)


def _settings_file(name: str) -> Path:
    if not name.lower().endswith(".toml"):  # so that a slip cannot put settings in place of a gradebook
        raise argparse.ArgumentTypeError("give a name that ends in .toml")
    return Path(name)


def run(arguments: argparse.Namespace) -> int:
    result = opened(arguments.file, read_options(arguments, batch=False), pipeline.read)
    encoding = result.source.book.encoding
    if arguments.json:
        print(json.dumps({"tables": list(map(_plain, result.tables)), "encoding": encoding}, indent=2))
    else:
        print("\n\n".join(map(_text, forms(result.source.book.sheets, result.tables, result.options))))
        if encoding:
            print(f"\nThe text was read as {encoding}.")
    if result.question:
        print(
            f"alphasheet: {one_line(str(arguments.file))}: {result.question.finding.for_terminal()}",
            file=sys.stderr,
        )
        if arguments.save:
            print(f"{arguments.save} is not written until that is answered.", file=sys.stderr)
        return 1
    if arguments.save:
        write_atomically(arguments.save, pipeline.settings(result).encode(), [arguments.file])
    return 0


def _plain(table: ScoreTable) -> dict[str, object]:
    layout, questions = table.layout, [each.finding.worded("command") for each in table.doubts]
    return asdict(layout) | {
        "area": layout.area or layout.extent,
        "reasons": dict(layout.reasons),
        "questions": questions,
    }


def _text(form: Form) -> str:
    choices = [line for line in form.of("choice") if line.key[1] not in ("sheet", "only")]
    blocks = [
        _block("Columns", "Place", form.of("column")),
        _block("More about the items", "Place", form.of("item")),
        _block("Versions", "Version", form.of("version")),
        _block("Rows that are left out", "Row", form.of("row")),
        _block("Choices", "", [line for line in choices if any(line.cells.values())]),
    ]
    about = one_line(place_name(form.subject, form.table))
    return "\n\n".join(filter(None, [about and f"{about}\n{'=' * len(about)}", *blocks]))


def _block(title: str, place: str, lines: list[Line]) -> str:
    """Without the columns that are empty."""
    cells: dict[str, list[str]] = {}
    for line in lines:
        fields = FIELDS[line.key[0]]
        own = {
            "Value" if line.key[0] == "choice" else fields[name].label: text
            for name, text in line.cells.items()
        }
        for heading, text in {"Name": line.name, place: line.place, **own, "Why": line.why}.items():
            cells.setdefault(heading, []).append(text)
    columns = tuple(parts.Column(heading, heading, texts) for heading, texts in cells.items() if any(texts))
    return table_text(parts.Table("", title, "", columns)) if lines else ""
