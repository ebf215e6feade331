"""Letter answers: how often each option was chosen, by how strong a student, and whether the key is right."""

from dataclasses import dataclass

import numpy as np

from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table

_FEWEST_CHOOSERS = 3
_CLEAR_LEAD = 1.5  # standard errors


@dataclass(frozen=True)
class Option:
    """One of the answers offered for an item."""

    item: str
    option: str
    is_key: bool
    n: int
    share: float
    strength: float  # what those who chose it scored on the other items, as a share of the maximum
    looks_right: bool  # stronger students chose it than chose the key


@once
def options(analysis: Analysis) -> tuple[Option, ...]:
    """Strength is a student's share of the maximum on the other items that they answered."""
    scores, maxima, answers = analysis.scores, analysis.maxima, analysis.scores.responses
    if answers is None:
        return ()
    points, possible = np.nan_to_num(scores.values), np.where(np.isnan(scores.values), 0, np.fmax(maxima, 1))
    all_points, all_possible = points.sum(axis=1), possible.sum(axis=1)
    figures: list[Option] = []
    for j in np.flatnonzero(answers.key >= 0):
        rows = (answers.chosen[:, j] >= 0) & (all_possible > possible[:, j])
        if not rows.any():
            continue
        chosen, key = answers.chosen[rows, j], answers.key[j]
        strength = (all_points - points[:, j])[rows] / (all_possible - possible[:, j])[rows]
        counts = np.bincount(chosen, minlength=len(answers.options))
        means = np.bincount(chosen, strength, len(counts)) / np.where(counts > 0, counts, np.nan)
        # The key is in doubt when its choosers are no better than the class, but another's clearly are.
        noise = strength.std() * np.sqrt(np.maximum(1 / np.maximum(counts, 1) - 1 / len(chosen), 0))
        lead = np.nan_to_num(means - strength.mean())
        better = (
            (counts >= max(_FEWEST_CHOOSERS, counts[key])) & (lead >= _CLEAR_LEAD * noise) & (lead[key] <= 0)
        )
        better[key] = False
        likely = int(np.argmax(better * counts)) if better.any() else -1
        figures += [
            Option(
                scores.items[j],
                name,
                bool(i == key),
                int(n),
                float(n / len(chosen)),
                float(means[i]),
                i == likely,
            )
            for i, (name, n) in enumerate(zip(answers.options, counts, strict=True))
            if n or i == key
        ]
    return tuple(figures)


def section(analysis: Analysis) -> Section:
    found = options(analysis)
    notes = ["Key" if o.is_key else "May be the right answer" if o.looks_right else "" for o in found]
    table = Table(
        "options",
        "Answers chosen",
        "Strength is what the students who chose an option scored on the other items. "
        "The key's should be highest.",
        (
            Column("item", "Item", [o.item for o in found]),
            Column("option", "Option", [o.option for o in found]),
            Column("n", "n", [o.n for o in found], 0),
            Column("share", "Share", [o.share for o in found], 0, as_percent=True),
            Column("strength", "Strength", [o.strength for o in found], 0, as_percent=True),
            Column("note", "Note", notes),
        ),
        "items",
    )
    return Section({"options": found}, tables=(table,))
