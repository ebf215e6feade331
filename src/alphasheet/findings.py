"""What alphasheet has to say, as data. Each interface words the remedy in its own terms."""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from alphasheet.wording import listed, one_line, shortened

Interface = Literal["command", "sheet", "formula", "python"]

# What the Setup sheet calls each cell.
SETUP_LABELS = {
    "role": "Role",
    "scale": "Scale or topic",
    "reversed": "Reversed",
    "key": "Key",
    "lowest": "Lowest",
    "highest": "Highest",
    "words": "Answer words",
    "question": "Same as item",
    "version": "Version",
    "pass_mark": "Pass mark",
    "blanks": "Blanks",
    "missing": "Missing codes",
    "kind": "Kind of table",
    "attempts": "Attempts",
    "orientation": "Layout",
    "header": "Heading row",
    "area": "Cells",
    "by": "Groups to compare",
    "subscales": "Subscales",
    "model": "Model",
    "decimal": "Decimal mark",
    "confidence": "Confidence",
    "n_resamples": "Resamples",
    "seed": "Seed",
    "sheet": "Sheet of scores",
    "only": "Only this sheet",
}
# The cell that says what an option says, where it has another name; and what goes into it, if that is fixed.
SETUP_CELLS = {
    "items": ("role", "item"),
    "include": ("role", "item"),
    "exclude": ("role", "ignored"),
    "reverse": ("reversed", "yes"),
    "markers": ("kind", "markers"),
    "layout": ("orientation", None),
    "range": ("area", None),
    "scale": ("words", None),
}
ROW_ROLES = {"include": "student", "exclude": "ignored", "key": "key"}  # of a row that such an option names
LIST_OPTIONS = ("items", "include", "exclude", "reverse", "missing", "scale", "key")
_FLAGS = {"n_resamples": "resamples", "subscales": "subscale"}
# Double quotes are the only ones that sh, cmd and PowerShell share. These are not safe even within them.
_UNSAFE = r"""["“”„$`\\!\x00-\x1f\x7f-\x9f]|%(?!$)"""
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4})")


def unescaped(text: str) -> str:
    r"""A name from a command that a remedy gave.

    >>> unescaped(r"Why\x2c and how?")
    'Why, and how?'
    """
    return _ESCAPE.sub(lambda found: chr(int(found[1][1:], 16)), text)


def is_row(name: str) -> bool:
    """Options take "row 5" for a row that has no name to go by, or "column E" if the students are columns."""
    return re.fullmatch(r"[Rr]ow \d+|column [A-Z]{1,3}", name) is not None


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


class Severity(IntEnum):
    """In the order in which findings are said. Those above a note are part of the summary."""

    QUESTION = 0  # the reading is in doubt, so there is no verdict
    FAULT = 1  # the scores are wrong until something is corrected
    VERDICT = 2  # what the report was asked for
    ADVICE = 3  # what would make the test better
    NOTE = 4  # how the file was read, or what to do about it
    DETAIL = 5  # how a figure was reached, or that a check found nothing; shown with all the tables


@dataclass(frozen=True)
class Remedy:
    """A value for one of the options, and when to give it: "If 9 means no answer"."""

    when: str
    setting: str
    values: tuple[str, ...] = ()  # none for a switch, or where only the user knows them

    def worded(self, interface: Interface) -> str:
        """The remedy as a sentence.

        >>> Remedy("If 9 means no answer", "missing", ("9",)).worded("command")
        'If 9 means no answer, give --missing=9'
        """
        if interface == "command":
            return f"{self.when}, give {self.option}"
        if interface == "python":
            unknown = "True" if self.setting == "markers" else "…"
            given = (
                list(self.values)
                if len(self.values) > 1 or self.setting in LIST_OPTIONS
                else "".join(self.values)
            )
            return f"{self.when}, pass {self.setting}={repr(given) if self.values else unknown}."
        opening = "press Analyse, and " if interface == "formula" else ""
        return f"{self.when}, {opening}in the Setup sheet {self.edit}."

    @property
    def option(self) -> str:
        """As it can be pasted into sh, cmd and PowerShell alike."""
        flag = "--" + _FLAGS.get(self.setting, self.setting).replace("_", "-")
        if not self.values:
            return flag if self.setting == "markers" else f"{flag} …"
        unsafe = _UNSAFE + "|[,%]" if self.setting in LIST_OPTIONS else _UNSAFE
        value = ",".join(re.sub(unsafe, _escaped, each) for each in self.values)
        return f"{flag}={value}" if re.fullmatch(r"[\w.:/=+%-]+", value) else f'{flag}="{value}"'

    @property
    def edit(self) -> str:
        """What to do in the Setup sheet."""
        name, fixed = SETUP_CELLS.get(self.setting, (self.setting, None))
        cell, values = SETUP_LABELS.get(name, name), self.values
        if values and self.setting in ROW_ROLES and all(map(is_row, values)):
            return f"give {listed(values)} the {SETUP_LABELS['role']} {ROW_ROLES[self.setting]}"
        if name in ("role", "reversed"):
            which = listed((shortened(each, 60) for each in values), 20) or "those columns"
            others = ", and to ignored for the other items" if self.setting == "items" else ""
            return f"set {cell} to {fixed} for {which}{others}"
        if not values and not fixed:
            return f"fill in {cell}"
        if name == "key" and all("=" in each for each in values):
            pairs = (each.rpartition("=") for each in values)
            return (
                f"set {cell} to {listed((f'{key} for {shortened(item, 60)}' for item, _, key in pairs), 20)}"
            )
        if name == "key":
            return f"set {cell} to {', '.join(values)}, item by item"
        if name == "words":
            item, _, lowest = values[0].rpartition("=")
            if all(re.fullmatch(r"-?[\d.]+", each) for each in (lowest, *values[1:])):
                which = shortened(item, 60) or "each item"
                return f"set Lowest to {lowest} and Highest to {values[-1]} for {which}"
        return f"set {cell} to {fixed or '; '.join(values)}"


@dataclass(frozen=True)
class Finding:
    """Code branches on `code`, never on `text`, which names no option."""

    code: str
    text: str
    severity: Severity = Severity.NOTE
    items: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()

    def worded(self, interface: Interface) -> str:
        return " ".join([self.text, *(remedy.worded(interface) for remedy in self.remedies)])

    def for_terminal(self) -> str:
        """Each remedy has a line to itself, so that it can be pasted."""
        return "\n  ".join(map(one_line, [self.text, *(each.worded("command") for each in self.remedies)]))
