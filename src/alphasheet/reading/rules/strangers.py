"""Ages, classes and tallies under names that say nothing: unlike the items, and unrelated to them."""

import math
from collections import Counter

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.reading.rules import words
from alphasheet.reading.rules.frame import UNLIKE, Frame
from alphasheet.reading.rules.numbers import ability, correlation

_WORK = (
    words.ITEM
    | words.SCORE
    | words.vocabulary("essay exam final midterm project bonus oral report paper participation presentation")
)
_ITEMS_DIFFER = 0.2  # the spread of Fisher's z among the items of one test
_CONVINCING = 3.0  # log odds


def leave_out_strangers(frame: Frame, summed: set[int]) -> None:
    """`summed` has the columns that some total takes in. Those are items, whatever they look like."""
    columns = frame.remaining()
    if len(columns) < 4 or frame.sample.height < 8 or not any(frame.names):
        return
    values = frame.sampled_values(columns)
    highest, lowest = np.fmax.reduce(values, axis=0), np.fmin.reduce(values, axis=0)
    in_series = np.array([frame.in_series(j) for j in columns])
    has_maximum, in_total = frame.maxima[columns] > 0, np.isin(columns, list(summed))
    scale, n_on_scale = Counter(highest.tolist()).most_common(1)[0]
    one_scale = scale <= 11 and np.mean(highest <= scale) >= 0.7 and n_on_scale > 2
    cramped = _cramped(highest, lowest)
    marked = [sign for sign in (in_series, has_maximum, in_total) if sign.mean() >= 0.6]
    usual = (highest <= (scale if one_scale else np.median(highest) * 2)) & (lowest <= np.median(highest))
    core = marked[0] if marked else usual & ~cramped
    suspects = np.flatnonzero(~core & ~has_maximum & ~in_total).tolist()
    if core.sum() < 3 or not suspects:
        return
    standing = ability(values[:, core])
    expected = _expected_correlation(values[:, core], standing)
    first, last = np.flatnonzero(core)[[0, -1]]
    top = np.nanmax(highest[core])
    for at in suspects:
        seen = values[~np.isnan(values[:, at]), at]
        before, outside = at < first, not first < at < last
        custom = before and has_maximum[core].all()  # as the columns that a teacher adds in Canvas
        if (
            len(seen) < 8
            or ((seen % 1).any() and lowest[at] >= 0 and highest[at] <= 100)
            or (words.has(frame.names[columns[at]], _WORK) and not custom)
        ):
            continue
        r = correlation(values[:, at], standing)
        related = abs(r) * math.sqrt(len(seen))  # in standard errors
        above, unlike = lowest[at] > top, bool(marked) or cramped[at] or highest[at] > 2 * scale
        narrow = seen.std() < 0.09 * abs(seen.mean())
        n_runs = np.count_nonzero(np.diff(seen)) + 1
        in_blocks = 1 < len(set(seen.tolist())) == n_runs < len(seen) / (2.5 if before and marked else 4)
        signs = (
            1.0 * before
            + 0.5 * in_series[core].all()
            + 2.0 * cramped[at]
            + 2.5 * in_total[core].all()
            + 2.5 * has_maximum[core].all()
            + 2.0 * custom
        )
        if (
            (related < 3.5 and ((narrow and (above or before)) or (in_blocks and outside)))
            or (related < 2.5 and ((above and one_scale) or highest[at] > 200 > 4 * top))
            or (outside and unlike and signs + _odds_unrelated(r, expected, len(seen)) > _CONVINCING)
        ):
            frame.left_out[columns[at]] = UNLIKE


def _cramped(highest: Floats, lowest: Floats) -> Bools:
    """Where most columns share a scale, those that span half of it or less."""
    top, span = np.median(highest), np.median(highest - lowest)
    shared = np.mean(abs(highest - top) <= 0.15 * top) >= 0.6
    return np.asarray(shared & ((highest <= 0.6 * top) | (highest - lowest <= span / 2)))


def _expected_correlation(items: Floats, standing: Floats) -> float:
    """How well one more item like these would follow their mean, of which it is no part."""
    k = items.shape[1]
    own = float(np.median([abs(correlation(column, standing)) for column in items.T[:20]]))
    return max(k * own**2 - 1, 0) / (k - 1) / own if own else 0.0


def _odds_unrelated(r: float, expected: float, n: int) -> float:
    """The log of how much likelier this correlation is for an unrelated column than for an item."""
    z, z_item = (math.atanh(min(abs(each), 0.999)) for each in (r, expected))
    chance = 1 / (n - 3)
    among_items = chance + _ITEMS_DIFFER**2
    return ((z - z_item) ** 2 / among_items - z**2 / chance + math.log(among_items / chance)) / 2
