"""Files of known trouble and files that others published, where those are at hand."""

import argparse
import json

import numpy as np
import pandas as pd
import pytest

from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.questions import read_scores


def figures(values):
    values = values[:, np.nanstd(values, axis=0) > 0]
    k = values.shape[1]
    r = np.nanmean(pd.DataFrame(values).corr().to_numpy()[np.triu_indices(k, 1)])
    return np.count_nonzero(~np.isnan(values).all(axis=1)), k, k * r / (1 + (k - 1) * r)


@pytest.mark.parametrize("folder", ["cases", "real", "released/0.1.0"])
def test_each_file_is_read_right_or_its_proposal_is(shared, folder):
    add_options(parser := argparse.ArgumentParser())
    for name, entry in json.loads((shared / folder / "expected.json").read_text(encoding="utf-8")).items():
        options = read_options(parser.parse_args(entry.get("args", [])), batch=False)
        sheets, (right, *_) = read_sheets(shared / folder / name), entry.get("tables", [entry])
        if entry.get("tables") == "ask":
            try:
                assert len(read_scores(sheets, options)[0][1].scales) > 1, name
            except AlphasheetError as error:
                assert error.finding.remedies, name
            continue
        try:
            ((_, scores),) = read_scores(sheets, options)
        except QuestionError as error:
            assert error.has_proposal and not folder.startswith("released"), name
            ((_, scores),) = read_scores(sheets, options.but(yes=True))
        values = scores.as_marked().values if folder == "cases" else scores.values
        n, k, alpha = figures(values)
        assert right["n_items"] in (k, len(scores.items)), name  # with or without those that do not vary
        assert (n, alpha) == pytest.approx((right["n_cases"], right["sparse_alpha"]), abs=1e-5), name
        if "mean_total" in right:
            assert np.nansum(values, axis=1).mean() == pytest.approx(right["mean_total"]), name


@pytest.mark.parametrize(
    ("name", "shape", "kind"),
    [
        ("cases/jobs/bank_canvas.csv", (250, 120), "test"),
        ("cases/jobs/bank_moodle_responses.csv", (250, 120), "test"),
        ("cases/jobs/essays_two_markers.csv", (300, 12), "markers"),
        ("cases/jobs/essays_two_markers_long.csv", (100, 20), "markers"),
        ("cases/jobs/year9_one_key.xlsx", (138, 33), "test"),
        ("reference/models/bfi.csv", (2800, 25), "questionnaire"),
        ("reference/models/fims.csv", (6371, 14), "test"),
        ("reference/models/sat12.csv", (600, 32), "test"),
    ],
)
def test_a_whole_job_is_read_with_no_options(shared, name, shape, kind):
    ((_, scores),) = read_scores(read_sheets(shared / name))
    assert (scores.values.shape, scores.kind) == (shape, kind)
