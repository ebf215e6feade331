import numpy as np
import pytest
from numpy.testing import assert_allclose

from alphasheet.core.dropping import reliability_if_dropped
from benchmarks.simulate import Bank


def alpha(values):
    k = values.shape[1]
    return k / (k - 1) * (1 - values.var(axis=0).sum() / values.sum(axis=1).var())


@pytest.mark.parametrize("questions", [range(8), [0, 0, 0, 1, 2, 2, 3, 4]])
def test_alpha_is_that_of_the_questions_without_the_item(questions):
    values, questions = Bank.of("rating", 8).scores(50, np.random.default_rng(0)), np.array(questions)

    def of(kept):
        return alpha(values[:, kept] @ (questions[kept, None] == np.unique(questions[kept])))

    found = reliability_if_dropped(np.cov(values.T), questions, of(np.arange(8)), is_omega=False)
    assert_allclose(found, [of(np.delete(np.arange(8), j)) for j in range(8)])


@pytest.mark.parametrize("largest", [1.5, 9])
def test_omega_is_that_of_the_other_loadings(largest):
    loadings, errors = np.array([0.4, 0.7, 1, 0.5, largest]), np.array([1, 0.5, 2, 1, 3])
    true, rest = loadings.sum() ** 2, (loadings.sum() - loadings) ** 2
    covariances = np.outer(loadings, loadings) + np.diag(errors)
    found = reliability_if_dropped(covariances, np.arange(5), true / (true + errors.sum()), is_omega=True)
    assert_allclose(found, rest / (rest + errors.sum() - errors))
