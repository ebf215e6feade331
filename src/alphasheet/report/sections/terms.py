"""From one sitting to the next: who moved against the cohort, and how each topic stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.movement import FEWEST_FOLLOWED, movement
from alphasheet.findings import Finding, Severity
from alphasheet.reading.cells import tidy
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.grouping import NAMELESS, SURELY
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.pooling import is_placeholder
from alphasheet.report.sections.cuts import errors
from alphasheet.report.sections.students import decimals_of, students
from alphasheet.report.sections.topics import Topic, topics
from alphasheet.wording import counted, listed, shortened

_LONGEST_LABEL = 24


@dataclass(frozen=True)
class Mover:
    name: str
    before: float
    after: float
    expected: float  # now, had they kept their place in the cohort


@dataclass(frozen=True)
class Terms:
    since: str  # the earlier sheet or file
    followed: int  # the students who have a result in both
    up: tuple[Mover, ...]
    down: tuple[Mover, ...]


@once
def _keys(analysis: Analysis) -> dict[str, dict[str, int]]:
    """For each column of ids, and last for the names: the student who alone has each label."""
    found, keys = students(analysis), {}
    columns = {
        tidy(column.name): [column.labels[row] for row in found.rows.tolist()]
        for column in analysis.scores.background
        if column.role == "id"
    }
    usable = (~np.isnan(found.marks + found.score + found.error)).tolist()
    for heading, column in (columns | {"": list(found.names)}).items():
        labels = list(map(tidy, column))
        uses = Counter(labels)
        keys[heading] = {
            label: i
            for i, label in enumerate(labels)
            if label and usable[i] and uses[label] == 1 and not NAMELESS.fullmatch(label)
        }
    return keys


def followed(earlier: Analysis, later: Analysis) -> tuple[Ints, Ints] | None:
    """Where the students who sat both are in each, if there are enough to be a cohort.

    Any class may have a number 1, so such labels count only if the marks agree too.
    """
    if "questionnaire" in (earlier.scores.kind, later.scores.kind):
        return None
    for heading, now in _keys(later).items():
        was = _keys(earlier).get(heading, {})
        if len(shared := [label for label in now if label in was]) < FEWEST_FOLLOWED:
            continue
        at_was, at_now = np.array([(was[label], now[label]) for label in shared]).T
        marks = students(earlier).score[at_was], students(later).score[at_now]
        if not all(map(np.ptp, marks)):
            continue
        if np.corrcoef(*marks).item(0, 1) * np.sqrt(len(shared)) > SURELY or not all(
            map(is_placeholder, shared)
        ):
            return at_was, at_now
    return None


def _shares(analysis: Analysis, at: Ints) -> tuple[Floats, Floats]:
    """Each score and its error, as shares of the way from the lowest mark to the highest."""
    found = students(analysis)
    floor = min(np.nanmin(found.low), 0)
    span = max(found.out_of, np.nanmax(found.score)) - floor
    return (found.score[at] - floor) / span, errors(analysis)[at] / span


def section(
    earlier: Analysis, later: Analysis, labels: tuple[str, str], pairs: tuple[Ints, Ints], linked: bool
) -> Section:
    """`linked` is whether the papers have questions in common, so that their pool gives the growth."""
    (was, now), old, new = pairs, students(earlier), students(later)
    shares, share_errors = _shares(later, now)
    moved = movement(*_shares(earlier, was), shares, share_errors)
    marks_per_share = np.ptp(new.score[now]) / np.ptp(shares)
    expected = (
        new.marks[now] - (shares - moved.expected) * marks_per_share * new.as_sat(np.ones(len(new.rows)))[now]
    )
    up, down = (
        tuple(
            Mover(new.names[now[i]], float(old.marks[was[i]]), float(new.marks[now[i]]), float(expected[i]))
            for i in np.flatnonzero(moved.directions == direction)
        )
        for direction in (1, -1)
    )
    found = Terms(labels[0], len(now), up, down)
    text = "" if linked else f"{listed(labels)} are different papers, so their marks cannot show growth. "
    text += f"Of the {counted(len(now), later.person)} who also sat {labels[0]}, "
    text += f"{len(up):,} moved up and {len(down):,} down" if up or down else "none moved"
    text += " against the others by more than error."
    tables = (_topics_table(topics(earlier), topics(later), labels), _movers_table(found, later.person))
    return Section({"terms": found}, (Finding("terms", text, Severity.VERDICT),), tables)


def _movers_table(found: Terms, person: str) -> Table:
    movers = (*found.up, *found.down)
    before, after = (np.array([getattr(each, key) for each in movers]) for key in ("before", "after"))
    return Table(
        "movers",
        "Who moved",
        f"Since {found.since}. Expected is the mark that would have kept their place among the others.",
        (
            Column("name", person.capitalize(), [each.name for each in movers]),
            Column("moved", "Moved", ["Up" if each in found.up else "Down" for each in movers]),
            Column("before", "Before", before, decimals_of(before)),
            Column("after", "Now", after, decimals_of(after)),
            Column("expected", "Expected", [each.expected for each in movers], 1),
        ),
        "students",
    )


def _topics_table(earlier: Sequence[Topic], later: Sequence[Topic], labels: tuple[str, str]) -> Table:
    before = {tidy(topic.name): topic for topic in earlier}
    pairs = [(before[tidy(topic.name)], topic) for topic in later if tidy(topic.name) in before]
    shares: list[Column] = []
    behind: list[Column] = []
    for i, when in enumerate(("before", "now")):
        own, heading = [pair[i] for pair in pairs], shortened(labels[i], _LONGEST_LABEL)
        shares.append(Column(f"share_{when}", heading, [each.share for each in own], 0, as_percent=True))
        if any(each.groups for each in own):
            names = [", ".join(group.name for group in each.groups if group.flag) for each in own]
            behind.append(Column(f"behind_{when}", f"Behind {when}", names))
    return Table(
        "term_topics",
        "Topics, then and now",
        "The share of the marks earned, which also depends on how hard each paper's questions were.",
        (Column("name", "Topic", [topic.name for _, topic in pairs]), *shares, *behind),
        "summary",
        is_asked_for=True,
    )
