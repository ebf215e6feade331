from dataclasses import replace

import numpy as np

from alphasheet.core.bootstrap import Resampling
from alphasheet.reading.scores import Background
from alphasheet.report import together
from alphasheet.report.analysis import Analysis, Request
from benchmarks.jobs import Mock
from tests.report.invented import pupils
from tests.tables import said


def sittings():
    """The second paper is far easier, and the first student has risen."""
    rng = np.random.default_rng(0)
    abilities = np.r_[-1.5, rng.standard_normal(53)]
    first, second = Mock.of(60, 4, 4, rng), Mock.of(60, 4, 4, rng)
    second = replace(second, difficulties=second.difficulties - 1).sat(np.r_[1, abilities[1:]], rng)
    return replace(first.sat(abilities, rng), cases=pupils(54)), replace(second, cases=pupils(54))


def reports(*tables):
    analyses = (Analysis(each, Request(Resampling(20))) for each in tables)
    members = list(map(together.Member, analyses, ("Autumn", "Spring")))
    return together.reports([*members, *together.pools(members, "file", asked=True)], asked=True)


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
    assert "not compared" in said(found, "not-pooled")
