"""The report: unrounded figures, NaN where one is undefined, and what they mean in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.coefficients import COEFFICIENTS
from alphasheet.core.interval import Interval
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Interface
from alphasheet.reading.layout import fields as _fields  # noqa: F401 (it gives the terms that word a remedy)
from alphasheet.reading.ranges import has_the_rows_of
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.agreement import AgreementFigures
from alphasheet.report.figures.changes import Changes
from alphasheet.report.figures.comparison import Comparison
from alphasheet.report.figures.decisions import Grade, PassMark
from alphasheet.report.figures.design import Design
from alphasheet.report.figures.inflation import Careless, Speeded
from alphasheet.report.figures.item_response import ModelFigures
from alphasheet.report.figures.items import Drop, Item
from alphasheet.report.figures.keys import Option
from alphasheet.report.figures.markers import Marking
from alphasheet.report.figures.marks import Luck, Marks
from alphasheet.report.figures.measured import bonus
from alphasheet.report.figures.retest import Retest
from alphasheet.report.figures.scales import ScaleFigures
from alphasheet.report.figures.students import Students
from alphasheet.report.figures.terms import Terms
from alphasheet.report.figures.topic_scores import Topic
from alphasheet.report.parts import Document, Private, Section
from alphasheet.report.render import text
from alphasheet.report.render.json import plain
from alphasheet.wording import counted, place_name

if TYPE_CHECKING:
    import pandas as pd

_NOT_FIGURES = ("person", "sections", "other_figures", "groups", "private", "analysis", "frame")


@once
def _item_count_text(analysis: Analysis) -> str:
    """An item that does not vary, or is a bonus, counts in the marks though not in the reliability."""
    n = int(analysis.sat.any(axis=0).sum())
    if n_unused := n - int(np.count_nonzero(~bonus(analysis)[analysis.used])):
        take = "takes" if n_unused == 1 else "take"
        return f"{counted(n, 'item')} ({n_unused:,} {take} no part in the reliability)"
    return counted(n, "item")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report:
    """Everything about one table of scores. Each coefficient is an attribute too, such as `omega`.

    Where the items fall into groups that no students link, the table's own coefficients are undefined and
    `groups` holds a report on each.
    """

    sheet: str | None
    title: str | None
    file: str = ""
    read: str = ""  # what was read, in one line
    n_cases: int
    n_items: int
    mean_answered: float
    person: str
    sections: tuple[Section, ...]
    groups: tuple["Report", ...]
    private: Private
    analysis: Analysis  # that the figures are from
    frame: "pd.DataFrame | None" = None  # that was given to `analyze`

    method: str = ""  # of the reliability
    verdict: str = ""  # its grade in a word, where it can be trusted and the items measure one thing
    reliability: Interval = field(default_factory=Interval)
    reliability_as_taken: float = math.nan  # the same as its estimate
    sem: float = math.nan  # the standard error of measurement of a student's score
    mean_total: float = math.nan

    mean_correlation: float = math.nan
    omega_hierarchical: float = math.nan
    careless: Careless | None = None  # those who gave one answer throughout
    speeded: Speeded | None = None
    retest: Retest | None = None  # the same people in several waves

    items: tuple[Item, ...] = ()
    against: tuple[str, ...] = ()  # the items that run against the rest
    alpha_if_reversed: float = math.nan
    drops: tuple[Drop, ...] = ()
    options: tuple[Option, ...] = ()

    items_needed: Mapping[float, int] = field(default_factory=dict)  # by target reliability

    design: Design | None = None  # this and the next two are None for codes that have no order
    correlations: Floats | None = None  # between all `items`; NaN on the diagonal and where there is none
    pair_counts: Ints | None = None  # the students behind each of them

    scree: tuple[float, ...] = ()  # each component's share of the variance
    dimensions: tuple[tuple[str, ...], ...] = ()  # the items that go together, by the answers alone
    scales: tuple[ScaleFigures, ...] = ()  # or a test's topics
    scale_correlations: Floats | None = None
    htmt: Floats | None = None  # between the scales that are no totals
    apa: str | None = None  # the sentence for a paper

    students: Students
    marks: Marks | None = None
    model: ModelFigures | None = None  # the item response model, when one is asked for

    comparison: Comparison | None = None
    version_comparison: Comparison | None = None  # where `comparison` is by something else
    pooled_from: tuple[str, ...] = ()  # the sheets or files, if this is their pooled report
    luck: Luck | None = None
    topics: tuple[Topic, ...] = ()
    changes: Changes | None = None  # what rescoring did
    terms: Terms | None = None  # against an earlier sitting of the same students
    pass_mark: PassMark | None = None
    grades: tuple[Grade, ...] = ()  # from the lowest
    grade_consistency: float = math.nan  # the share whom a second sitting would give the same grade
    markers: Marking | None = None
    agreement: AgreementFigures | None = None

    # The coefficients, and any field of a section that is not declared above. Each is an attribute too.
    other_figures: Mapping[str, Any] = field(default_factory=dict)

    def __getattr__(self, name: str) -> Any:
        if name in (figures := vars(self).get("other_figures", {})):
            return figures[name]
        if name in COEFFICIENTS:
            return Interval() if COEFFICIENTS[name].resampled else math.nan
        raise AttributeError(f"A report has no {name}.")

    @property
    def document(self) -> Document:
        rows = counted(self.n_cases, self.person)
        if self.retest:
            rows = f"{counted(self.retest.n_people, self.person)} in {counted(self.n_cases, 'row')}"
        if self.markers:
            columns = counted(len(self.markers.markers), "marker")
        elif self.agreement:
            columns = counted(self.agreement.n_raters, "marker")
        else:
            columns = _item_count_text(self.analysis)
        return Document(
            place_name(self.sheet, self.title),
            f"{rows}, {columns}",
            self.person,
            self.sections,
            tuple(group.document for group in self.groups),
            file=self.file,
            read=self.read,
            is_pool=bool(self.pooled_from),
            private=self.private,
        )

    @property
    def findings(self) -> list[Finding]:
        return self.document.findings

    @property
    def summary(self) -> tuple[str, ...]:
        """What to correct, how reliable the test is, how sure that is, and what to do next."""
        return tuple(finding.worded("python") for finding in self.document.summary)

    @property
    def notes(self) -> tuple[str, ...]:
        """The lesser findings, why any figure is blank, and what was read."""
        return tuple(finding.worded("python") for finding in self.document.notes)

    def with_findings(self, *findings: Finding) -> "Report":
        private = replace(self.private, quoting=(*self.private.quoting, *findings))
        return replace(self, sections=(*self.sections, Section(findings=findings)), private=private)

    def with_scale_scores(self, data: "pd.DataFrame") -> "pd.DataFrame":
        """A copy of `data`, which has the rows that were analysed, with a column of scores for each scale."""
        places = self.analysis.scores.places
        if places is None or self.frame is None or not has_the_rows_of(data, self.frame):
            raise AlphasheetError(
                "The report is not of these rows and columns. Give `analyze` this DataFrame as it is now, "
                "with a row for each person."
            )
        if taken := [scale.name for scale in self.scales if scale.name in data]:
            raise AlphasheetError(f"The DataFrame has a column {taken[0]} already. Rename it first.")
        columns = np.full((len(self.scales), len(data)), np.nan)
        for column, scale in zip(columns, self.scales, strict=True):
            column[np.asarray(places)[self.students.rows]] = scale.scores
        return data.assign(**{scale.name: column for scale, column in zip(self.scales, columns, strict=True)})

    def to_dict(self, interface: Interface = "python") -> dict[str, Any]:
        """Plain values for strict JSON, with None where a figure is undefined."""
        names = [each.name for each in fields(self) if each.name not in _NOT_FIGURES]
        figures = {
            name: plain(getattr(self, name))
            for name in (*names, *COEFFICIENTS, *self.other_figures, "findings")
        }
        figures["reliability"]["method"] = figures.pop("method")
        document = self.document
        return figures | {
            "groups": [group.to_dict(interface) for group in self.groups],
            "summary": [finding.worded(interface) for finding in document.summary],
            "notes": [finding.worded(interface) for finding in document.notes],
        }

    def to_text(self, full: bool = True, students: bool = False) -> str:
        return text.render(self.document, "python", full=full, students=students)

    def to_html(self, students: bool = False) -> str:
        """A whole page, which needs no network, and holds no student unless they are asked for."""
        from alphasheet.report.render import html

        return html.page([self.document], "python", students)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from alphasheet.report.render import html

        return html.fragment(self.document)
