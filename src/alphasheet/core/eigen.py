"""The eigen ratio (Marinoiu 2005): how much of the scores' variance one capability explains."""

from collections.abc import Callable

import numpy as np

from alphasheet.arrays import Bools, Floats

_TOLERANCE = 1e-6  # the most that the last step may have added
_ROOT_TOLERANCE = 1e-9
_WHOLE_UP_TO = 150  # items; with more, it is quicker to find the first eigenvector alone
_SETTLED = 1e-11  # the residual of that eigenvector


def variance_shares(covariances: Floats) -> Floats:
    """Every eigenvalue over the trace, largest first. The first is the eigen ratio.

    Covariances from different students can contradict each other, which makes some eigenvalues negative.
    Those count as 0, and the others share what the first leaves.
    """
    shares: Floats = (np.linalg.eigvalsh(covariances)[::-1] / covariances.trace()).clip(0.0, 1.0)
    if (others := shares[1:].sum()) > 0:
        shares[1:] *= min((1 - shares[0]) / others, 1.0)
    return shares


def first_component(matrix: Floats) -> tuple[float, Floats]:
    """The largest eigenvalue and its eigenvector, of unit length and with a positive sum."""
    basis = _krylov_basis(matrix) if len(matrix) > _WHOLE_UP_TO else None
    values, vectors = np.linalg.eigh(matrix if basis is None else basis @ matrix @ basis.T)
    vector = vectors[:, -1] if basis is None else vectors[:, -1] @ basis
    return float(values[-1]), vector if vector.sum() >= 0 else -vector


def principal_loadings(matrix: Floats, m: int) -> Floats:
    """Items × the m largest components, each as long as the root of its eigenvalue."""
    if m == 1:
        value, vector = first_component(matrix)
        return np.asarray(vector[:, None] * np.sqrt(value))
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors[:, -m:] * np.sqrt(values[-m:].clip(0)))


def _krylov_basis(matrix: Floats) -> Floats | None:
    """Orthonormal rows that span the first eigenvector, by the Lanczos method. None if it takes too many."""
    k = len(matrix)
    basis, images = np.empty((2, k // 4, k))
    vector = 1 + _in_every_direction(k)
    for i in range(len(basis)):
        for _ in range(2):  # twice is enough to undo rounding error
            vector = vector - basis[:i] @ vector @ basis[:i]
        if (length := np.linalg.norm(vector)) < _SETTLED:
            return basis[:i]
        basis[i] = vector / length
        vector = images[i] = matrix @ basis[i]
        if i % 8 == 7:
            values, vectors = np.linalg.eigh(basis[: i + 1] @ images[: i + 1].T)
            residual = vectors[:, -1] @ (images[: i + 1] - values[-1] * basis[: i + 1])
            if np.linalg.norm(residual) < _SETTLED * values[-1]:
                return basis[: i + 1]
    return None


def _in_every_direction(k: int) -> Floats:
    return np.sin(np.arange(1.0, k + 1) ** 2)


def largest_eigenvalues(
    times: Callable[[Floats], Floats], guess: Floats, count: int, first_check: int = 3
) -> Floats:
    """The largest eigenvalue of each of `count` symmetric matrices of trace 1, by the Lanczos method.

    `times` takes one vector per matrix, as columns, and multiplies each by its matrix. The matrices are
    resamples, so the sample's own eigenvector is a good `guess` and a few steps are enough. Unlike power
    iteration this stays quick when the two largest eigenvalues are close. Convergence is first tested
    after `first_check` steps.
    """
    k = len(guess)
    # A little of every direction, in case a resample's component is at right angles to the guess.
    start = guess + 0.01 / np.sqrt(k) * _in_every_direction(k)
    q = np.repeat((start / np.linalg.norm(start))[:, None], count, axis=1)
    previous, beta = np.zeros_like(q), np.zeros(count)
    diagonal: list[Floats] = []
    couplings: list[Floats] = []  # the tridiagonal matrix's squared off-diagonal, after a leading zero
    top, next_check = np.zeros(count), first_check
    while True:
        residual = times(q)
        previous *= beta
        residual -= previous
        diagonal.append(np.einsum("jb,jb->b", residual, q))
        couplings.append(beta * beta)
        if len(diagonal) >= min(next_check, k):
            if _update(top, np.array(diagonal), np.array(couplings)) or len(diagonal) == k:
                return top
            next_check += max(2, next_check // 2)
        residual -= np.multiply(diagonal[-1], q, out=previous)
        beta = np.sqrt(np.einsum("jb,jb->b", residual, residual))
        beta *= beta > 1e-10  # below that the subspace is exhausted, and the residual is rounding error
        residual *= (beta > 0) / np.maximum(beta, 1e-10)
        previous, q = q, residual


def _update(top: Floats, diagonal: Floats, couplings: Floats) -> bool:
    """Bring each matrix's largest root up to date, and say whether the last step moved none."""
    grown = np.flatnonzero(_has_root_above(diagonal, couplings, top * (1 + _TOLERANCE)))
    diagonal, couplings = diagonal.take(grown, axis=1), couplings.take(grown, axis=1)
    top[grown] = _largest_root(diagonal, couplings)
    return bool(_has_root_above(diagonal[:-1], couplings, top[grown] * (1 - _TOLERANCE)).all())


def _largest_root(diagonal: Floats, couplings: Floats) -> Floats:
    """Laguerre's method on the characteristic polynomial, which from above reaches the largest root."""
    off = np.sqrt(couplings)
    reach = diagonal + off
    reach[:-1] += off[1:]
    x: Floats = reach.max(axis=0) + 1e-12  # Gershgorin's bound
    m, unsettled = len(diagonal), np.arange(len(x))
    for _ in range(200):
        first, second = _inverse_distances(x[unsettled] - diagonal, couplings)
        step = m / (first + np.sqrt((m - 1) * np.maximum(m * second - first * first, 0)))
        x[unsettled] -= step - 1e-13  # stay above the root, where every pivot is positive
        far = np.flatnonzero(first / second - step > _ROOT_TOLERANCE)  # the root is within first/second
        if not len(far):
            break
        if len(far) < len(unsettled):
            unsettled, diagonal, couplings = unsettled[far], diagonal.take(far, 1), couplings.take(far, 1)
    return x


def _inverse_distances(shifted: Floats, couplings: Floats) -> tuple[Floats, Floats]:
    """Σ 1/(x − root) and Σ 1/(x − root)², which are the derivatives of the logarithms of x·I − T's pivots."""
    inverse = slope = carried = np.zeros(shifted.shape[1])
    first, second = np.zeros((2, shifted.shape[1]))
    for a, coupling in zip(shifted, couplings, strict=True):
        pull = coupling * inverse
        inverse = 1 / np.maximum(a - pull, 1e-14)
        pull *= inverse
        slope = inverse + pull * slope
        square = slope * slope
        bend = square + pull * carried
        carried = bend + square
        first += slope
        second += bend
    return first, second


def _has_root_above(diagonal: Floats, couplings: Floats, x: Floats) -> Bools:
    """Sturm's test: x·I − T has a pivot that is not positive when T has an eigenvalue from x up."""
    found = x < 1e-9  # a matrix of zeros
    pivot = np.ones(len(x))
    for a, coupling in zip(diagonal, couplings, strict=False):
        pivot = x - a - coupling / pivot
        found |= pivot <= 0
        pivot[found] = 1.0
    return found
