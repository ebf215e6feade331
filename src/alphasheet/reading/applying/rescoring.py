"""The user's changes to the marking: items that are voided, credited to everyone, or given another key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from alphasheet.findings import Finding, Severity
from alphasheet.reading.layout import ColumnLayout, Layout
from alphasheet.reading.scores import Change, Scores, item_scales
from alphasheet.wording import listed


def changes(layout: Layout) -> Iterator[Change]:
    for column in layout.columns:
        if not column.original:
            continue
        reason = column.rescored or ""
        if column.role != "item":
            yield Change(column.name, "voided", reason=reason)
        elif column.credit:
            yield Change(column.name, "credited", reason=reason)
        else:
            yield Change(column.name, "rekeyed", _new_keys(column, column.original), reason)


def _new_keys(column: ColumnLayout, original: ColumnLayout) -> str:
    """Such as "B/D instead of B", or "C instead of A in version B"."""
    if not (column.versions and original.versions):
        return " instead of ".join(filter(None, (column.key, original.key)))
    changed = ((new, old) for new, old in zip(column.versions, original.versions, strict=True) if new != old)
    return ", ".join(f"{new.key} instead of {old.key} in version {new.name}" for new, old in changed)


def stray_reasons(items: Sequence[ColumnLayout]) -> Iterator[Finding]:
    """A reason that stands at an unchanged item was most likely meant for another."""
    if names := tuple(column.name for column in items if column.rescored and not column.original):
        text = f"A reason for rescoring is given for {listed(names)}, where nothing was changed."
        yield Finding("stray-reason", text, Severity.ADVICE, names)


def undone(layout: Layout) -> Layout:
    return replace(layout, columns=tuple(column.original or column for column in layout.columns))


def credited(scores: Scores, items: Sequence[ColumnLayout]) -> Scores:
    """Full marks for everyone who was given such an item, whether or not they answered it."""
    is_credited = np.array([bool(column.credit) for column in items])
    if not is_credited.any():
        return scores
    sat = ~np.isnan(scores.values)
    masks = {name: mask for name in ("skipped", "unexplained") if (mask := getattr(scores, name)) is not None}
    for mask in masks.values():
        sat |= mask
    sat |= ~sat.any(axis=0) & sat.any(axis=1, keepdims=True)  # an item that nobody answered
    at_least = 1 if scores.maxima is None else np.where(np.isnan(scores.maxima), 1, 0)  # unless stated
    full_marks = np.fmax(item_scales(scores)[1], at_least)
    return replace(
        scores,
        values=np.where(sat & is_credited, full_marks, scores.values),
        credited=frozenset(column.name for column in items if column.credit),
        **{name: mask & ~is_credited for name, mask in masks.items()},
    )
