"""How much of the variance each component explains."""

from collections.abc import Iterator, Sequence

from alphasheet.findings import Finding
from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Column, Section, Table

_COMPONENTS_SHOWN = 10


def section(analysis: Analysis) -> Section:
    shares = tuple(analysis.best.scree.tolist())
    first_few = shares[:_COMPONENTS_SHOWN]
    table = Table(
        "scree",
        "Scree",
        "The share of the differences between students that each underlying component explains. One large "
        "share followed by small ones means that the test measures one thing.",
        (
            Column("component", "Component", range(1, len(first_few) + 1), 0),
            Column("share", "Share", first_few, 1, as_percent=True),
        ),
    )
    return Section({"scree": shares}, tuple(_two_things(analysis, shares)), (table,))


def _two_things(analysis: Analysis, shares: Sequence[float]) -> Iterator[Finding]:
    first, second, third, *_ = *shares, 1, 1, 1
    sds = analysis.pairs.sds[analysis.used]
    alike = sds.max() < 2 * sds.min()  # or else the components are just the items with the most points
    if alike and len(sds) >= 6 and len(analysis.rows) >= 30 and second > max(first / 2, 2 * third):
        yield Finding(
            "dimensions",
            f"The items seem to measure two things: a second component explains {second:.0%} of the "
            f"differences between students, beside the first's {first:.0%}. Consider a score for each part.",
        )
