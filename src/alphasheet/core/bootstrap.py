"""One bootstrap for every statistic: resample the students, in batches whose size changes no result."""

import numbers
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike

from alphasheet.arrays import Floats, Ints
from alphasheet.core.resamples import Batch
from alphasheet.core.sample import Sample
from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_RESAMPLES

_DRAWS_AT_ONCE = 2**14


@dataclass(frozen=True)
class Resampling:
    """How an interval is to be made."""

    n_resamples: int = 2000
    confidence: float = 0.95
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.n_resamples, numbers.Integral) or not 2 <= self.n_resamples <= MAX_RESAMPLES:
            raise AlphasheetError(
                f"The number of resamples must be a whole number from 2 to the limit of {MAX_RESAMPLES:,}, "
                f"not {self.n_resamples!r}. The usual one is 2000."
            )
        if not isinstance(self.confidence, numbers.Real) or not 0 < self.confidence < 1:
            raise AlphasheetError(
                f"The confidence must be between 0 and 1, such as 0.95, not {self.confidence!r}."
            )
        if not isinstance(self.seed, numbers.Integral) or self.seed < 0:
            raise AlphasheetError(f"The seed must be a whole number from 0 up, not {self.seed!r}.")


class Resampler(Protocol):
    batch_size: int
    dtype: np.dtype[Any]

    def __call__(self, counts: Floats) -> Batch: ...


def canonical_order(sample: Sample, z: Floats) -> tuple[Ints, Ints]:
    """An order of the cases and of the items that comes from their standard scores `z` alone.

    Sorting a sheet, moving its columns or changing an item's unit then leaves an interval where it was.
    """
    weights = 2 + np.sin(7 * np.fmax(sample.pairs.correlations, -2).sum(axis=1))
    weights += 1e-9 * np.sin(np.arange(sample.k) ** 2)  # parts items that are exactly alike
    keys = sample.answered.times(z, weights)
    if not sample.complete:
        keys += np.pi * sample.answered.times(sample.answered.given, weights)
    return keys.argsort(), weights.argsort()


def row_counts(n: int, plan: Resampling, batch_size: int, dtype: DTypeLike = float) -> Iterator[Floats]:
    """How often each of n cases is drawn: a row per case, a column per resample.

    A draw is 32 random bits scaled to n. Unlike `Generator.integers`, numpy keeps that stream the same
    from one release to the next, so a workbook's intervals do not move when it is upgraded.
    """
    bits = np.random.SFC64(plan.seed)
    step = max(1, _DRAWS_AT_ONCE // n)  # few enough to stay in the processor's cache
    offsets = np.arange(0, step * n, n).repeat(n)
    for done in range(0, plan.n_resamples, batch_size):
        counts = np.zeros((min(batch_size, plan.n_resamples - done), n), dtype)
        for start in range(0, len(counts), step):
            part = counts[start : start + step]
            words = bits.random_raw((len(part), (n + 1) // 2)).view(np.uint32)[:, :n]
            draws = words.astype(np.int64).ravel()
            draws *= n
            draws >>= 32
            draws += offsets[: part.size]
            np.add.at(part.ravel(), draws, counts.dtype.type(1))
        yield counts.T


def replicate(
    resampler: Resampler, n: int, plan: Resampling, statistics: Sequence[Callable[[Batch], Floats]]
) -> Floats:
    """Each statistic (a row) in each resample (a column), NaN where it is undefined."""

    def measure(counts: Floats) -> list[Floats]:
        batch = resampler(counts)
        return [statistic(batch) for statistic in statistics]

    return np.hstack(list(map(measure, row_counts(n, plan, resampler.batch_size, resampler.dtype))))
