"""The reports on several tables, with those of one test pooled, and versions that have no map compared."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from alphasheet.findings import Finding, Remedy
from alphasheet.report import build, pooling
from alphasheet.report.analysis import NO_GROUPS, Analysis
from alphasheet.report.figures.grouping import is_small
from alphasheet.report.model import Report
from alphasheet.report.parts import Section
from alphasheet.report.phrases import SAME_QUESTIONS
from alphasheet.report.sections import groups, pass_mark, terms
from alphasheet.wording import listed

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Member:
    """One table's analysis, and what tells it from the others."""

    analysis: Analysis
    label: str  # of its table: the sheet or the file
    part: str = ""  # which of that table's versions or subscales it is; only like parts are pooled
    is_version: bool = False
    may_pool: bool = True
    members: tuple["Member", ...] = ()  # of a pool

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(each.label for each in self.members)


def _grouped_by(key: Callable[[Member], T], members: Iterable[Member]) -> Iterable[list[Member]]:
    found = defaultdict(list)
    for member in members:
        found[key(member)].append(member)
    return found.values()


def _agreed(choices: Iterable[str | None]) -> str | None:
    """The one that all who made a choice made; None if they differ."""
    given = set(choices) - {None}
    return given.pop() if len(given) == 1 else None


def _pool(members: Sequence[Member], source: str, title: str, asked: bool, by_name: bool) -> Member:
    analyses, labels = [each.analysis for each in members], tuple(each.label for each in members)
    first, part = analyses[0], members[0].part
    tables = [each.scores for each in analyses]
    scores = pooling.pooled(tables, labels, source.capitalize())
    findings = scores.findings
    if by_name:
        findings = (*pooling.same_questions_warning(tables, labels), *findings)
    if not asked:
        apart = Remedy("If they are different tests", "by", (NO_GROUPS,))
        text = f"The {source}s were pooled, since their items are scored and behave alike."
        findings = (Finding("pooled", text, remedies=(apart,)), *findings)
    scores = replace(scores, title=", ".join(filter(None, (title, part))), findings=findings)
    # A pass mark or a boundary means one thing only on one set of items.
    alike = all(len(each.scores.items) == len(scores.items) for each in analyses)
    mark = _agreed(each.request.pass_mark for each in analyses) if alike else None
    grades = _agreed(each.request.grades for each in analyses) if alike else None
    by = next(filter(None, (each.request.by for each in analyses)), None)
    pool = Analysis(scores, replace(first.request, by=by, pass_mark=mark, grades=grades))
    return Member(pool, title, part, members[0].is_version, members=tuple(members))


def pools(members: Sequence[Member], source: str, asked: bool, by_name: bool = False) -> Iterator[Member]:
    """`source` is "sheet" or "file". With `by_name`, the user says that a name means one question in all."""
    asked = asked or by_name
    for alike in _grouped_by(lambda each: each.part, (each for each in members if each.may_pool)):
        tables = [each.analysis.scores for each in alike]
        found = pooling.sharing_items(tables, by_name) if asked else pooling.classes_of_one_test(tables)
        for pool in found:
            if len(chosen := _without_small_tables([alike[i] for i in pool])) > 1:
                labels = listed((each.label for each in chosen), 3)
                title = f"All {source}s" if len(chosen) == len(alike) else labels
                yield _pool(chosen, source, title, asked, by_name)


def _without_small_tables(members: Sequence[Member]) -> Sequence[Member]:
    """Subtracting the large tables from the pool would give away the marks in the small ones.

    So the small ones are left out, unless they have enough students between them.
    """
    small = [each for each in members if is_small(each.analysis)]
    if len(small) < len(members) and is_small(*(each.analysis for each in small)):
        return [each for each in members if each not in small]
    return members


def _over_versions(versions: Sequence[Member]) -> Section:
    """Their items cannot be matched, so classes and versions are compared on the points earned."""
    tables = []
    for each in versions:
        scores = each.analysis.scores
        items = tuple(f"{name} ({each.part})" for name in scores.items)
        tables.append(replace(scores, items=items, responses=None))
    whole = Analysis(pooling.pooled(tables, [each.part for each in versions]), versions[0].analysis.request)
    compared = groups.section(whole)
    findings = tuple(
        each if each.code == "version-gap" else replace(each, text=f"Over all versions: {each.text}")
        for each in (*compared.findings, *pass_mark.section(whole).findings[:1])
    )
    return Section(
        compared.fields,
        findings,
        tuple(replace(each, title=f"{each.title}, all versions") for each in compared.tables),
        tuple(replace(each, title=f"{each.title}, all versions") for each in compared.charts),
    )


def _terms(members: Sequence[Member], pools: Sequence[Member]) -> Iterator[tuple[Member, Section]]:
    """Each table against the last one before it that the same students sat."""
    for at, later in enumerate(members):
        for earlier in reversed(members[:at]):
            if earlier.label == later.label or earlier.part != later.part:
                continue
            labels = earlier.label, later.label
            linked = any(set(labels) <= set(pool.sources) for pool in pools)
            if section := terms.section(earlier.analysis, later.analysis, labels, linked):
                yield later, section
                break


def _not_pooled(alike: Sequence[Member], apart: Sequence[Member]) -> Iterator[tuple[Member, Finding]]:
    """Why each that is `apart` is in no pool. To pool by name is offered only where it may be right."""
    reason = pooling.why_questions_differ(
        [each.analysis.scores for each in alike], [each.label for each in alike]
    )
    opening = "These marks are not put on one scale with those of the other tables, since"
    for each in apart:
        if is_small(each.analysis):
            yield each, Finding("not-pooled", f"{opening} there are too few of them.")
        elif reason:
            yield each, Finding("not-pooled", f"{opening} the questions differ. {reason}")
        else:
            text = f"{opening} nothing shows that they have the same questions."
            yield each, Finding("not-pooled", text, remedies=(SAME_QUESTIONS,))


def reports(members: Sequence[Member], asked: bool = False) -> list[Report]:
    """One for each member. The first of a table's versions also has what can be said over all of them.

    `asked` is whether the user wants the tables compared.
    """
    pools = [each for each in members if each.members]
    analyses = {each: each.analysis for each in members}
    added: dict[Member, list[Section]] = defaultdict(list)
    for pool in pools:  # a pool judges its members' items
        for each in pool.members:
            if set(each.analysis.scores.items) <= set(pool.analysis.scores.items):
                analyses[each] = replace(each.analysis, pool=pool.analysis)
    for versions in _grouped_by(lambda each: each.label, (each for each in members if each.is_version)):
        if len(versions) > 1:
            added[versions[0]].append(_over_versions(versions))
            for each in versions:
                analyses[each] = replace(analyses[each], request=replace(each.analysis.request, by=NO_GROUPS))
    if asked:
        tables = [each for each in members if each.may_pool and not each.members]
        for later, section in _terms(tables, pools):
            added[later].append(section)
        pooled = {each for pool in pools for each in pool.members}
        for alike in _grouped_by(lambda each: each.part, tables):
            if apart := [each for each in alike if each not in pooled]:
                for each, finding in _not_pooled(alike, apart):
                    added[each].append(Section(findings=(finding,)))
    labels = [each.label for each in members]
    return [_with_neighbours(build.report(analyses[each], added[each]), each, labels) for each in members]


def _with_neighbours(report: Report, member: Member, labels: Sequence[str]) -> Report:
    """The report with the other tables' labels, which may name its students, and with its sources."""
    private = replace(report.private, labels={**report.private.labels, "Table": labels})
    sections = report.sections
    if member.members:  # each student has a slip from their own sheet
        sections = tuple(replace(section, slips=tuple) for section in sections)
    return replace(report, private=private, sections=sections, pooled_from=member.sources)
