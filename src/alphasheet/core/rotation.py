"""Several factors: their loadings by least squares, and an oblique rotation."""

import numpy as np

from alphasheet.arrays import Floats

_TOLERANCE = 1e-4  # the share by which the last step may have improved its criterion
_EXACT = 1e-4  # below this loss the fit is as good as exact, and the tolerance is absolute
_MOST_STEPS = 100
_RIDGE = 1e-6  # keeps a factor that has faded away from making a system singular
_PROMAX_POWER = 4  # as in SPSS and R
_MOST_MOMENTUM = 0.9  # below 1, so that an old move fades


def _momentum(steepness: float, last_steepness: float) -> float:
    """The share of the last move to add to the next (Fletcher and Reeves 1964), from squared gradients.

    A factor that is mostly noise lies in a long flat valley, along which plain steps crawl.
    """
    return min(steepness / last_steepness, _MOST_MOMENTUM) if last_steepness > 0 else 0.0


def fit_loadings(
    correlations: Floats, weights: Floats, start: Floats, tolerance: float = _TOLERANCE
) -> Floats:
    """The loadings that minimise Σ weight·(correlation − implied)², Harman's minimum residual solution.

    The diagonal and the unseen pairs have weight 0. Each step goes down the gradient, scaled as alternating
    least squares would be if an item's weights were all alike. One that overshoots loses its momentum, and
    is then halved.
    """
    loadings, step, carried_over = start, np.zeros_like(start), np.zeros_like(start)
    best, steepness, length, scale = np.inf, 0.0, 0.5, weights.mean(axis=1, keepdims=True)
    for _ in range(_MOST_STEPS):
        trial = loadings + length * step + carried_over
        trial /= np.sqrt(np.maximum(np.vecdot(trial, trial), 1))[:, None]  # no communality above 1
        residuals = correlations - trial @ trial.T
        weighted = weights * residuals
        loss = float(np.vdot(weighted, residuals))
        if abs(best - loss) <= tolerance * max(loss, _EXACT):
            break
        if loss < best:
            gradient = weighted @ trial
            step = gradient @ _inverse_gram(trial) / scale
            steepness, last_steepness = float(np.vdot(gradient, step)), steepness
            carried_over = _momentum(steepness, last_steepness) * (trial - loadings)
            loadings, best = trial, loss
        elif carried_over.any():
            carried_over[:] = 0
        else:
            length /= 2
    return loadings


def _inverse_gram(loadings: Floats) -> Floats:
    gram = loadings.T @ loadings
    gram.flat[:: len(gram) + 1] += _RIDGE
    return 1 / gram if len(gram) == 1 else np.asarray(np.linalg.inv(gram), dtype=float)


def _through_unlike_items(loadings: Floats) -> Floats:
    """Axes through the items that have most left to explain. Principal axes can be a saddle of varimax."""
    axes, left = [], loadings.copy()
    for _ in range(loadings.shape[1]):
        longest = left[np.linalg.norm(left, axis=1).argmax()]
        axes.append(longest / max(float(np.linalg.norm(longest)), _RIDGE))
        left -= np.outer(left @ axes[-1], axes[-1])
    return np.array(axes).T


def varimax(loadings: Floats) -> Floats:
    """Kaiser (1958), with every item given the same length while the rotation is found."""
    unit = loadings / np.linalg.norm(loadings, axis=1, keepdims=True).clip(min=_RIDGE)
    rotation = ahead = _through_unlike_items(loadings)
    damping = len(unit) / len(rotation) / 2  # or else two clean factors swing about the optimum
    steepness = 0.0
    for _ in range(_MOST_STEPS):
        turned = unit @ ahead
        squares = turned * turned
        gradient = unit.T @ (turned * (squares - squares.sum(axis=0) / len(unit)))
        left, _, right = np.linalg.svd(gradient + damping * ahead)
        rotation, last = left @ right, rotation
        step = rotation - ahead
        steepness, last_steepness = float(np.vdot(step, step)), steepness
        if steepness < _TOLERANCE**2:
            break
        ahead = rotation + _momentum(steepness, last_steepness) * (rotation - last)
    return loadings @ rotation


def promax(loadings: Floats) -> Floats:
    """Hendrickson and White (1964): the pattern of correlated factors nearest to a sharpened varimax."""
    orthogonal = varimax(loadings)
    target = orthogonal * np.abs(orthogonal) ** (_PROMAX_POWER - 1)
    transform = _inverse_gram(orthogonal) @ orthogonal.T @ target
    transform /= np.linalg.norm(transform, axis=0).clip(min=_RIDGE)
    pattern: Floats = orthogonal @ transform * np.sqrt(_inverse_gram(transform).diagonal())
    return pattern


def quartimin(loadings: Floats) -> tuple[Floats, Floats]:
    """The direct oblimin pattern and its factors' correlations, by gradient projection (Jennrich 2002)."""
    orthogonal = varimax(loadings)

    def at(axes: Floats) -> tuple[float, Floats, Floats]:
        inverse = np.linalg.inv(axes)
        pattern = orthogonal @ inverse.T
        squares = pattern * pattern
        others = squares.sum(axis=1, keepdims=True) - squares
        gradient = -(pattern.T @ (pattern * others) @ inverse).T
        return float(np.vdot(squares, others)) / 4, pattern, gradient - axes * (axes * gradient).sum(axis=0)

    axes, length = np.eye(loadings.shape[1]), 1.0
    criterion, pattern, gradient = at(axes)
    for _ in range(_MOST_STEPS):
        if (steepness := float(np.vdot(gradient, gradient))) < _RIDGE:
            break
        trial = axes - length * gradient
        trial /= np.linalg.norm(trial, axis=0)
        found = at(trial)
        if criterion - found[0] > length * steepness / 2:
            axes, (criterion, pattern, gradient), length = trial, found, 1.5 * length
        else:
            length /= 2
    return pattern, axes.T @ axes
