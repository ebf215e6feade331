"""The user's changes to the marking: items that are voided, credited to everyone, or given another key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from alphasheet.reading.layout import ColumnLayout, Layout
from alphasheet.reading.scores import Change, Scores, item_scales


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
    """Such as "B/D for B", or "C for A in version B"."""
    if not (column.versions and original.versions):
        return " for ".join(filter(None, (column.key, original.key)))
    pairs = zip(column.versions, original.versions, strict=True)
    return ", ".join(f"{new.key} for {old.key} in version {new.name}" for new, old in pairs if new != old)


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
