"""The command line: picks the command, and turns a fault of the input into one message."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

COMMANDS = {
    "open": "open the app in your browser",
    "report": "say how reliable the test in a file is",
    "fill": "give each gradebook back with a report sheet in it, and write a summary",
    "read": "show how a file is read, and why",
    "template": "write a ready-made workbook",
    "addin": "install, check or build the spreadsheet add-in",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("alphasheet", version("alphasheet"))
        parser.exit()


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command's module is imported, which keeps start-up short."""
    parser = argparse.ArgumentParser(prog="alphasheet", description="Test reliability for scores with gaps.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        if name == chosen:
            module = importlib.import_module(f"alphasheet.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _run(words: Sequence[str]) -> int:
    """It does the importing, so that Ctrl-C is caught from the start."""
    from alphasheet.errors import AlphasheetError
    from alphasheet.progress import announced
    from alphasheet.wording import one_line

    try:
        with announced():
            arguments = _parser(words[0]).parse_args(words)
            return int(arguments.run(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except AlphasheetError as error:
        print(f"alphasheet: {error.finding.for_terminal()}", file=sys.stderr)
    except OSError as error:
        print(f"alphasheet: {one_line(str(error))}", file=sys.stderr)
    return 1


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or file the PC's code page, which lacks most of the world's letters.
            # A name that a terminal cannot show must not stop the report.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        return _run(words)
    except KeyboardInterrupt:
        print("alphasheet: stopped.", file=sys.stderr)
        return 130
