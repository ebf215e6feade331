"""In place of the headline, where the items fall into sets that no students link."""

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.headline import reliability
from alphasheet.report.parts import Section
from alphasheet.wording import listed, shown


def section(analysis: Analysis) -> Section:
    if not analysis.unlinked:
        return Section()
    sets = enumerate(analysis.linked_sets, 1)
    each = listed(f"{shown(reliability(own).estimate)} in Group {i}" for i, (_, own) in sets)
    findings = (
        Finding("no-verdict", analysis.kind.unlinked_text.format(reason=analysis.unlinked), Severity.VERDICT),
        Finding("parts", f"Taken alone, their reliability is {each}.", Severity.VERDICT),
    )
    return Section(findings=findings)
