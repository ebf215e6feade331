import itertools

import numpy as np
import pytest

from alphasheet.core.links import has_cut_under


@pytest.mark.parametrize("seed", range(40))
def test_the_lightest_cut_is_that_found_by_trying_every_one(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 10)
    weights = np.triu(rng.integers(0, 6, (n, n)) * (rng.random((n, n)) < 0.4), 1) + np.eye(n, k=1, dtype=int)
    order = rng.permutation(n)
    weights = (weights + weights.T)[np.ix_(order, order)]
    sides = (np.array(side) for side in itertools.product((True, False), repeat=n) if len(set(side)) == 2)
    lightest = min(weights[side][:, ~side].sum() for side in sides)
    assert (has_cut_under(weights, lightest), has_cut_under(weights, lightest + 1)) == (False, True)
