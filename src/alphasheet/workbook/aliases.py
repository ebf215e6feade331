"""Keeping a student's name off the Summary sheet, where a sheet or a table is called after them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import combinations
from typing import Any

from alphasheet.findings import Finding
from alphasheet.report.model import Report
from alphasheet.report.parts import Chart, Column, Document, Series, Table
from alphasheet.report.plain_labels import People, heading_of, is_plain

# How a row is called that is an occasion, and so no person.
_OCCASION = re.compile(
    r"(week|wk|day|lesson|session|term|month|unit|test|quiz|homework|hw|attempt|round|trial) ?\d+"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*",
    re.IGNORECASE,
)


class Aliases:
    """A number for each sheet and title that may be a person's, for a pool's report or for the others."""

    def __init__(self, reports: Sequence[Report], is_pool: bool) -> None:
        self._is_pool = is_pool
        self._aliases = dict(
            reversed(list(_aliases([each for each in reports if not each.pooled_from], is_pool)))
        )
        for label, alias in list(self._aliases.items()):  # a sentence may have only its beginning
            self._aliases |= {label[:n].rstrip() + "…": alias for n in range(1, len(label))}
        longest_first = sorted(self._aliases, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def for_summary(self, document: Document) -> Document:
        """Only a pool speaks of its tables. Any other has their labels just in its name."""
        if not self._aliases:
            return document
        sections = tuple(
            replace(
                section,
                findings=self._hidden(section.findings),
                tables=tuple(
                    self._hidden(each) if each.place == "summary" else each for each in section.tables
                ),
                charts=tuple(
                    self._hidden(each) if each.place == "summary" else each for each in section.charts
                ),
            )
            for section in document.sections
            if self._is_pool
        )
        return replace(
            document,
            name=self._hidden(document.name).replace("· , ", "· ").strip(" ·,"),
            sections=sections or document.sections,
        )

    def _hidden(self, part: Any) -> Any:
        if isinstance(part, str):
            return self._pattern.sub(lambda found: self._aliases[found[0]], part)
        if isinstance(part, Finding | Table | Column | Chart | Series):
            return replace(
                part, **{each.name: self._hidden(getattr(part, each.name)) for each in fields(part)}
            )
        return tuple(map(self._hidden, part)) if isinstance(part, list | tuple) else part


def _aliases(reports: Sequence[Report], is_pool: bool) -> Iterator[tuple[str, str]]:
    rows = [set(each.students.names) for each in reports]
    items = [{item.name for item in each.items} for each in reports]
    # Classes have other rows, and scales other items. Tables that share both differ in whose they are,
    # unless they were pooled as groups: two terms, or classes that each have a "Student 1".
    are_twins = not is_pool and any(
        items[i] == items[j] and not rows[i].isdisjoint(rows[j]) for i, j in combinations(range(len(rows)), 2)
    )
    people = People(name for names in rows for name in names)
    sheets = list(dict.fromkeys(each.sheet for each in reports))
    for at, (report, names) in enumerate(zip(reports, rows, strict=True), 1):
        is_personal = are_twins or 2 * sum(bool(_OCCASION.fullmatch(name)) for name in names) > len(names)
        of_sheet = f"Sheet {sheets.index(report.sheet) + 1}" if report.title else f"Table {at}"
        is_subscale = any(finding.code == "subscale" for finding in report.findings)  # which the user named
        title, sheet = heading_of(report.title), report.sheet or ""
        if not is_plain(title) and (is_personal or (people.in_title(title) and not is_subscale)):
            yield title, f"Table {at}" if len(reports) > 1 and title == report.title else ""
        if not is_plain(sheet) and (is_personal or people.in_sheet(sheet)):
            yield sheet, of_sheet
