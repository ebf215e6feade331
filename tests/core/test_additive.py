import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from alphasheet.core.additive import fit_additive
from alphasheet.errors import UndefinedError
from benchmarks import r_values
from tests.tables import A, B, C, table


def test_the_additive_model_is_lme4s():
    lme4 = json.loads(r_values.PATH.read_text(encoding="utf-8"))["additive"]
    fit = fit_additive(r_values.thin_marks())
    assert fit.mean == pytest.approx(lme4["mean"], abs=1e-4)
    assert_allclose(
        [fit.student_variance, fit.item_variance, fit.error_variance], lme4["variances"], rtol=1e-3
    )
    assert_allclose(fit.item_effects, lme4["item_effects"], atol=1e-3)


def test_markers_who_agree_have_no_variance_of_their_own():
    marks = table(A, B, C)
    fit = fit_additive(marks)
    assert fit.item_variance == pytest.approx(0, abs=1e-5)
    assert fit.error_variance == pytest.approx(marks.var(axis=1, ddof=1).mean(), abs=1e-4)


def test_one_score_each_is_refused():
    with pytest.raises(UndefinedError, match="told apart"):
        fit_additive(np.where(np.eye(4), np.arange(4.0), np.nan))
