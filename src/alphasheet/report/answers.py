"""Letter answers: how often each option was chosen, by how strong a student, and whether the key is right."""

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.reading.scores import Scores
from alphasheet.report.model import Option

_FEWEST_CHOOSERS = 3
_CLEAR_LEAD = 1.5  # standard errors


def option_figures(scores: Scores, maxima: Floats) -> tuple[Option, ...]:
    """Strength is a student's share of the maximum on the other items that they answered."""
    answers = scores.responses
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
