"""The design as found in the scores: who was given what, and whether that depended on their answers."""

from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.products import Packed
from alphasheet.core.sample import Sample

_FALSE_ALARMS = 0.01  # low, since one changes the method of the whole report
_SHIFT_THAT_MATTERS = 0.1  # in standard deviations of an item


def same_columns(given: Bools) -> tuple[list[Ints], Ints]:
    """The groups of identical columns, in order of first appearance, and the group of each column."""
    packed = np.packbits(np.ascontiguousarray(given.T), axis=1)
    numbers: dict[bytes, int] = {}
    keys = packed.view(f"V{packed.shape[1]}").ravel().tolist()
    group_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
    order, ends = np.argsort(group_of, kind="stable"), np.bincount(group_of).cumsum().tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)], group_of


def is_adaptive(sample: Sample, directions: Floats) -> bool:
    """Whether being given an item depends on the other scores, by enough to distort the correlations.

    For each block of items, add up the standard scores that its students have on the other items, each
    item turned by its sign in `directions`. Had the blocks been dealt at random, that sum would be near
    zero. It has to be both beyond chance (1% over all blocks) and a tenth of a standard deviation per
    score: in a large survey, the few questions that weaker students skip are the first but not the second.
    """
    first_items = [block[0] for block in same_columns(sample.given)[0]]
    shared, answered = sample.pairs.counts[:, first_items], sample.pairs.counts.diagonal()[:, None]
    # Only an item that was answered both with and without the block can tell.
    telling = np.where(shared < answered, shared, 0).sum(axis=0)
    if not telling.any():
        return False
    answers, z, shares = sample.answered, sample.z_scores(), shared / answered
    z *= directions[answers.items]
    totals = z.sum(axis=1, keepdims=True)
    if isinstance(answers, Packed):  # the same sums, multiplied out so that no students × blocks is formed
        squares = answers.cross(z, z) @ shares - 2 * answers.cross(z, answers.given * totals)[:, first_items]
        own = answers.transposed_times(answers.given, np.hstack([totals, totals**2])).T
        shift, noise = own[0, first_items], own[1, first_items] + np.einsum("ja,ja->a", shares, squares)
    else:
        parts = sample.given[:, first_items] * totals
        parts -= z @ shares
        shift, noise = parts.sum(axis=0), np.einsum("ia,ia->a", parts, parts)
    shift, noise = np.abs(shift), np.sqrt(noise.clip(0))
    critical = -NormalDist().inv_cdf(_FALSE_ALARMS / 2 / np.count_nonzero(telling))
    return bool(((telling > 0) & (shift > critical * noise) & (shift > _SHIFT_THAT_MATTERS * telling)).any())
