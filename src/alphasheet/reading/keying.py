"""The scale that each item is scored on, and reversing items on it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.scores import Scores
from alphasheet.wording import listed

_LONGEST_RATING = 10


def item_scales(scores: Scores) -> tuple[Floats, Floats]:
    """The lowest and highest score possible on each item.

    Points run from 0 to the stated maximum, or else to the best score seen. Ratings (whole numbers up to
    10 that do not start at 0) share the range seen over all items, since few items draw every answer.
    """
    values = scores.values
    lowest, highest = (pick.reduce(values, axis=0, initial=np.nan) for pick in (np.fmin, np.fmax))
    bottom, top = np.fmin.reduce(lowest, initial=np.nan), np.fmax.reduce(highest, initial=np.nan)
    alike = 2 * np.count_nonzero(highest >= top - 1) >= len(highest)
    if bottom != 0 and alike and max(-bottom, top) <= _LONGEST_RATING and not np.nansum(values[:1000] % 1):
        lowest[:], highest[:] = bottom, top
    elif bottom == 0:
        lowest[:] = 0
    if scores.maxima is not None:
        lowest = np.where(np.isnan(scores.maxima) | (bottom == 1), lowest, np.fmin(lowest, 0))
        highest = np.where(np.isnan(scores.maxima), highest, scores.maxima)
    return lowest, highest


def find_items(scores: Scores, wanted: str | Iterable[object]) -> list[int]:
    """The named items' columns. One text may list them with commas; a number is a position from 1."""
    exact = {name: j for j, name in enumerate(scores.items)}
    loose = {str(j + 1): j for j in exact.values()} | {tidy(name): j for name, j in exact.items()}
    if isinstance(wanted, str):
        wanted = [wanted] if tidy(wanted) in loose else wanted.replace(";", ",").split(",")
    columns = set()
    for name in filter(None, map(label, wanted)):
        if name not in exact and tidy(name) not in loose:
            raise AlphasheetError(
                f'There is no item "{name}" to reverse. The items are {listed(scores.items, 12)}.'
            )
        columns.add(exact[name] if name in exact else loose[tidy(name)])
    return sorted(columns)


def reverse_items(scores: Scores, wanted: str | Iterable[object]) -> Scores:
    """The scores with these items turned over (lowest + highest − score), and a note that says so."""
    if not (columns := find_items(scores, wanted)):
        return scores
    lowest, highest = item_scales(scores)
    top = np.nanmax(highest, initial=0)
    if scores.maxima is None and 2 < top <= _LONGEST_RATING and np.mean(highest == top) >= 2 / 3:
        highest[highest == top - 1] = top  # what is reversed is a rating, though nobody chose its top
    values = scores.values.copy()
    values[:, columns] = (lowest + highest)[columns] - values[:, columns]
    turned = listed(f"{scores.items[j]} (on {lowest[j]:g} to {highest[j]:g})" for j in columns)
    return replace(
        scores,
        values=values,
        reversed=scores.reversed ^ {scores.items[j] for j in columns},
        notes=(f"Reversed as asked, in every figure: {turned}.", *scores.notes),
    )
