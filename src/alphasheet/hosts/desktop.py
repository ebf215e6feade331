"""What the installer, the Start menu and Send to run on Windows. With no terminal, it speaks in a window."""

import argparse
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.hosts import shell
from alphasheet.hosts.excel.places import Profile, Settings


def _fill(paths: Sequence[Path]) -> str:
    from alphasheet.hosts.filling import fill_beside

    if not paths:
        return "Right-click a gradebook or a folder of them, and choose Send to > alphasheet."
    result, message = fill_beside(paths)
    try:
        shell.open_file(result)
    except OSError:
        return f"Windows has no program for {result}. Open it in your spreadsheet.\n{message}"
    return message


def _install(_: object) -> str:
    from alphasheet.hosts.excel.install import install

    install()
    return ""


def _uninstall(_: object) -> str:
    """An add-in that another Python has installed since is not ours to remove."""
    from alphasheet.hosts.excel.install import uninstall

    settings = Settings.read(Profile.current().settings)
    if not (settings and settings.interpreter.exists()) or settings.interpreter.parent.samefile(sys.prefix):
        uninstall()
    return ""


def _doctor(_: object) -> str:
    from alphasheet.hosts.excel.doctor import doctor

    with shell.progress("Looking for problems"):
        problems = [f"{check.name}: {check.detail}\n{check.remedy}" for check in doctor() if not check.ok]
    return "\n\n".join(problems) or "Nothing is wrong with the add-in's files, and its Python starts."


_ACTIONS = {"fill": _fill, "install": _install, "uninstall": _uninstall, "doctor": _doctor}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--log", type=Path, help="a file for the message, in place of a window")
    parser.add_argument("action", choices=_ACTIONS)
    parser.add_argument("paths", nargs="*", type=Path)
    arguments = parser.parse_args(argv)
    try:
        message, failed = _ACTIONS[arguments.action](arguments.paths), False
    except AlphasheetError as error:
        message, failed = error.worded("sheet"), True
    except OSError as error:
        message, failed = str(error), True
    except Exception:  # with no terminal, nobody would hear of it
        message, failed = f"alphasheet met a fault of its own.\n\n{traceback.format_exc(-3)}", True
    if message and arguments.log:
        arguments.log.write_text(message, "utf-8")
    elif message:
        shell.say(message, warning=failed)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
