"""The process that computes for LibreOffice: a line of JSON in, a line of JSON out, until the input closes.

A request is {"name": ..., "arguments": [...]}. An argument is a value, a list of rows, a range
{"rows", "sheet", "top", "left"}, or {"too_large": [rows, columns]} for a range that was not read.
A date is {"date": ISO text}. The reply is {"answer": a number or rows} or {"error": "#NUM!"}.
"""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from datetime import datetime
from typing import Any, BinaryIO, NoReturn

from threadpoolctl import threadpool_limits

from alphasheet.errors import AlphasheetError
from alphasheet.formulas.function import CellError, Spill
from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.limits import MAX_CELLS
from alphasheet.reading.ranges import Range


def serve(requests: Iterable[bytes], replies: BinaryIO) -> None:
    for line in requests:
        request = json.loads(line, parse_int=float, object_hook=_date_or_same)
        result = _call(request["name"], request["arguments"])
        reply = {"error": result.code} if isinstance(result, CellError) else {"answer": result}
        replies.write(json.dumps(reply, separators=(",", ":")).encode() + b"\n")
        replies.flush()


def _call(name: str, given: list[Any]) -> float | Spill | CellError:
    if name not in FUNCTIONS:  # the Basic module is from another version
        return CellError("#VALUE!", f"There is no function {name}.")
    arguments = list(map(_argument, given))
    result = evaluate(name, arguments)
    # Calc passes a skipped argument, as in (A1:C20,,0.05), as 0. It means the default where 0 is refused.
    pairs = enumerate(zip(given[:-1], FUNCTIONS[name].arguments, strict=False))
    skipped = [i for i, (value, argument) in pairs if value == 0 and argument.default is not None]
    if skipped and isinstance(result, CellError):
        return evaluate(name, [None if i in skipped else value for i, value in enumerate(arguments)])
    return result


def _argument(value: Any) -> object:
    if isinstance(value, list):
        return _with_blanks(value)
    if not isinstance(value, dict):
        return value
    if "too_large" in value:
        return Range(_Unread(*map(int, value["too_large"])))
    return Range(_with_blanks(value["rows"]), value["sheet"], int(value["top"]), int(value["left"]))


class _Unread(Sequence[Any]):
    """The rows of a range past the limit. Using them gives the refusal, which RELIABILITY puts in words."""

    def __init__(self, height: int, width: int) -> None:
        self.refusal = AlphasheetError(
            f"The range has {height * width:,} cells, and the limit is {MAX_CELLS:,}. Select only the scores."
        )

    def __len__(self) -> NoReturn:
        raise self.refusal

    def __getitem__(self, at: object) -> NoReturn:
        raise self.refusal


def _with_blanks(rows: list[list[object]]) -> list[list[object]]:
    return [[None if cell == "" else cell for cell in row] for row in rows]


def _date_or_same(fields: dict[str, Any]) -> object:
    return datetime.fromisoformat(fields["date"]) if "date" in fields else fields


if __name__ == "__main__":
    threadpool_limits(1)  # on a busy machine, numpy's threads make a formula several times slower
    pipe = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a stray print must not be taken for a reply
        serve(sys.stdin.buffer, pipe)
