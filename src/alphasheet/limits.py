"""The sizes that alphasheet accepts."""

from alphasheet.errors import AlphasheetError

MAX_ITEMS = 2_000
MAX_CASES = 1_048_576
MAX_CELLS = 50_000_000
MAX_RESAMPLES = 1_000_000
MAX_UNPACKED_BYTES = 2 * 1024**3


def check_size(n_cases: int, n_items: int) -> None:
    """Refuse a table of scores that is past a limit."""
    for count, limit, what in (
        (n_items, MAX_ITEMS, "items"),
        (n_cases, MAX_CASES, "students"),
        (n_cases * n_items, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise AlphasheetError(
                f"The scores have {count:,} {what}, and the limit is {limit:,}. Analyse them in parts."
            )


def check_unpacked_size(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise AlphasheetError(
            f"The file unpacks to {n_bytes / 1024**3:.1f} GB, and the limit is "
            f"{MAX_UNPACKED_BYTES // 1024**3} GB. Copy the scores into a new workbook."
        )
