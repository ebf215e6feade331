import numpy as np

from alphasheet.cli import main
from benchmarks.simulate import Bank
from tests.report.invented import report_of, scores_of

VALUES = Bank.of("right/wrong", 12).scores(80, np.random.default_rng(0))


def test_the_short_report_has_both_papers_figures_with_their_intervals(capsys):
    main(["report", "--example"])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    (ratio,) = (line[2:5] for line in lines if line[:2] == ["Eigen", "ratio"])
    assert float(ratio[1]) < float(ratio[0]) == 0.73 < float(ratio[2])  # Marinoiu (2005)
    assert ["Sparse", "alpha", "0.66"] in [line[:3] for line in lines]


def test_a_row_says_why_it_differs_from_its_formula():
    skipped = (VALUES == 0) & (np.arange(12) == 11)
    assert "Unlike" not in report_of(scores_of(VALUES)).to_text(full=False)
    report = report_of(scores_of(np.where(skipped, np.nan, VALUES), skipped=skipped))
    assert "Unlike SPARSE_ALPHA, it counts blanks as 0" in " ".join(report.to_text(full=False).split())


def test_figures_that_repeat_the_headline_are_left_to_json():
    report = report_of(scores_of(VALUES, read="Read B2:M81."))
    text = report.to_text()
    assert text.splitlines()[2] == report.to_dict()["read"] == "Read B2:M81."
    assert (text.count("\nSparse alpha"), text.count("\nCronbach's alpha  "), text.count("as taken")) == (
        1,
        0,
        0,
    )
    assert report.to_dict()["cronbach_alpha"] == report.reliability.estimate
