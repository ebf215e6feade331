"""Findings as the page shows them, with a button for each remedy."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from alphasheet.app.layouts import CONTROLS
from alphasheet.app.steps import ABSENT
from alphasheet.errors import QuestionError
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.layout.fields import OPTIONS
from alphasheet.reading.reader import ScoreTable
from alphasheet.wording import listed, shortened

_MOST_NAMED, _LONGEST_NAMES = 2, 24  # on a button
_ON_ITEMS = {"reverse": "Reverse", "exclude": "Leave out", "include": "Count", "credit": "Credit"}
_ON_WORDS = ("words", "missing")
_FIXED: dict[tuple[str, tuple[str, ...]], str] = {
    ("blanks", ("zero",)): "Count them as 0",
    ("blanks", ("missing",)): "Count them as not given",
    ("by", ("none",)): "Keep them apart",
    ("missing", ("none",)): "Count as scores",
}
# The column's control for a choice that has none of its own.
_CONTROL_FOR = {"scales": "words", "items": "role"}
_TO_BE_GIVEN = {"key": "Type the key", "scale": "Type the order", "range": "Give the cells"}


def _named(names: tuple[str, ...]) -> str:
    if len(names) > 1 and (len(names) > _MOST_NAMED or len(listed(names)) > _LONGEST_NAMES):
        return f"these {len(names):,}"
    return shortened(listed(names), _LONGEST_NAMES)


def _label(remedy: Remedy) -> str:
    """What pressing it does.

    >>> _label(Remedy("", "key", ("Q7=B",))), _label(Remedy("", "reverse", tuple("ABCDEFG")))
    ('Use B', 'Reverse these 7')
    """
    setting, values, field = remedy.setting, remedy.values, OPTIONS[remedy.setting][1]
    if not remedy.is_ready:
        return _TO_BE_GIVEN.get(setting, "Choose…")
    if (setting, values) in _FIXED:
        return _FIXED[setting, values]
    if setting in _ON_ITEMS:
        return f"{_ON_ITEMS[setting]} {_named(values)}"
    if setting == "key":
        return f"Use {_named(tuple(each.rpartition('=')[2] for each in values))}"
    if setting == "missing":
        return f"Count {_named(values)} as no score"
    if field.type.choices and field.scope != "column" and values:
        return f"Use {values[0].replace('-', ' ')}"
    return "Read it that way"


def _button(remedy: Remedy) -> dict[str, Any] | None:
    """Where only the user knows the value, it leads to the control for it."""
    field = OPTIONS[remedy.setting][1]
    if remedy.is_ready:
        control = None
    elif (field.scope, field.name) in CONTROLS:
        control = (field.scope, field.name)
    elif field.name in _CONTROL_FOR:
        control = ("column", _CONTROL_FOR[field.name])
    else:
        return None
    return {"label": _label(remedy), "remedy": asdict(remedy), "scope": field.scope, "field": control}


def finding_view(finding: Finding, table: int | None = None, evidence: int | None = None) -> dict[str, Any]:
    return {
        "text": finding.text,
        "severity": finding.severity.name.lower(),
        "items": finding.items,
        "buttons": [button for button in map(_button, finding.remedies) if button],
        "table": table,
        "evidence": evidence,
        "words": (),
    }


def question_view(question: QuestionError, tables: Sequence[ScoreTable]) -> dict[str, Any]:
    """Unknown words get a choice each, in place of the remedies that would treat them all alike."""
    doubts = [(number, doubt) for number, table in enumerate(tables) for doubt in table.doubts]
    findings = []
    for finding, (number, doubt) in zip(question.findings, doubts, strict=True):
        remedies = (each for each in finding.remedies if not (doubt.words and each.setting in _ON_WORDS))
        view = finding_view(replace(finding, remedies=tuple(remedies)), number)
        absences = (doubt.confirmation and doubt.confirmation.missing) or ()
        words = [(word, ABSENT if word in absences else "") for word in doubt.words]
        findings.append(view | {"words": words})
    return {"findings": findings, "hasProposal": question.has_proposal}
