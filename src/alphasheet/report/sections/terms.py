"""From one sitting to the next: who moved against the cohort, and how each topic stands."""

from collections.abc import Sequence

from alphasheet.findings import Finding, Severity
from alphasheet.reading.cells import tidy
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.terms import Terms, terms
from alphasheet.report.figures.topic_scores import Topic, topics
from alphasheet.report.parts import Column, Section, Table, flagged_rows, marks_column
from alphasheet.wording import counted, listed, shortened

_LONGEST_LABEL = 24


def section(earlier: Analysis, later: Analysis, labels: tuple[str, str], linked: bool) -> Section | None:
    """`linked` is whether the papers have questions in common, so that their pool gives the growth."""
    if not (found := terms(earlier, later, labels[0])):
        return None
    text = "" if linked else f"{listed(labels)} are different papers, so their marks cannot show growth. "
    text += f"Of the {counted(found.followed, later.person)} who also sat {found.since}, "
    if found.up or found.down:
        text += f"{len(found.up):,} clearly rose and {len(found.down):,} clearly fell compared with the rest."
    else:
        text += (
            "none clearly rose or fell compared with the rest: changes of this size can be luck on the day."
        )
    text += " The report that names students has each one's marks, under Then and now."
    tables = (_topics_table(topics(earlier), topics(later), labels), _movers_table(found, later.person))
    return Section({"terms": found}, (Finding("terms", text, Severity.VERDICT),), tables)


def _movers_table(found: Terms, person: str) -> Table:
    movers = (*found.up, *found.down, *found.steady)
    moves = ["Up"] * len(found.up) + ["Down"] * len(found.down) + [""] * len(found.steady)
    grades = (
        Column.of(movers, "grade_before", "Grade before"),
        Column.of(movers, "grade_after", "Grade now"),
    )
    return Table(
        "movers",
        "Then and now",
        f"Since {found.since}. Expected is the mark that would have kept their place among the others. "
        "Moved is for a change too large to be luck.",
        (
            Column("name", person.capitalize(), [each.name for each in movers]),
            Column("moved", "Moved", moves),
            marks_column("before", "Before", [each.before for each in movers]),
            marks_column("after", "Now", [each.after for each in movers]),
            Column.of(movers, "expected", "Expected", 1),
            *(column for column in grades if any(column.cells())),
        ),
        "students",
        flagged_rows(moves),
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
