"""Figures for a paper, in the style of the APA's manual."""

import math

from alphasheet.core.interval import Interval
from alphasheet.findings import Finding, Severity
from alphasheet.wording import half_up, percent


def bare(figure: float, decimals: int = 2) -> str:
    """With no zero before the point, as for a figure that cannot pass 1."""
    if math.isnan(figure):
        return ""
    text = f"{half_up(figure):z.{decimals}f}".replace("-", "−")
    return text.replace("0.", ".", 1) if abs(figure) < 1 else text


def limits(result: Interval) -> str:
    return f"[{bare(result.low)}, {bare(result.high)}]" if math.isfinite(result.low) else ""


def stated(symbol: str, result: Interval) -> str:
    span = f", {percent(result.confidence)} CI {limits(result)}" if limits(result) else ""
    return f"{symbol} = {bare(result.estimate)}{span}"


def for_a_paper(sentence: str | None) -> tuple[Finding, ...]:
    return (Finding("apa", f"For a paper: {sentence}", Severity.ADVICE),) if sentence else ()
