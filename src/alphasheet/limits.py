"""The sizes that alphasheet accepts."""

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy

MAX_ITEMS = 2_000
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384  # of a worksheet
MAX_CASES = SHEET_ROWS
MAX_COLUMNS = SHEET_COLUMNS  # of a file
_COLUMNS_PER_ITEM = 3  # an answer, its points and its feedback
MAX_ROWS = MAX_CASES + 1_000  # of a file, with room for titles, headers and summaries
MAX_CELLS = 50_000_000
MAX_GROUPS = 500  # to compare
LARGEST_NUMBER = 1e15  # a spreadsheet keeps 15 digits
MAX_RESAMPLES = 1_000_000
MAX_UNPACKED_BYTES = 2 * 1024**3


def check_size(n_cases: int, n_items: int) -> None:
    """Refuse a table of scores that is past a limit."""
    _check(
        "The scores have",
        items=(n_items, MAX_ITEMS),
        students=(n_cases, MAX_CASES),
        cells=(n_cases * n_items, MAX_CELLS),
    )


def check_extent(n_rows: int, n_columns: int) -> None:
    """Refuse a file that is past a limit, before its cells are looked at."""
    _check(
        "The file has",
        columns=(n_columns, MAX_COLUMNS),
        rows=(n_rows, MAX_ROWS),
        cells=(n_rows * n_columns, 2 * MAX_CELLS),
    )


def check_columns(n_columns: int) -> None:
    """Refuse a table that has too many columns to be MAX_ITEMS items with what exports put beside each."""
    if n_columns > (limit := _COLUMNS_PER_ITEM * MAX_ITEMS):
        raise AlphasheetError(
            f"The table has {n_columns:,} columns, and the limit is {limit:,}, for {MAX_ITEMS:,} items.",
            [Remedy("To analyse a part, with its cells", "range")],
        )


def _check(opening: str, **counts: tuple[int, int]) -> None:
    for what, (count, limit) in counts.items():
        if count > limit:
            raise AlphasheetError(
                f"{opening} {count:,} {what}, and the limit is {limit:,}. Analyse them in parts."
            )


def check_unpacked_size(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise AlphasheetError(
            f"The file unpacks to {n_bytes / 1024**3:.1f} GB, and the limit is "
            f"{MAX_UNPACKED_BYTES // 1024**3} GB. Copy the scores into a new workbook."
        )
