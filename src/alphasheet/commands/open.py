"""`alphasheet open`: the app, in the browser."""

import argparse
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from alphasheet.app.server import Server
from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_unpacked_size


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="gradebooks to start with")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    for path in arguments.files:
        if not path.is_file():
            raise AlphasheetError(f"{path} is not a file.")
        check_unpacked_size(path.stat().st_size)
    with Server(list(dict.fromkeys(arguments.files))) as server, suppress(KeyboardInterrupt):
        print(f"alphasheet is at {server.address}\nKeep this window open. Ctrl-C ends it.", flush=True)
        if not arguments.no_browser:
            # Starting some browsers does not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(server.start_address,), daemon=True).start()
        server.serve_forever()
    return 0
