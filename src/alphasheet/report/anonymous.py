"""Documents that can be sent on: no student's row, and no label that holds any part of a student's name."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import chain, combinations
from typing import Any, TypeVar

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.parts import Axis, Chart, Column, Document, Section, Series, Slip, Table
from alphasheet.report.plain_labels import People, heading_of, is_plain, may_be_a_remark
from alphasheet.wording import shortened

T = TypeVar("T")
# How a row is called that is an occasion, and so no person.
_OCCASION = re.compile(
    r"(week|wk|day|lesson|session|term|month|unit|test|quiz|homework|hw|attempt|round|trial) ?\d+"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(student|pupil|row|column) ?\w{1,4}", re.IGNORECASE)  # as in any class
_IN_SENTENCES = ("Item", "Changed item", "Reason")  # labels in which "may" is a word, and only "May" a name
_NOT_SHOWN = ("key", "code", "place", "joins", "kind", "mark", "setting", "excerpt_of", "marks")
_NAMES_NOBODY = ("reversed", "pooled")  # of the notes on how a file was read
_WITHHELD = "(withheld, since it names someone)"


class Anonymous:
    """Made from all the documents that belong together, since one's label may name another's student."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._people = People(names for each in documents for names in each.private.people)
        self._aliases: dict[str, str] = {}
        for label, alias in chain(self._of_tables(documents), self._of_labels(documents)):
            # A sentence or a heading may have it cut short.
            for form in (label, *(shortened(label, most) for most in range(8, min(len(label), 120)))):
                self._aliases.setdefault(form, alias)
        longest_first = sorted(filter(None, self._aliases), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def _of_tables(self, documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
        """A table may also be one person's, who is then in none of its rows."""
        own = [each for each in documents if not each.is_pool]
        rows = [set(each.private.people[0] if each.private.people else ()) for each in own]
        rows = [{name for name in names if not _NUMBERED.fullmatch(name)} for names in rows]
        items = [set(each.private.labels.get("Item", ())) for each in own]
        # Classes have other rows, and scales other items. Tables that share both differ in whose they are,
        # unless they were pooled, as two terms are.
        are_twins = len(own) == len(documents) and any(
            items[i] == items[j] and not rows[i].isdisjoint(rows[j])
            for i, j in combinations(range(len(own)), 2)
        )
        sheets = list(dict.fromkeys(each.private.sheet for each in own))
        for at, (document, names) in enumerate(zip(own, rows, strict=True), 1):
            is_personal = are_twins or 2 * sum(bool(_OCCASION.fullmatch(name)) for name in names) > len(names)
            sheet, whole, title = (
                document.private.sheet,
                document.private.title,
                heading_of(document.private.title),
            )
            is_subscale = any(finding.code == "subscale" for finding in document.findings)  # the user's name
            is_remark = may_be_a_remark(title) and not is_subscale
            if self._people.in_label(title) or is_remark or (is_personal and not is_plain(title)):
                yield title, f"Table {at}" if len(own) > 1 and title == whole else ""
            if self._people.in_label(sheet) or (is_personal and not is_plain(sheet)):
                yield sheet, f"Sheet {sheets.index(sheet) + 1}" if whole else f"Table {at}"

    def _of_labels(self, documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
        """Each is called by its place among its kind, with a number that no other has taken."""
        for noun in dict.fromkeys(noun for each in documents for noun in each.private.labels):
            labels = dict.fromkeys(label for each in documents for label in each.private.labels.get(noun, ()))
            holds_a_name = self._people.in_sentence if noun in _IN_SENTENCES else self._people.in_label
            for at, label in enumerate(labels, 1):
                if holds_a_name(label):
                    alias = f"{noun} no. {at}" if f"{noun} {at}" in labels else f"{noun} {at}"
                    yield label, _WITHHELD if noun == "Reason" else alias

    def hidden(self, part: T) -> T:
        """Any part of a document, with each such label replaced."""
        found: T = self._hidden(part) if self._aliases else part
        return found

    def _hidden(self, part: Any) -> Any:
        if isinstance(part, str):
            text = self._pattern.sub(lambda found: self._aliases[found[0]], part)
            text = self._people.without_names(text) if "…" in text else text  # cut in some other way
            return part if text == part else text  # a text that a formula gives stays one
        if isinstance(part, Finding | Remedy | Table | Column | Chart | Series | Axis | Slip):
            shown = (each.name for each in fields(part) if each.name not in _NOT_SHOWN)
            return replace(part, **{name: self._hidden(getattr(part, name)) for name in shown})
        return tuple(map(self._hidden, part)) if isinstance(part, list | tuple) else part

    def document(self, document: Document) -> Document:
        sections = tuple(self._section(section, document) for section in document.sections)
        return replace(
            document,
            name=self.hidden(document.name).replace("· , ", "· ").strip(" ·,"),
            size=self.hidden(document.size),
            file=self.hidden(document.file),
            read=self._people.without_names(self.hidden(document.read)),
            sections=sections,
            parts=tuple(map(self.document, document.parts)),
        )

    def _section(self, section: Section, document: Document) -> Section:
        findings = (
            self._without_names(finding) if finding in document.private.quoting else finding
            for finding in section.findings
            if finding not in document.private.quoting
            or finding.severity < Severity.NOTE
            or finding.code in _NAMES_NOBODY
        )
        return Section(
            findings=self.hidden(tuple(findings)),
            tables=tuple(self._of_nobody(lambda: section.tables)),
            charts=tuple(self._of_nobody(lambda: section.charts)),
            page_charts=partial(self._of_nobody, section.page_charts),
            board=partial(self._of_nobody, section.board),
        )

    def _of_nobody(self, parts: Callable[[], Iterable[Any]]) -> Iterator[Any]:
        return (self.hidden(part) for part in parts() if part.place != "students")

    def _without_names(self, finding: Finding) -> Finding:
        remedies = (each for each in finding.remedies if not self._people.in_sentence(each.worded("sheet")))
        return replace(finding, text=self._people.without_names(finding.text), remedies=tuple(remedies))
