"""What alphasheet has to say, as data. Each interface words the remedy in its own terms."""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

from alphasheet.wording import listed, one_line, shortened

Interface = Literal["command", "sheet", "formula", "python"]


class Terms(NamedTuple):
    """What the interfaces call an option, as far as a Remedy needs that to word itself."""

    flag: str  # in a command
    cell: str  # its heading in the Setup sheet
    sets: str = ""  # what it puts there, if that is fixed
    is_list: bool = False
    is_switch: bool = False
    for_items: bool = False  # each value is a pair such as Q1=10
    names_items: bool = False  # each value is a pair such as Algebra=Q1,Q2


# By option. `reading.layout.fields` fills this, since to import it here would make a cycle.
TERMS: dict[str, Terms] = {}
_ROW_ROLES = {"include": "student", "exclude": "ignored", "key": "key"}  # that such an option gives a row
# What the user of a formula can do in place of giving an option.
_IN_A_FORMULA = {
    "reverse": 'set the argument reverse to "{}"',
    "exclude": "leave {} out of the range",
    "missing": "clear the cells that hold {}",
}
_BEYOND_A_FORMULA = "use the app, or Analyse in Excel"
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
    """Options take "row 5" for a row, or "column E" if the students are columns. "Column E" is an item."""
    return re.fullmatch(r"[Rr]ow \d+|column [A-Z]{1,3}", name) is not None


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


def _quoted(argument: str) -> str:
    return argument if re.fullmatch(r"[\w.:/=+%-]+", argument) else f'"{argument}"'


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
        """The remedy as a sentence."""
        if interface == "command":
            return f"{self.when}, give {self.option}"
        if interface == "python":
            return f"{self.when}, pass {self.setting}={self._in_python()}."
        if interface == "sheet":
            return f"{self.when}, in the Setup sheet {self.edit}."
        step = _IN_A_FORMULA.get(self.setting) if self.values else None
        # Rows are counted from the top of the range, so their numbers are not the sheet's.
        what = "it" if all(map(is_row, self.values)) else ", ".join(self.values)
        return f"{self.when}, {(step or _BEYOND_A_FORMULA).format(what)}."

    @property
    def is_ready(self) -> bool:
        """Whether it can be given as it stands."""
        return bool(self.values) or TERMS[self.setting].is_switch

    def _in_python(self) -> str:
        terms = TERMS[self.setting]
        if not self.values:
            return "True" if terms.is_switch else "…"
        pairs = (each.partition("=") for each in self.values)
        if terms.names_items:
            return repr({name: items.split(",") for name, _, items in pairs})
        if terms.for_items:
            return repr({items: value for items, _, value in pairs})
        return repr(list(self.values) if terms.is_list else self.values[0])

    @property
    def option(self) -> str:
        """As it can be pasted into sh, cmd and PowerShell alike."""
        terms = TERMS[self.setting]
        if not self.values:
            return terms.flag if terms.is_switch else f"{terms.flag} …"
        if terms.for_items or terms.names_items:  # the option is repeated for each pair
            arguments = [re.sub(_UNSAFE, _escaped, each) for each in self.values]
        else:
            unsafe = _UNSAFE + "|[,%]" if terms.is_list else _UNSAFE
            arguments = [",".join(re.sub(unsafe, _escaped, each) for each in self.values)]
        return " ".join(f"{terms.flag}={_quoted(each)}" for each in arguments)

    @property
    def edit(self) -> str:
        """What to do in the Setup sheet."""
        terms, values = TERMS[self.setting], self.values
        if self.setting == "yes":
            return "choose yes beside the proposal"
        if values and self.setting in _ROW_ROLES and all(map(is_row, values)):
            return f"give {listed(values)} the Role {_ROW_ROLES[self.setting]}"
        if terms.sets and terms.is_list:
            which = listed((shortened(each, 60) for each in values), 20) or "those columns"
            others = ", and to ignored for the other items" if self.setting == "items" else ""
            return f"set {terms.cell} to {terms.sets} for {which}{others}"
        if not values and not terms.sets:
            return f"fill in {terms.cell}"
        corrects_keys = self.setting == "key" and all("=" in each for each in values)
        if terms.for_items or terms.names_items or corrects_keys:
            changes = []
            for left, _, right in (each.rpartition("=") for each in values):
                items, text = (right, left) if terms.names_items else (left, right)
                changes.append(f"{text} for {shortened(items, 60)}")
            return f"set {terms.cell} to {listed(changes, 20)}"
        if self.setting == "key":
            return f"set {terms.cell} to {', '.join(values)}, item by item"
        if self.setting == "scale":
            item, _, lowest = values[0].rpartition("=")
            if all(re.fullmatch(r"-?[\d.]+", each) for each in (lowest, *values[1:])):
                which = shortened(item, 60) or "each item"
                return f"set Lowest to {lowest} and Highest to {values[-1]} for {which}"
        return f"set {terms.cell} to {terms.sets or '; '.join(values)}"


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
