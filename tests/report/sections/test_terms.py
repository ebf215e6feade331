from dataclasses import replace

import numpy as np
import pytest

from alphasheet.core.bootstrap import Resampling
from alphasheet.reading.scores import Background
from alphasheet.report import together
from alphasheet.report.analysis import Analysis, Request
from benchmarks.jobs import Mock
from benchmarks.simulate import Bank
from tests.report.invented import pupils, scores_of
from tests.tables import said


def sittings():
    """The second paper is far easier, and the first student has risen."""
    rng = np.random.default_rng(0)
    abilities = np.r_[-1.5, rng.standard_normal(53)]
    first, second = Mock.of(60, 4, 4, rng), Mock.of(60, 4, 4, rng)
    second = replace(second, difficulties=second.difficulties - 1).sat(np.r_[1, abilities[1:]], rng)
    return replace(first.sat(abilities, rng), cases=pupils(54)), replace(second, cases=pupils(54))


def reports(*tables, by_name=False, grades=None):
    analyses = (Analysis(each, Request(Resampling(20), grades=grades)) for each in tables)
    members = list(map(together.Member, analyses, ("Autumn", "Spring")))
    return together.reports([*members, *together.pools(members, "file", True, by_name)], asked=True)


def test_different_papers_show_no_growth_but_who_moved():
    _, later = reports(*sittings())
    assert "cannot show growth" in said(later, "terms")
    assert ([each.name for each in later.terms.up], later.terms.down) == (pupils(1), ())
    assert len(later.document.tables["term_topics"]) == 4
    assert "Invented" not in later.to_text()


def test_students_are_followed_by_id_when_their_names_differ_and_in_any_order():
    earlier, later = sittings()
    ids = [f"{230100 + i}" for i in range(54)]
    earlier = replace(earlier, background=(Background("ID", "id", ids),))
    later = replace(
        later,
        values=later.values[::-1],
        cases=[f"Other {name}z" for name in pupils(54)[::-1]],
        background=(Background("id", "id", ids[::-1]),),
    )
    assert [each.name for each in reports(earlier, later)[1].terms.up] == ["Other Invented Aaxz"]


def test_two_classes_that_each_have_a_student_1_are_not_followed():
    earlier, later = (replace(each, cases=[f"Student {i}" for i in range(54)]) for each in sittings())
    _, found = reports(earlier, replace(later, values=later.values[::-1]))
    assert found.terms is None
    assert "not put on one scale" in said(found, "not-pooled")


def test_everyone_is_listed_with_both_marks_and_grades():
    earlier, later = sittings()
    _, found = reports(earlier, later, grades="U=0%,P=50%")
    columns = {each.key: each.cells() for each in found.document.tables["movers"].columns}
    assert (columns["name"], columns["moved"]) == (pupils(54), ["Up", *[""] * 53])
    for when, scores in (("before", earlier), ("after", later)):
        marks = scores.values.sum(axis=1)
        assert columns[when] == marks.tolist()
        assert columns[f"grade_{when}"] == np.where(marks >= scores.maxima.sum() / 2, "P", "U").tolist()
    assert "under Then and now" in said(found, "terms")


@pytest.mark.parametrize(
    ("order", "most", "reason"), [(1, 1, ""), (1, 2, "the maximum differs in 1."), (-1, 1, "easy in one")]
)
def test_pooling_by_name_is_offered_only_if_nothing_contradicts_it_and_warned_of_if_asked(
    order, most, reason
):
    bank = Bank("right/wrong", np.full(20, 0.6), np.linspace(-1, 1, 20))
    first, second = (bank.scores(60, np.random.default_rng(seed)) for seed in (0, 1))
    tables = (
        scores_of(first, maxima=np.ones(20)),
        scores_of(second[:, ::order][:, :18], maxima=np.r_[most, np.ones(17)]),
    )
    for report in reports(*tables):
        (note,) = (each for each in report.document.notes if each.code == "not-pooled")
        assert (reason in note.text, bool(note.remedies)) == (True, not reason)
    top = reports(*tables, by_name=True)[-1].document.summary[0]
    assert (top.code == "not-same-questions", reason in top.text) == (bool(reason), True)
