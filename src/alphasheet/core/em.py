"""Running an EM algorithm to its end in few steps."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from alphasheet.arrays import Bools, Floats

_MOST_CYCLES = 1000
_MOST_STEPS = 300  # a fit that has a maximum takes ten or twenty
_STEPS_REMEMBERED = 6
_LONGEST_JUMP = 1.0


class Likelihood(Protocol):
    """Parameters have the shape (parameters per item, items, weightings)."""

    def step(self, parameters: Floats) -> tuple[Floats, Floats]:
        """One EM step, and the deviance before it."""

    def bounded(self, parameters: Floats) -> Floats:
        """The nearest parameters that a step can start from."""

    def distance(self, old: Floats, new: Floats) -> Floats:
        """How far each weighting's parameters moved."""

    def keep(self, weightings: Bools) -> None:
        """Go on with these weightings only."""


def maximize(likelihood: Likelihood, start: Floats, size: int, tolerance: float) -> Floats:
    """EM with a jump along every two steps (SQUAREM; Varadhan and Roland 2008). NaN if it never settles."""
    current = np.repeat(start[:, :, None], size, axis=2)
    fitted, unsettled = np.full_like(current, np.nan), np.arange(size)
    longest = np.full(size, 4.0)
    for _ in range(_MOST_CYCLES):
        once, _ = likelihood.step(current)
        twice, deviance = likelihood.step(once)
        change, bend = once - current, twice - 2 * once + current
        length = np.sqrt((change**2).sum(axis=(0, 1)) / np.maximum((bend**2).sum(axis=(0, 1)), 1e-200))
        length = length.clip(1, longest)
        landed, new_deviance = likelihood.step(
            likelihood.bounded(current + 2 * length * change + length**2 * bend)
        )
        better = new_deviance <= deviance
        longest = np.where(better, np.maximum(longest, 4 * length), length / 4).clip(2, 1e6)
        new = np.where(better, landed, twice)
        current, settled = new, likelihood.distance(current, new) < tolerance
        if settled.any():
            fitted[:, :, unsettled[settled]] = current[:, :, settled]
            if settled.all():
                break
            current, unsettled, longest = current[:, :, ~settled], unsettled[~settled], longest[~settled]
            likelihood.keep(~settled)
    return fitted


def fixed_point(step: Callable[[Floats], Floats], start: Floats, tolerance: float) -> Floats | None:
    """Where `step` stays put, by Anderson's (1965) acceleration. None if it never settles.

    Unlike `maximize` it needs no deviance, which a step that also estimates its priors does not have.
    """
    current = start
    ends: list[Floats] = []
    moves: list[Floats] = []
    for _ in range(_MOST_STEPS):
        end = step(current)
        move = (end - current).ravel()
        if moves and move @ move > moves[-1] @ moves[-1]:  # leaving a saddle, or the jump went wrong
            ends, moves = [], []
        ends, moves = [*ends[-_STEPS_REMEMBERED:], end.ravel()], [*moves[-_STEPS_REMEMBERED:], move]
        jump = np.zeros(len(move))
        if len(moves) > 1:
            changes = np.array(moves[:-1]) - move
            products = changes @ changes.T
            products.flat[:: len(products) + 1] *= 1 + 1e-6
            products.flat[:: len(products) + 1] += 1e-30
            jump = np.linalg.solve(products, -changes @ move) @ (np.array(ends[:-1]) - ends[-1])
            # EM never moves away from a maximum, so a jump against it heads for a saddle.
            jump *= (move @ (move + jump) > 0) / max(np.abs(jump).max() / _LONGEST_JUMP, 1)
        current = end + jump.reshape(end.shape)
        if max(np.abs(move).max(), np.abs(jump).max()) < tolerance:
            return current
    return None
