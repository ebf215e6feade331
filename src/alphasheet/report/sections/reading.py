"""Which cells were used, and what was left out."""

from collections.abc import Iterator

from alphasheet.findings import Finding
from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Section
from alphasheet.wording import counted, listed


def section(analysis: Analysis) -> Section:
    read = (Finding("read", note) for note in analysis.scores.notes)
    return Section(findings=(*_on_cells(analysis), *read))


def _on_cells(analysis: Analysis) -> Iterator[Finding]:
    scores, cells = analysis.scores, len(analysis.rows) * len(analysis.scores.items)
    if blanks := cells - int(analysis.pairs.counts.trace()):
        text = f"Scores missing: {blanks:,} ({blanks / cells:.1%}). A missing score is never counted as zero."
        yield Finding("blanks", text)
    if scores.marks:
        marks = listed(f'"{mark}" ({counted(count, "cell")})' for mark, count in scores.marks.items())
        yield Finding("missing-marks", f"Read as missing: {marks}.")
    if empty := len(scores.values) - len(analysis.rows):
        yield Finding("empty-rows", f"Left out for having no score on these items: {counted(empty, 'row')}.")
