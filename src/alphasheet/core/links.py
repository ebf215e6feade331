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


def has_cut_under(weights: Ints, least: int) -> bool:
    """Whether a connected graph falls in two when links that weigh under `least` in all are cut.

    Each round orders the nodes: next is always the one most tied to those before it. To part a node from the
    one just before it takes at least those ties (Stoer and Wagner 1997). So if they reach `least`, no light
    cut runs between the two, and they are merged for the next round.
    """
    while len(weights) > 1:
        ties, order, ties_to_earlier = np.zeros(len(weights)), [], []
        for _ in weights:
            order.append(node := int(ties.argmax()))
            ties_to_earlier.append(ties[node])
            ties += weights[node]
            ties[node] = -np.inf
        if ties_to_earlier[-1] < least:  # the last node's ties are a cut
            return True
        starts = np.flatnonzero(np.less(ties_to_earlier, least))  # of the runs that each become one node
        weights = np.add.reduceat(np.add.reduceat(weights[np.ix_(order, order)], starts), starts, axis=1)
    return False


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
