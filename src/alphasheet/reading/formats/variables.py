"""SPSS and Stata files: a row of variable names, the codes under them, and what the file says of each."""

import io
import math
from collections.abc import Sequence
from typing import Any, Literal

import pyreadstat

from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_extent
from alphasheet.reading.sheets import Book, Sheet, Variable

_READERS: dict[str, Any] = {"spss": pyreadstat.read_sav, "stata": pyreadstat.read_dta}


def read_variables(data: bytes, kind: Literal["spss", "stata"], encoding: str | None) -> Book:
    def read(**how: bool) -> Any:
        return _READERS[kind](io.BytesIO(data), output_format="dict", encoding=encoding, **how)

    try:
        _, about = read(metadataonly=True)
        check_extent(about.number_rows or 0, about.number_columns)
        # Stata's missing values (.a to .z) are no numbers, so only SPSS has codes to tell of.
        codes, about = read(user_missing=kind == "spss")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise AlphasheetError(
            f"The {kind.upper() if kind == 'spss' else kind.title()} file cannot be read: {error}. "
            "Save it again, or export it as CSV."
        ) from None
    columns, variables = [], {}
    for j, (name, cells) in enumerate(codes.items()):
        declared = about.missing_ranges.get(name, ())
        labels = about.variable_value_labels.get(name, {})
        missing = {code for code in {*cells, *labels} if _is_declared(code, declared)}
        columns.append([None if _is_blank(cell) or cell in missing else cell for cell in cells])
        variables[j] = Variable(
            about.column_labels[j] or "",
            {float(code): text for code, text in labels.items() if _is_number(code) and code not in missing},
            tuple(sorted(filter(_is_number, missing.intersection(cells)))),
        )
    return Book(kind, [Sheet(None, [list(codes), *zip(*columns, strict=True)], variables=variables)])


def _is_number(code: object) -> bool:
    return isinstance(code, int | float)


def _is_blank(cell: object) -> bool:
    return cell == "" or (isinstance(cell, float) and math.isnan(cell))


def _is_declared(code: Any, ranges: Sequence[dict[str, Any]]) -> bool:
    return any(
        _is_number(code) == _is_number(each["lo"]) and code is not None and each["lo"] <= code <= each["hi"]
        for each in ranges
    )
