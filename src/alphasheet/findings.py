"""What alphasheet has to say, as data. Each interface words the remedy in its own terms."""

import shlex
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Interface = Literal["command", "sheet", "formula", "python"]


class Severity(IntEnum):
    """In the order in which findings are said. All but a note are part of the summary."""

    QUESTION = 0  # the reading is in doubt, so there is no verdict
    FAULT = 1  # the scores are wrong until something is corrected
    VERDICT = 2  # what the report was asked for
    ADVICE = 3  # what would make the test better
    NOTE = 4


@dataclass(frozen=True)
class Remedy:
    """A value for one of the options, and when to give it: "If 9 means no answer"."""

    when: str
    setting: str
    values: tuple[str, ...] = ()  # none for a switch

    def worded(self, interface: Interface) -> str:
        """The remedy as a sentence.

        >>> Remedy("If 9 means no answer", "missing", ("9",)).worded("command")
        'If 9 means no answer, give --missing=9'
        """
        value = ",".join(self.values)
        if interface == "command":
            option = "--" + self.setting.replace("_", "-")
            return f"{self.when}, give {option}{f'={shlex.quote(value)}' if value else ''}"
        if interface == "python":
            given = list(self.values) if len(self.values) > 1 else value or True
            return f"{self.when}, pass {self.setting}={given!r}."
        opening = "press Analyse, and " if interface == "formula" else ""
        setting = self.setting.replace("_", " ")
        return f"{self.when}, {opening}in the Setup sheet set {setting} to {value or 'yes'}."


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
