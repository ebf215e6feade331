"""Documents that can be sent on: no student's row, and no label that holds any part of a student's name."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import chain, combinations
from typing import Any, TypeVar

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.parts import Axis, Chart, Column, Document, Private, Section, Series, Slip, Table
from alphasheet.report.plain_labels import People, heading_of, is_plain, may_be_a_remark
from alphasheet.wording import shortened

T = TypeVar("T")
# The name of a row that is an occasion and no person, as in one student's own record.
_OCCASION = re.compile(
    r"(week|wk|day|lesson|session|term|month|unit|test|quiz|homework|hw|attempt|round|trial) ?\d+"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(student|pupil|row|column) ?\w{1,4}", re.IGNORECASE)  # a name that any class has
# The labels in which "may" is a word, and only "May" a name.
_IN_SENTENCES = ("Item", "Question", "Answer", "Changed item", "Reason")
# The attributes that code looks up, which must stay as they are even if one happens to be a name.
_KEYS = ("key", "code", "place", "joins", "kind", "highlight", "highlights", "setting", "excerpt_of")
_QUOTE_NO_CELL = ("reversed", "pooled")  # the codes of the notes on reading that quote no cell
_GIVE_NO_MARK = ("no-verdict", "precision")  # the codes of what a small table may still say
_NAME_A_ROW = ("outlier-rows",)  # the codes of the notes that tie a score to a row
_SHORTEST_CUT, _LONGEST_CUT = 8, 120  # characters, to which a report may have shortened a label
_WITHHELD = "(withheld, since it names someone)"
_TOO_FEW = Finding(
    "few-people",
    "With so few people, a mean would give their scores away. The figures are in the Details sheet, and on "
    "the page that lists each of them.",
    Severity.ADVICE,
)


def _row_names(document: Document) -> set[str]:
    names = document.private.people[0] if document.private.people else ()
    return {name for name in names if not _NUMBERED.fullmatch(name)}


def _are_personal_records(documents: Sequence[Document]) -> bool:
    """Whether each table may be one person's own record, as when each student has a sheet.

    Two classes have different rows, and two scales different items. So tables that have the same items and
    rows in common are probably about different people, unless they were pooled, as two terms are.
    """
    tables = [(set(each.private.labels.get("Item", ())), _row_names(each)) for each in documents]
    return not any(each.is_pool for each in documents) and any(
        items == other_items and not rows.isdisjoint(other_rows)
        for (items, rows), (other_items, other_rows) in combinations(tables, 2)
    )


def _is_of_occasions(document: Document) -> bool:
    """Whether most rows are dates or weeks, so that the table is one person's own record."""
    names = _row_names(document)
    return 2 * sum(bool(_OCCASION.fullmatch(name)) for name in names) > len(names)


class Anonymous:
    """Made from all the documents that belong together, since one's label may name another's student."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._people = People(names for each in documents for names in each.private.people)
        self._aliases: dict[str, str] = {}
        for label, alias in chain(self._table_aliases(documents), self._label_aliases(documents)):
            lengths = range(_SHORTEST_CUT, min(len(label), _LONGEST_CUT))
            for form in (label, *(shortened(label, length) for length in lengths)):
                self._aliases.setdefault(form, alias)
        longest_first = sorted(filter(None, self._aliases), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def _table_aliases(self, documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
        """The titles and sheets' names to replace, each with its alias.

        A table may be one person's own. Their name is then in none of its rows, so any unusual label goes.
        """
        own = [each for each in documents if not each.is_pool]
        all_personal = _are_personal_records(documents)
        sheets = list(dict.fromkeys(each.private.sheet for each in own))
        for at, document in enumerate(own, 1):
            is_personal, private = all_personal or _is_of_occasions(document), document.private
            title = heading_of(private.title)
            # A subscale's title is the name that the user gave it, and no line from the sheet.
            is_subscale = any(finding.code == "subscale" for finding in document.findings)
            is_remark = may_be_a_remark(title) and not is_subscale
            if self._people.in_label(title) or is_remark or (is_personal and not is_plain(title)):
                yield title, f"Table {at}" if len(own) > 1 and title == private.title else ""
            if self._people.in_label(private.sheet) or (is_personal and not is_plain(private.sheet)):
                number = sheets.index(private.sheet) + 1
                yield private.sheet, f"Sheet {number}" if private.title else f"Table {at}"

    def _label_aliases(self, documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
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
            if "…" in text:  # a label that was shortened in the middle matches no alias
                text = self._people.without_names(text)
            return part if text == part else text  # an unchanged text keeps its formula, if it has one
        if isinstance(part, Finding | Remedy | Table | Column | Chart | Series | Axis | Slip):
            shown = (each.name for each in fields(part) if each.name not in _KEYS)
            return replace(part, **{name: self._hidden(getattr(part, name)) for name in shown})
        return tuple(map(self._hidden, part)) if isinstance(part, list | tuple) else part

    def document(self, document: Document) -> Document:
        sections = tuple(self._section(section, document.private) for section in document.sections)
        return replace(
            document,
            name=self.hidden(document.name).replace("· , ", "· ").strip(" ·,"),
            size=self.hidden(document.size),
            file=self.hidden(document.file),
            read=self._people.without_names(self.hidden(document.read)),
            sections=(*sections, Section(findings=(_TOO_FEW,))) if document.private.is_small else sections,
            parts=tuple(map(self.document, document.parts)),
        )

    def _section(self, section: Section, private: Private) -> Section:
        findings = self.hidden(tuple(self._findings(section, private)))
        if private.is_small:
            return Section(findings=findings)
        return Section(
            findings=findings,
            tables=tuple(self._shareable(lambda: section.tables)),
            charts=tuple(self._shareable(lambda: section.charts)),
            page_charts=partial(self._shareable, section.page_charts),
            board=partial(self._shareable, section.board),
        )

    def _findings(self, section: Section, private: Private) -> Iterator[Finding]:
        for finding in section.findings:
            if finding.code in _NAME_A_ROW:
                continue
            if finding in private.quoting:
                if finding.severity < Severity.NOTE or finding.code in _QUOTE_NO_CELL:
                    yield self._without_names(finding)
            elif not private.is_small or finding.severity <= Severity.FAULT or finding.code in _GIVE_NO_MARK:
                yield finding

    def _shareable(self, parts: Callable[[], Iterable[Any]]) -> Iterator[Any]:
        return (self.hidden(part) for part in parts() if part.place != "students")

    def _without_names(self, finding: Finding) -> Finding:
        remedies = (each for each in finding.remedies if not self._people.in_sentence(each.worded("sheet")))
        return replace(finding, text=self._people.without_names(finding.text), remedies=tuple(remedies))
