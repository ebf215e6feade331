"""Files of known trouble and files that others published, where those are at hand."""

import argparse
import json

import numpy as np
import pandas as pd
import pytest

from alphasheet import pipeline
from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores


def figures(values):
    values = values[:, np.nanstd(values, axis=0) > 0]
    k = values.shape[1]
    r = np.nanmean(pd.DataFrame(values).corr().to_numpy()[np.triu_indices(k, 1)])
    return np.count_nonzero(~np.isnan(values).all(axis=1)), k, k * r / (1 + (k - 1) * r)


@pytest.mark.parametrize(
    "folder", ["cases", "cases/0.2.0/reading", "real", "released/0.1.0", "released/0.2.0"]
)
def test_each_file_is_read_right_or_its_proposal_is(shared, folder, monkeypatch):
    monkeypatch.chdir(shared / folder)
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
        if name.startswith("verdict_in_cell"):  # its words have no proposal
            options = options.but(
                sheet="Answers", words={f"{a} ({v})": int(v == "C") for a in "ABCD" for v in "CW"}
            )
        try:
            (_, scores), *others = read_scores(sheets, options)
            assert not others or "no_table_of" in entry, name
        except QuestionError as error:
            assert error.has_proposal and not folder.startswith("released"), name
            ((_, scores),) = read_scores(sheets, options.but(yes=True))
        values = scores.as_marked().values if folder in ("cases", "released/0.2.0") else scores.values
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


def test_passes_go_by_the_points_earned(shared):
    folder = shared / "cases" / "0.2.0" / "marks"
    for name, right in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        source = pipeline.load((folder / name).read_bytes())
        (report,) = pipeline.analyse(source, Options(pass_mark=right["pass_mark"], yes=True)).reports
        assert (report.n_cases, report.pass_mark.passed) == (right["n_cases"], right["passed"]), name
        assert report.marks.mean == pytest.approx(right["mean"], abs=1e-4), name
