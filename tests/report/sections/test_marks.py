import numpy as np
import pytest

import alphasheet as al
from alphasheet.report.sections.marks import histogram


@pytest.mark.parametrize("seed", range(20))
def test_the_histogram_holds_every_mark_in_even_bars_that_part_at_the_cut(seed):
    rng = np.random.default_rng(seed)
    marks = rng.normal(rng.uniform(-5, 60), 10 ** rng.uniform(-0.5, 2), rng.integers(3, 400)).round(seed % 2)
    cut = float(np.median(marks).round())
    middles, counts = histogram(marks, cut)
    assert counts.sum() == len(marks)
    assert len(counts) <= 40
    assert np.diff(middles, 2) == pytest.approx(0, abs=1e-9)
    assert counts[middles < cut].sum() == (marks < cut).sum()


def test_a_student_who_sat_part_of_the_test_is_scaled_to_the_usual_marks():
    rows = [[2, 2, 2, 1], [1, 0, 1, 0], [2, 1, 2, 2], [0, 0, 0, 1], [2, 1, "EX", "EX"]]
    marks = al.analyze(rows).marks
    assert (marks.mean, marks.median, marks.out_of) == pytest.approx(((7 + 2 + 7 + 1 + 6) / 5, 6, 8))
