"""What JSON has for items, with each marker as one."""

from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.design import design, item_correlations
from alphasheet.report.figures.flags import Flag, flagged
from alphasheet.report.figures.headline import items_needed
from alphasheet.report.figures.items import alpha_if_reversed, drops, items
from alphasheet.report.parts import Section


def section(analysis: Analysis) -> Section:
    fields = {
        "items": items(analysis),
        "design": design(analysis),
        "correlations": item_correlations(analysis),
        "pair_counts": analysis.pairs.counts,
    }
    if not analysis.unlinked:
        fields["against"] = analysis.names(flagged(analysis, Flag.AGAINST))
        fields["alpha_if_reversed"] = alpha_if_reversed(analysis)
        fields["drops"] = drops(analysis)
        fields["items_needed"] = items_needed(analysis)
        fields["scree"] = tuple(analysis.best.scree.tolist())
    return Section(fields)
