"""Which items are tied to which, directly or through others (Lopez 2007, section 6.1)."""

import numpy as np

from alphasheet.arrays import Bools, Ints


def linked_groups(linked: Bools) -> list[Ints]:
    """The connected groups of a symmetric matrix of links. An item with no link is in none."""
    waiting = linked.any(axis=1)
    groups = []
    while waiting.any():
        group = np.zeros(len(linked), dtype=bool)
        reached = np.array([waiting.argmax()])
        while reached.size:
            group[reached] = True
            reached = np.flatnonzero(linked[reached].any(axis=0) & ~group)
        groups.append(np.flatnonzero(group))
        waiting &= ~group
    return groups


def group_numbers(linked: Bools) -> Ints:
    """The number of each one's connected group, and 0 for one that has no link even to itself."""
    numbers = np.zeros(len(linked), np.intp)
    for number, group in enumerate(linked_groups(linked)):
        numbers[group] = number
    return numbers


def splits(linked: Bools, item: int) -> bool:
    """Whether the other items, all in one group with this one, fall into groups without it."""
    neighbours = np.flatnonzero(linked[item])
    if (linked[neighbours[:3]][:, neighbours].sum(axis=1) == len(neighbours) - 1).any():
        return False  # one of its neighbours is linked to all the others
    rest = linked.copy()
    rest[item] = rest[:, item] = False
    return len(linked_groups(rest)) > 1


def possible_splitters(linked: Bools) -> set[int]:
    """The inner items of one spanning tree: dropping any other item leaves the rest linked."""
    reached = np.zeros(len(linked), dtype=bool)
    reached[0] = True
    inner, queue = set(), [0]
    for item in queue:
        new = np.flatnonzero(linked[item] & ~reached)
        if new.size:
            inner.add(item)
            reached[new] = True
            queue.extend(new.tolist())
    return inner
