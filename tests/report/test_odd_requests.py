"""Topics, grades, absences and rescoring together, on tables of any shape."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.reading.scores import Background, Change
from alphasheet.report.render import html
from alphasheet.workbook.report_book import report_sheets
from tests.report.invented import report_of, scores_of


def odd(seed):
    rng = np.random.default_rng(seed)
    n, k, top = rng.choice([3, 6, 14, 40]), rng.choice([3, 5, 12]), rng.choice([1, 4])
    values = rng.binomial(top, rng.beta(*rng.choice([0.3, 2], 2), (n, 1)), (n, k)) - rng.choice([0, 0, 0.25])
    values[rng.random((n, k)) < rng.choice([0, 0, 0.4])] = np.nan
    values[:, 0] = rng.choice([values[:, 0], np.zeros(n), np.full(n, np.nan)])
    whole = scores_of(
        values,
        maxima=rng.choice([None, top]) and np.full(k, float(top)),
        absent=rng.random(n) < rng.choice([0, 0.2, 1], p=[0.5, 0.4, 0.1]),
        standards=np.full(k, top / 2),
        background=(Background("Class", "group", rng.choice(["9A", "9B", ""], n).tolist()),),
        kind=rng.choice(["test", "markers", "questionnaire"], p=[0.8, 0.1, 0.1]).item(),
    )
    scores = replace(whole.take_items(range(k - 1)), before=whole, changes=(Change(f"Q{k}", "voided"),))
    request = {
        "pass_mark": rng.choice(["1", "50%", "standards"]).item(),
        "grades": rng.choice(["U=0,P=1,D=2", "P=40%,D=70%"]).item(),
        "decide_by": rng.choice(["points", "fair"]).item(),
    }
    return replace(scores, scales={"Shape": scores.items[:1], "Number": scores.items[1:]}), request


@pytest.mark.parametrize("seed", range(40))
def test_there_is_a_message_or_a_report_whose_counts_add_up(seed):
    scores, request = odd(seed)
    try:
        report = report_of(scores, **request)
    except AlphasheetError:
        return
    json.dumps(report.to_dict(), allow_nan=False)
    report_sheets([report])
    shown = report.to_text(students=True) + html.slips([report.document])
    shown += "".join(repr(list(each.rows())) for section in report.sections for each in section.board())
    assert not re.search(r"\b(nan|inf)\b", shown)
    with_a_result = np.count_nonzero(~scores.absent & ~np.isnan(scores.values).all(axis=1))
    assert report.pass_mark.passed + report.pass_mark.failed == with_a_result
    assert sum(grade.n for grade in report.grades) == with_a_result
