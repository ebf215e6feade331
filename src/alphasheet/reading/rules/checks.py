"""Refuses cells among the scores that cannot be read, or that could be read in two ways."""

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.reading.rules.blocks import Block
from alphasheet.reading.rules.frame import Frame
from alphasheet.reading.rules.grid import MARK, NUMBER, RATING, SPOILT

_USUAL_CODES = (99, 999, 9999, -9, -99, -999, -77, -88, -98)


def check_cells(frame: Frame, items: list[int], doubt_codes: bool) -> None:
    grid = frame.grid
    if grid.counts[SPOILT:, items].any():
        i, at = np.argwhere(grid.kinds[:, items] >= SPOILT)[0]
        message = grid.lexicon.rule.why_refused(grid.cell(i, items[at]), grid.address(i, items[at]))
        if grid.kinds[i, items[at]] >= RATING and isinstance(grid.cell(i, items[at]), str):
            message += " If it marks a missing score, name it with --missing."
        elif "could be" in message:
            message += " Or give the decimal mark with --decimal."
        raise AlphasheetError(message)
    _check_percentages(frame, items)
    if doubt_codes and items:
        _check_codes(frame, items)


def _check_percentages(frame: Frame, items: list[int]) -> None:
    """80% is 0.8, which must not stand beside a 75 that was meant as 75%."""
    grid, cells = frame.grid, frame.grid.lexicon.cells
    percent = np.zeros(len(cells), bool)
    percent[[code for code, cell in enumerate(cells) if type(cell) is str and "%" in cell]] = True
    if not (percent & (grid.lexicon.kinds == NUMBER)).any():
        return
    for j in items:
        signed = percent[grid.codes[:, j]]
        if signed.any() and (bare := ~signed & (grid.values[:, j] > 1.5)).any():
            one, other = int(signed.argmax()), int(bare.argmax())
            raise AlphasheetError(
                f"{grid.address(one, j)} is a percentage ({grid.text(one, j)}) and "
                f"{grid.address(other, j)} is not "
                f"({grid.text(other, j)}). Write all of an item's scores in one way."
            )


def _check_codes(frame: Frame, items: list[int]) -> None:
    """A 99 among scores that otherwise end at 10 is most likely a code for no answer."""
    grid = frame.grid
    coded = np.isin(grid.lexicon.values, _USUAL_CODES)
    for j in items if coded.any() else ():
        found = coded[grid.codes[:, j]]
        rest = grid.values[~found & (grid.kinds[:, j] == NUMBER), j]
        if found.any() and len(rest) > 4 and abs(rest).max() <= 20 and not frame.maxima[j] >= 99:
            i = int(found.argmax())
            if (grid.values[i, j] < 0 and rest.min() < 0) or (rest % 0.5).any():
                continue
            raise AlphasheetError(
                f"{grid.address(i, j)} holds {grid.text(i, j)}, far from the item's other scores. If it "
                "is a code "
                f"for no answer, use --missing={grid.text(i, j)}. If it is a score, name the items with "
                "--items."
            )


def check_row_lengths(block: Block, frame: Frame, items: list[int]) -> None:
    """In a text file, a row longer than the header has slipped, often at a decimal comma."""
    grid = frame.grid
    if grid.sheet.name is not None or block.header is None or grid.turned or not items:
        return
    last = grid.width - 1
    beyond = grid.columns[last] >= len(grid.sheet.rows[block.grid.rows[block.header]])
    if beyond and (filled := grid.kinds[:, last] >= MARK).mean() < 0.9 and grid.counts[NUMBER, last]:
        raise AlphasheetError(
            f"{grid.row_name(int(filled.argmax())).capitalize()} has more cells than the header. If an entry "
            "holds the separator, as in 2,5, put it in quotation marks."
        )
