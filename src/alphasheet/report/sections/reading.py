"""Which cells were used, what was left out, and what the blanks count as."""

from collections.abc import Iterator

import numpy as np

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Section
from alphasheet.wording import counted, listed

_WORTH_ASKING = 0.01  # of the cells: fewer unexplained blanks are only noted
_MOST_OPTIONS, _FEWEST_ITEMS = 5, 5  # of a usual multiple-choice test
_WEAK = 0.15  # a correlation, half of what the items of a scale usually have


def section(analysis: Analysis) -> Section:
    findings = (*_on_blanks(analysis), *_on_cells(analysis), *analysis.scores.findings)
    return Section(findings=findings)


def _on_blanks(analysis: Analysis) -> Iterator[Finding]:
    scores, cells = analysis.scores, len(analysis.rows) * len(analysis.scores.items)
    skipped, unexplained = (
        0 if mask is None else int(mask.sum()) for mask in (scores.skipped, scores.unexplained)
    )
    not_given = cells - int(analysis.pairs.counts.trace()) - unexplained
    if scores.unexplained is not None:  # not those beside a bonus that only one student has
        unexplained = int(scores.unexplained[:, analysis.used].sum())
    zero = Remedy("If they were skipped", "blanks", ("zero",))
    missing = Remedy("If they were not given", "blanks", ("missing",))

    def blanks(count: int) -> str:
        return f"{counted(count, 'blank')} ({count / cells:.1%})"

    if skipped:
        yield Finding(
            "skipped", f"Counted as skipped, with 0 points: {blanks(skipped)}.", remedies=(missing,)
        )
    if unexplained:
        text = f"Unexplained: {blanks(unexplained)}. A blank earns nothing, and is left out of the figures."
        severity = Severity.ADVICE if unexplained >= _WORTH_ASKING * cells else Severity.NOTE
        yield Finding("unexplained", text, severity, remedies=(zero, missing))
    if not_given:
        text = f"Scores missing: {not_given:,} ({not_given / cells:.1%}). These are not counted as zero."
        yield Finding("blanks", text)


def _on_cells(analysis: Analysis) -> Iterator[Finding]:
    scores = analysis.scores
    if scores.marks:
        marks = listed(f'"{mark}" ({counted(count, "cell")})' for mark, count in scores.marks.items())
        yield Finding("missing-marks", f"Read as blank: {marks}.")
    if empty := len(scores.values) - len(analysis.rows):
        yield Finding("empty-rows", f"Left out for having no score on these items: {counted(empty, 'row')}.")


def options_read_as_ratings(analysis: Analysis) -> Section:
    """The numbers of the options chosen look like ratings, but have next to nothing in common."""
    scores = analysis.scores
    could_be_options = analysis.maxima.max() <= _MOST_OPTIONS and len(analysis.used) >= _FEWEST_ITEMS
    if scores.maxima is not None or scores.scales or not could_be_options:
        return Section()
    correlations = analysis.pairs.matrix()[np.triu_indices(len(scores.items), 1)]
    by_chance = 1 / (len(analysis.rows) - 1)  # the mean square of correlations that are truly 0
    if np.nanmean(correlations**2) >= _WEAK**2 + by_chance:
        return Section()
    text = "These numbers were read as ratings, and hardly go together."
    remedy = Remedy("If they are the options chosen, with the right answers", "key")
    return Section(findings=(Finding("options-as-numbers", text, Severity.ADVICE, remedies=(remedy,)),))
