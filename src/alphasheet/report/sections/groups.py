"""How classes, terms or versions compare, in words, tables and charts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from alphasheet.core.groups import FEWEST_JUDGED
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.comparison import (
    Comparison,
    Gap,
    compare,
    compares_papers,
    comparisons,
    to_show,
    with_results,
)
from alphasheet.report.figures.grouping import (
    Grouping,
    asked_column,
    differs_from_the_classes_by_few,
    has_result,
)
from alphasheet.report.figures.partition import scales
from alphasheet.report.parts import Axis, Chart, Column, Place, Section, Series, Table, flagged_rows
from alphasheet.wording import counted, listed, percent, short_names, shortened

_MOST_IN_SUMMARY = 12  # groups; more go with the details
_MOST_NAMED = 4  # groups or items in one sentence
_BASES = {
    "total": "Mean total",
    "common scale": "Mean on the common scale",
    "points earned": "Mean points earned",
    "mean answer": "Mean answer",
    "adjusted mark": "Mean adjusted mark",
}


def section(analysis: Analysis, to_share: bool = True) -> Section:
    """With `to_share`, no sentence, table or chart has a small group's figures. The fields always do."""
    findings: list[Finding] = []
    if (asked := asked_column(analysis)) and all(by.column is not asked for by in with_results(analysis)):
        findings.append(
            Finding("one-group", f'"{asked.name}" gives no two groups to compare.', Severity.VERDICT)
        )
        if not to_share:  # a formula has no use for other groups
            return Section(findings=tuple(findings))
    tables, charts, found = [], [], comparisons(analysis)
    for key, every, comparison in zip(("groups", "versions"), with_results(analysis), found, strict=False):
        by = to_show(analysis, every) if to_share else every
        # Topics and grades give figures by class. Where versions are compared too, so does the first table.
        shows_classes = analysis.scores.scales or analysis.request.grades or key == "versions"
        if to_share and shows_classes and differs_from_the_classes_by_few(analysis, by):
            text = (
                f"The groups by {shortened(by.column.name)} are not compared. They differ from the classes "
                "by so few people that the two sets of figures would give their scores away."
            )
            findings.append(Finding("groups-small", text, Severity.VERDICT))
            continue
        findings += _on_those_not_shown(analysis, every, by)
        if len(by.names) < 2:
            continue
        comparison = comparison if by is every else compare(analysis, by)
        if to_share:  # without the scales that only a few of some group answered
            parts = (part for part in comparison.scales if min(g.n for g in part.groups) >= FEWEST_JUDGED)
            comparison = replace(comparison, scales=tuple(parts))
        words = _Words(analysis, by, comparison)
        findings += words.findings()
        # Versions are a check on the test, and their sentence says all that a meeting needs.
        is_brief = not by.of_versions and not comparison.scales and len(by.names) <= _MOST_IN_SUMMARY
        place: Place = "summary" if is_brief else "details"
        tables.append(replace(_means_table(analysis, comparison), key=key, place=place))
        tables.append(replace(_items_table(comparison), key=f"{key}_items"))
        charts.append(replace(words.chart(), key=key, place=place))
    fields = dict(zip(("comparison", "version_comparison"), found, strict=False))
    return Section(fields, tuple(findings), tuple(tables), tuple(charts))


def _on_those_not_shown(analysis: Analysis, every: Grouping, shown: Grouping) -> Iterator[Finding]:
    title, n = shortened(every.column.name), int(has_result(analysis).sum())
    if len(shown.names) < 2:
        text = f"The groups by {title} are too small to compare without giving some people's scores away."
        severity = Severity.VERDICT if every.column is asked_column(analysis) else Severity.NOTE
        yield Finding("groups-small", f"{text} That takes {FEWEST_JUDGED} in each.", severity)
        return
    all_counted = len(shown.rows) == n
    if len(shown.names) < len(every.names):
        text = f"By {title}, a group of under {FEWEST_JUDGED} gets no figures."
        if all_counted:
            text += " It is counted with another, since the whole less the rest would give them away."
        yield Finding("groups-withheld", text)
    if unlabelled := n - len(every.rows):
        fate = "Counted with a group, to hide their marks" if all_counted else "Left out of the comparison"
        yield Finding(
            "no-group", f"{fate}, for a blank under {title}: {counted(unlabelled, analysis.person)}."
        )


def _means_table(analysis: Analysis, comparison: Comparison) -> Table:
    parts = comparison.scales or (comparison,)
    groups, decimals = [group for part in parts for group in part.groups], analysis.kind.decimals
    columns = [
        Column.of(groups, "name", comparison.by),
        Column("n", f"{analysis.person.capitalize()}s", [group.n for group in groups], 0),
        *(Column.of(groups, key, key.capitalize(), decimals) for key in ("mean", "low", "high")),
    ]
    if comparison.scales:
        columns.append(Column("scale", "Scale", [part.scale or "" for part in parts for _ in part.groups]))
    return Table(
        "groups",
        f"By {comparison.by}",
        f"{_BASES[parts[0].basis]}, with its {percent(analysis.confidence)} interval.",
        tuple(columns),
        highlights=flagged_rows(group.flag for group in groups),
    )


def _items_table(comparison: Comparison) -> Table:
    items = [item for item in comparison.items if item.ets_class]
    return Table(
        "groups_items",
        f"Items by {comparison.by}",
        "Delta compares the group with others of the same ability on the fair items, and is positive where "
        "the group scores higher. Class A is negligible or within chance, B is moderate and C is large. "
        "Among many items a few are B or C by chance, so only those beyond that are flagged.",
        (
            Column.of(items, "name", "Item"),
            Column("group", comparison.by, [item.group for item in items]),
            Column("delta", "Delta", [item.purified_delta for item in items], 2),
            Column.of(items, "ets_class", "ETS class"),
            Column.of(items, "flag", "Flag"),
        ),
        highlights=flagged_rows(item.flag for item in items),
    )


class _Words:
    """One comparison's sentences and chart."""

    def __init__(self, analysis: Analysis, by: Grouping, comparison: Comparison) -> None:
        self.analysis, self.by, self.comparison = analysis, by, comparison
        self.level, self.decimals = percent(analysis.confidence), analysis.kind.decimals
        self.of_test_versions = compares_papers(analysis, by)
        self.title = shortened(comparison.by)

    def called(self, name: str) -> str:
        return self.by.called(self.by.names.index(name))

    def number(self, value: float) -> str:
        return f"{value:z.{self.decimals}f}"

    def amount(self, gap: Gap) -> tuple[str, str]:
        """Its size, and its interval in the same direction."""
        low, high = sorted(math.copysign(1, gap.size) * end for end in (gap.low, gap.high))
        span = f"({self.level} interval {self.number(low)} to {self.number(high)})"
        return f"{self.number(abs(gap.size))} {self.analysis.kind.unit}", span

    def findings(self) -> Iterator[Finding]:
        comparison = self.comparison
        if sum(group.n >= FEWEST_JUDGED for group in comparison.groups) < 2:
            text = f"The groups by {self.title} are too small to judge. That takes {FEWEST_JUDGED} in each."
            yield Finding("groups-small", text)
            return
        if comparison.scales:
            yield Finding("groups", self.by_scale(), Severity.VERDICT)
        elif self.of_test_versions:
            yield Finding("version-gap", self.versions(), Severity.VERDICT)
        else:
            yield Finding("growth" if comparison.paired else "groups", self.means(), Severity.VERDICT)
        yield from self.items()
        yield from self.notes()

    def gap(self, gap: Gap) -> str:
        (size, span), group, other = self.amount(gap), self.called(gap.group), self.others(gap)
        if self.comparison.paired and len(self.comparison.groups) == 2:
            return f"From {other} to {group} the mean {'rose' if gap.size >= 0 else 'fell'} by {size} {span}"
        below, above = self.analysis.kind.group_gap
        return f"{group} is {size} {above if gap.size >= 0 else below} {other} {span}"

    def means(self) -> str:
        groups, gaps = self.comparison.groups, self.comparison.gaps
        if not gaps:
            means = [group.mean for group in groups if group.n >= FEWEST_JUDGED]
            return (
                f"By {self.title}, means run from {self.number(min(means))} to {self.number(max(means))}, "
                f"which is within chance.{self.basis_note()}"
            )
        sentences = [self.gap(gap) for gap in gaps[:_MOST_NAMED]]
        if len(groups) == 2:
            sentences[0] += f", which is {'more than' if gaps[0].beyond_chance else 'within'} chance"
        elif len(gaps) > _MOST_NAMED:
            sentences.append(f"The table marks {len(gaps) - _MOST_NAMED} more")
        elif len(gaps[-1].others) > 1:
            sentences.append(f"The other {len(gaps[-1].others)} are within chance of each other")
        elif not gaps[0].beyond_chance:
            sentences[0] += ", which is within chance"
        return f"{'. '.join(sentences)}.{self.basis_note()}"

    def basis_note(self) -> str:
        """What the marks are out of, where the groups did not all sit the same items."""
        if self.comparison.basis not in ("common scale", "points earned"):
            return ""
        takers = self.by.were_given(self.analysis.given).sum(axis=0)
        if self.comparison.basis == "points earned":
            same_tests = (takers[takers > 0] == len(self.by.names)).all()
            return (
                "" if same_tests else " Too little links them to tell an easier test from a stronger group."
            )
        shared, every = np.count_nonzero(takers > 1), np.count_nonzero(takers)
        link = f", linked by the {shared:,} that were shared" if shared < every else ""
        return f" That is on one scale of all {every:,} items{link}."

    def versions(self) -> str:
        """Without shared items, a gap is the versions' doing only if they were dealt at random."""
        linked = self.comparison.basis == "common scale"
        gaps, clauses = self.comparison.easier if linked else self.comparison.gaps, []
        for gap in gaps[:_MOST_NAMED]:
            size, span = self.amount(gap)
            if gap.beyond_chance:
                verb, way = "was", "easier" if gap.size >= 0 else "harder"
            else:
                verb, way = "came out", "higher" if gap.size >= 0 else "lower"
            clauses.append(f"{self.called(gap.group)} {verb} {size} {way} than {self.others(gap)} {span}")
        if gaps and gaps[0].beyond_chance:
            proviso = "" if linked else ", if they were dealt at random"
            return f"The version mattered{proviso}: {listed(clauses)}."
        return f"The version made no clear difference{f': {clauses[0]}' if clauses else ''}."

    def others(self, gap: Gap) -> str:
        return self.called(gap.others[0]) if len(gap.others) == 1 else "the others"

    def by_scale(self) -> str:
        """The clearest gap on each scale, with those of one direction together."""
        where: dict[str, list[str]] = {}
        for part in self.comparison.scales:
            for gap in (gap for gap in part.gaps[:1] if gap.beyond_chance):
                way = f"{self.called(gap.group)} is {'above' if gap.size > 0 else 'below'} {self.others(gap)}"
                where.setdefault(way, []).append(f"{shortened(part.scale or '')} (by {abs(gap.size):.2f})")
        if not where:
            return f"By {self.title}, no scale differs by more than chance."
        clauses = "; ".join(f"{way} on {listed(names, _MOST_NAMED)}" for way, names in where.items())
        every = sum(map(len, where.values())) == len(self.comparison.scales)
        return f"Beyond chance, {clauses}.{'' if every else ' The other scales show no clear gap.'}"

    def items(self) -> Iterator[Finding]:
        items = self.comparison.items
        flagged = sorted((item for item in items if item.flag), key=lambda item: -abs(item.purified_delta))
        if flagged:
            by_flag: dict[str, list[str]] = {}  # such as "Harder for Abroad"
            for item in flagged:
                by_flag.setdefault(item.flag, []).append(item.name)
            gaps = (
                f"{listed(short_names(names, self.analysis.scores.items), _MOST_NAMED)} "
                f"{'is' if len(names) == 1 else 'are'} {flag[0].lower()}{flag[1:]}"
                for flag, names in by_flag.items()
            )
            kind = self.analysis.kind
            cause = "the key and the print" if self.of_test_versions else kind.item_gap_cause
            text = (
                f"Among {kind.person}s of the same {kind.trait}, {listed(gaps, _MOST_NAMED)}. Check {cause}."
            )
            yield Finding("unfair-items", text, Severity.ADVICE, tuple(item.name for item in flagged))
        elif any(item.ets_class for item in items):
            yield Finding(
                "fair-items", f"By {self.title}, no item was found to favour a group.", Severity.DETAIL
            )

    def notes(self) -> Iterator[Finding]:
        if self.comparison.scales and any(scale.against for scale in scales(self.analysis)):
            text = "To compare the groups, the items that run against their scale were turned over."
            yield Finding("groups-keyed", text)
        if units := self.comparison.units:
            text = (
                f"The groups by {self.title} are made of whole classes ({shortened(units)}), "
                "so a gap is judged against how much classes differ, and not students."
            )
            yield Finding("groups-of-classes", text)

    def chart(self) -> Chart:
        parts = self.comparison.scales or (self.comparison,)
        basis = _BASES[parts[0].basis]
        return Chart(
            "groups",
            f"Means by {self.title}",
            f"Each group's mean, and where its true mean is likely to lie ({self.level} interval).",
            Axis(self.title),
            Axis(basis),
            (_series(basis, parts),),
        )


def _series(name: str, parts: Sequence[Comparison]) -> Series:
    labels = [f"{part.scale}: {g.name}" if part.scale else g.name for part in parts for g in part.groups]
    figures = np.array([(g.mean, g.low, g.high) for part in parts for g in part.groups])
    return Series(name, "points", labels, figures[:, 0], figures[:, 1], figures[:, 2])
