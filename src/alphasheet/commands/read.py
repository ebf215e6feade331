"""`alphasheet read`: show how a file is read, and why."""

import argparse
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.layout import Layout
from alphasheet.reading.reader import Table, read_tables
from alphasheet.reading.rules.said import ASKED
from alphasheet.reading.settings import settings_text
from alphasheet.reading.setup import obeyed
from alphasheet.reading.setup_fields import FIELDS
from alphasheet.reading.setup_form import Form, Line
from alphasheet.report import parts
from alphasheet.report.render.text import table_text
from alphasheet.report.setups import open_questions, setups
from alphasheet.wording import one_line, place_name


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a workbook, or a text file such as CSV")
    add("--json", action="store_true", help="print the reading as JSON")
    add("--save", type=_settings_file, metavar="SETTINGS.toml", help="write the reading as a settings file")
    add_options(parser)


def _settings_file(name: str) -> Path:
    if not name.lower().endswith(".toml"):  # so that a slip cannot put settings in place of a gradebook
        raise argparse.ArgumentTypeError("give a name that ends in .toml")
    return Path(name)


def run(arguments: argparse.Namespace) -> int:
    typed = read_options(arguments, batch=False)
    try:
        sheets = read_sheets(arguments.file, typed)
        tables = read_tables(sheets, options := obeyed(sheets, typed))
    except AlphasheetError as error:
        raise AlphasheetError(f"{arguments.file}: {error.finding.text}", error.finding.remedies) from None
    asked = [open_questions(table) for table in tables]
    if arguments.json:
        found = [
            asdict(table.layout)
            | {"reasons": dict(table.layout.reasons), "questions": [each.worded("command") for each in own]}
            for table, own in zip(tables, asked, strict=True)
        ]
        print(json.dumps({"tables": found}, indent=2))
    else:
        print("\n\n".join(map(_text, setups(sheets, typed, tables))))
    for finding in (finding for own in asked for finding in own):
        print(f"alphasheet: {one_line(str(arguments.file))}: {finding.for_terminal()}", file=sys.stderr)
    if any(asked):
        if arguments.save:
            print(f"{arguments.save} is not written until that is answered.", file=sys.stderr)
        return 1
    if arguments.save:
        layouts = [_to_save(table, alone=len(tables) == 1) for table in tables]
        write_atomically(arguments.save, settings_text(options, layouts).encode(), [arguments.file])
    return 0


def _to_save(table: Table, alone: bool) -> Layout:
    """Without what would mislead on the next file, which may have more students, codes or another title."""
    said = table.setting.said
    layout = replace(
        table.layout, area=said.area, header=said.header, missing=table.layout.missing or said.missing
    )
    # A row without a label is found by its number, where that file may have a student.
    rows = (row for row in layout.rows if row.label or row.reason == ASKED)
    layout = replace(layout, rows=tuple(rows))
    return replace(layout, sheet=None, title=None) if alone and not table.findings else layout


def _text(form: Form) -> str:
    choices = [line for line in form.of("choice") if line.key[1] not in ("sheet", "only")]
    blocks = [
        _block("Columns", "Place", form.of("column")),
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
