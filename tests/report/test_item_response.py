import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.formulas.table import evaluate
from benchmarks import r_values
from benchmarks.simulate import Bank, in_ring

X = r_values.mixed()


def test_rasch_figures_are_in_logits_as_tam_gives_them():
    tam, model = (
        json.loads(r_values.PATH.read_text(encoding="utf-8"))["rasch"],
        al.item_response(X, "rasch", False),
    )
    assert_allclose(model.items["difficulty"], tam["difficulty"], atol=1e-3)
    assert_allclose(model.students["warm"][:10], tam["warm"], atol=5e-3)
    assert model.variance == pytest.approx(tam["variance"], abs=2e-3)


def test_the_formula_the_report_and_python_agree():
    model, report = al.item_response(X), al.analyze(X, n_resamples=2, model="graded").to_dict()["model"]
    assert [row[2] for row in evaluate("ITEM_RESPONSE", [X])[1:]] == model.items["slope"].tolist()
    assert [item["infit"] for item in report["items"]] == model.items["infit"].tolist()
    assert [row[0] for row in evaluate("ITEM_RESPONSE", [X, None, "Students"])] == model.students[
        "ability"
    ].tolist()
    plain = dict(evaluate("ITEM_RESPONSE", [X, "Rasch", "test", "plain"]))
    assert plain["Log-likelihood"] == al.item_response(X, "rasch", pooled=False).log_likelihood


@pytest.mark.parametrize("model", ["graded", "rasch"])
@pytest.mark.parametrize("pooled", [True, False])
def test_a_difficulty_varies_between_classes_as_its_error_says(model, pooled):
    bank, rng = Bank.of("rating", 6), np.random.default_rng(0)
    fits = [al.item_response(bank.scores(300, rng), model, pooled).items for _ in range(60)]
    spread = np.std([items["difficulty"] for items in fits], axis=0)
    assert np.mean([items["difficulty_se"] / spread for items in fits]) == pytest.approx(1, abs=0.15)


def test_a_constant_item_keeps_its_row_and_an_empty_row_is_no_student():
    model = al.item_response(np.vstack([np.c_[X, np.full(400, 3)], np.full(13, np.nan)]))
    assert (len(model.students), model.items["slope"].isna().tolist()) == (400, [False] * 12 + [True])


def test_what_cannot_be_fitted_says_why():
    for arguments, reason in [
        ((X, "3PL"), '"graded" or "rasch"'),
        ((np.ones((5, 3)),), "two items whose scores vary"),
        ((in_ring(np.nan_to_num(X), 4)[::2],), "no students link"),
    ]:
        with pytest.raises(al.AlphasheetError, match=reason):
            al.item_response(*arguments)


def test_the_page_draws_the_flagged_items_curve_first():
    x = X.copy()
    x[:, 4] = 1 - x[:, 4]
    charts = [chart for section in al.analyze(x, n_resamples=2).sections for chart in section.page_charts()]
    curves = [chart for chart in charts if chart.key.startswith("model_curve")]
    assert {"model_map", "model_error"} <= {chart.key for chart in charts}
    assert (len(curves), curves[0].title) == (12, "Item 5")
    line, points = curves[0].series
    assert_allclose(points.y, np.interp(points.x, line.x, line.y), atol=0.15)


@pytest.mark.parametrize("name", ["lsat6", "ability", "msq_pleasant_two_forms", "models/booklets_180"])
def test_public_data_gives_mirts_figures(shared, name):
    folder = shared / "reference"
    r = json.loads((folder / "models" / f"{name.rpartition('/')[2]}.json").read_text(encoding="utf-8"))
    data = pd.read_csv(folder / f"{name}.csv").to_numpy(float)
    model, mirt = al.item_response(data, pooled=False), r["graded"]
    assert model.log_likelihood == pytest.approx(mirt["log_likelihood"], abs=0.01)
    assert model.reliability == pytest.approx(mirt["reliability"], abs=1e-4)
    assert_allclose(model.items["slope"], mirt["slope"], atol=2e-3)
    assert_allclose(model.students["ability"][:20], mirt["first_abilities"], atol=1e-3)
    if tam := r.get("rasch"):
        model = al.item_response(data, "rasch", pooled=False)
        assert model.separation_reliability == pytest.approx(tam["separation_reliability"], abs=2e-3)
        assert_allclose(model.items[["infit", "outfit"]].T, [tam["infit"], tam["outfit"]], atol=5e-3)


def test_an_item_on_which_nobody_chose_the_lowest_answer_has_no_first_step():
    x = Bank.of("rating", 5).scores(300, np.random.default_rng(0))
    whole = al.item_response(x).items.iloc[1]
    x[:, 1] = x[:, 1].clip(2)
    item = al.item_response(x).items.iloc[1]
    assert np.isnan(item["step_1"])
    np.testing.assert_allclose(
        item[["step_2", "step_3", "step_4"]], whole[["step_2", "step_3", "step_4"]], atol=0.1
    )
