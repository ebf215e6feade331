from dataclasses import replace

import numpy as np
import pytest

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.scores import Change, Responses
from alphasheet.report import together
from alphasheet.report.analysis import Analysis
from alphasheet.report.render import html
from alphasheet.workbook.report_book import report_sheets
from benchmarks.simulate import Bank
from tests.report.invented import in_classes, pupils, report_of, scores_of

VALUES = Bank.of("right/wrong", 12).scores(40, np.random.default_rng(0))
SCORES = scores_of(VALUES, cases=["Dántë Quillfeather", *pupils(39)])
LONG = "A long label about those who sat on another day with Quillfeather"
FIELDS = {
    "sheet": {"sheet": "dante resit", "read": "Read 'dante resit'!B2:M41."},
    "title": {"title": "Algebra test, without Quillfeather"},
    "file": {"file": "QuillfeatherResit.xlsx"},
    "group": {"background": in_classes(20, 20, names=("9A", "With Dante"))},
    "long group": {"background": in_classes(20, 20, names=("9A", LONG))},
    "item": {"items": (LONG, *SCORES.items[1:])},
    "item of a paper": {"items": tuple(f"Dante (resit) {j}a" for j in range(12))},
    "answer": {"responses": Responses(("Dante", "Nobody"), 1 - VALUES.astype(int), np.zeros(12, int))},
    "topic": {"scales": {"Dante's": SCORES.items[:6], "Shape": SCORES.items[6:]}},
    "reason": {"changes": (Change("Q13", "voided", reason="Dante appealed"),)},
    "note": {"findings": (Finding("left-out", "Left out: Dante's cousin Zed."),)},
    "fault": {
        "findings": (
            Finding(
                "version",
                "Dántë Quillfeather may have ticked the wrong version.",
                Severity.FAULT,
                remedies=(Remedy("To leave them out", "exclude", ("Dántë Quillfeather",)),),
            ),
        )
    },
}


@pytest.mark.parametrize("case", FIELDS)
def test_no_part_of_a_name_reaches_what_is_shared(case):
    report = report_of(replace(SCORES, **FIELDS[case]), grades="U=0,C=6")
    documents, summary = [report.document], report_sheets([report])[0]
    others = [slip for slip in html.slips(documents).split("<article")[1:] if "<h1>Dántë" not in slip]
    shared = html.page(documents, "command") + html.board(documents) + repr((summary.rows, summary.charts))
    for part in ("dante", "dántë", "feather", "zed."):
        assert part not in (shared + "".join(others)).lower()
    assert len(others) == 39
    assert "Invented" not in shared


def test_other_labels_and_our_own_words_stay():
    scores = replace(
        SCORES,
        cases=["Mark Low", "May Key", *pupils(38)],
        title="Forces and motion: end of unit test",
        file="forces.csv",
        changes=(Change("Q13", "voided", reason="Two answers may hold"),),
    )
    page = html.page([report_of(scores).document], "command")
    for text in ("<h1>Forces and motion: end of unit test", "forces.csv", "answers may hold", ">Low</th>"):
        assert text in page


def test_a_table_of_under_five_has_no_figures_on_what_is_shared():
    report = report_of(scores_of(VALUES[:4]), pass_mark="6", grades="U=0,C=6")
    assert f"{VALUES[:4].sum(axis=1).mean():.1f}" in report.to_html(students=True)
    page, summary = report.to_html(), report_sheets([report])[0]
    assert ("<table" in page, "<svg" in page, bool(summary.charts)) == (False, False, False)
    assert not any(word in repr(summary.rows) + page for word in ("Median", "middle grade", ") pass"))
    assert all("would give their scores away" in each for each in (page, repr(summary.rows)))
    assert "Mean mark" in html.board([report.document])


@pytest.mark.parametrize(("sizes", "pooled"), [((20, 16, 4), 36), ((16, 16, 4, 4), 40)])
def test_a_pool_less_its_large_sheets_gives_no_few_students_away(sizes, pooled):
    parts = np.split(np.arange(40), np.cumsum(sizes)[:-1])
    tables = (scores_of(VALUES[rows], cases=[SCORES.cases[i] for i in rows]) for rows in parts)
    members = [together.Member(Analysis(table), f"9{at}") for at, table in enumerate(tables)]
    (pool,) = together.pools(members, "sheet", asked=True, by_name=True)
    assert len(pool.analysis.rows) == pooled
