"""What is known of the systems that export gradebooks, as data. Patterns are searched in tidied labels."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from alphasheet.reading.cells import tidy

_KNOWN = {
    "Blackboard": {
        "total": r"\[[^\]]*: ?(?:up to|bis zu|jusqu'à|hasta|até|maximaal) \d",
        "dummy": r"_previewuser$",
        "maximum": r"\[[^\]]*: ?([\d.,]+) [^\]]*\] ?\|\d+$",
    },
    "Brightspace": {
        "total": r" (?:num[eé]ra[td](?:or|eur)|d[eé]nomina[td](?:or|eur)|scheme symbol)$"
        r"| weighted grade(?: <.*)?$",
        "fact": r"^orgdefinedid$",
        "dummy": r"^zzstudent$|^zzdemo$",
        "maximum": r"maxpoints:([\d.,]+)",
    },
    "Canvas": {
        "total": r"(?:^| )(?:current|final|override) (?:score|points|grade)$|^n (?:in)?correct$"
        r"|^\((?:read only|schreibgeschützt|lecture seule|s[oó]lo lectura|somente leitura)\)$",
        "dummy": r"^(?:student,? test|test student|testteilnehmer|étudiant test|aluno de teste)$"
        r"|^estudiante de prueba$|^prueba,? estudiante de$",
        "dummy login": r"^(?=.*\d)[0-9a-f]{8,}$",
    },
    "Gradescope": {
        "fact": r"(?:^| - )(?:max points|submission (?:time|count|id)|view count|lateness.*)$",
        "maximum": r"\(([\d.,]+) ?(?:pts?|points?|marks?|p|pkt|punkte|puntos|pontos|punti|punten|be)\.?\)",
    },
    "ILIAS": {
        "total": r"^test ?(?:results|ergebnis) (?:in|als) |^rank of participant$",
        "fact": r"^(?:maximum available points|total number of questions|questions already answered)"
        r"|^(?:scored )?pass$|^(?:bewerteter )?durchlauf$|^total (?:number of )?participants$|^median of",
    },
    "Kahoot": {
        "sole sheet": r"^kahoot! summary$",
        "export": r"^total score \(points\)$",
        "fact": r"^(?:in)?correct answers$|^answer (?:streak|time)",
    },
    "LimeSurvey": {
        "survey": r"^(?:submitdate|lastpage|startlanguage|last page|start language)$|\[sq\d+\]$",
        "fact": r"^(?:submitdate|last ?page|start ?language|seed|token|startdate|datestamp|ipaddr|refurl)$"
        r"|^(?:letzte seite|zufallsgeneratorstartwert|dernière page|tête de série|última página|semilla)$"
        r"|^(?:interview|group)time|^(?:total|group|question) time\b|\[(?:other|comment)\]$",
    },
    "Open edX": {"fact": r"\(possible\)$|^enrollment (?:status|track)$", "total": r"\(avg\)$"},
    "SurveyMonkey": {
        "survey": r"^(?:respondent ?id|collector ?id)$",
        "fact": r"^(?:respondent ?id|collector ?id|ip ?address|custom data.*)$",
        "filler": r"^(?:open-ended )?response$",
    },
    "Moodle": {
        "total": r"total \((?:real|percentage|letter)\)$",
        "fact": r"^last downloaded from",
        "slot": r"^\w{1,2}\.? ?\d+ ?/[\d.,]+$",
        "maximum": r"[^\d/ ].*/ ?([\d.,]+)\)?$|^\(?/ ?([\d.,]+)\)?$",
    },
    "Qualtrics": {
        "total": r"^sc\d+$|importid.: ?.sc_",
        "fact": r"^(?:progress|finished|location ?l(?:at|ong)itude|external ?reference)$|^q_[a-z]{4}"
        r"|^q\d.*_(?:text|do(?:_\w+)?|first click|last click|page submit|click count)$"
        r'|importid.: ?["\'](?!qid|sc_|embedded)',
        "dummy": r"^survey preview$",
        "survey": r"^response ?id$",
        "filler": r"^{.importid",
    },
    "ZipGrade": {
        "total": r"^percent ?correct$",
        "fact": r"^(?:possible ?(?:points|pts)|num ?questions|quiz(?:name|class|created)|dataexported)$",
    },
    "hand-kept": {"maximum": r"(?:\bmax\w*\.?:?|\bout of|\bsur) ?([\d.,]+)"},
}

# How exports mark a question that was given and left unanswered. Moodle's quizzes have a dash.
SKIP_MARKS = ("not answered", "no answer", "skipped", "omitted")


@cache
def _pattern(role: str) -> re.Pattern[str]:
    return re.compile("|".join(known[role] for known in _KNOWN.values() if role in known))


@lru_cache(maxsize=4096)
def is_known_as(role: str, text: str) -> bool:
    """Whether some system labels it like this: a "total", a "fact" about a student, a "dummy" student, a
    column that only a "survey" or an "export" has, a quiz's "slot" for a question, the "filler" under a
    heading, or the "sole sheet" of a workbook whose others repeat it.
    """
    return _pattern(role).search(tidy(text)) is not None


def is_an_export(headings: Sequence[str]) -> bool:
    """Whether one system has several of these headings. One alone, such as Progress, may be anybody's."""
    tidied = list(map(tidy, headings))
    own = (
        re.compile("|".join(known.get(role, "$^") for role in ("fact", "total"))) for known in _KNOWN.values()
    )
    return any(sum(bool(pattern.search(text)) for text in tidied if text) > 1 for pattern in own)


def stated_maximum(text: str) -> float | None:
    """The points possible that a heading gives.

    >>> [*map(stated_maximum, ["Q. 9 /2,00", "1: Limits (10.0 pts)", "Quiz 1 (88210)", "Quiz 3/10"])]
    [2.0, 10.0, None, None]
    """
    match = _pattern("maximum").search(tidy(text))
    number = next(filter(None, match.groups())) if match and not re.search(r"\d/\d+$", text) else ""
    return float(number.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", number) else None
