"""The one rule for what a cell means, in ranges, files and DataFrames alike."""

import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from alphasheet.arrays import Floats

# As `tidy` gives them, without a final full stop.
MISSING_MARKS = frozenset(
    """
    - -- --- – — − . ? / #n/a #nv #n/d #n/b #н/д na n/a n.a n/d <na> nan nat null missing blank omitted
    skipped ex exc excused exempt exempted abs ab absent ill sick ungraded unmarked pending dns inc nd ns
    abwesend fehlt gefehlt krank entschuldigt entsch befreit k.a n.b n.e n.t n.v
    absente dispensé dispensée disp excusé excusée malade nn n.n nc n.c n.r
    ausente aus exento exenta np n.p falta faltou dispensado dispensada assente ass esonerato esente
    giustificato afwezig afw afwez ziek vrijgesteld nvt n.v.t frånvarande sjuk fraværende syk syg poissa
    nieobecny nieobecna nieob nb zwolniony zwolniona nepřítomen chyběl chyběla omluven hiányzott
    girmedi gelmedi raporlu muaf yok sakit izin vắng απών απούσα н н/я отсутствует болел болела осв غائب غ
    欠席 欠 病欠 公欠 未提出 未受験 缺考 缺席 缺 请假 病假 事假 免考 未考 결석 결시 미제출
    """.split()  # noqa: SIM905
) | {
    *("needs grading", "needs marking", "requires grading", "not yet graded", "not graded", "not given"),
    *("not applicable", "not answered", "not attempted", "not taken", "no answer", "in progress"),
    *("not available", "not assigned"),
    *("bewertung notwendig", "bisher nicht bewertet", "nicht bewertet", "keine angabe", "in bearbeitung"),
    *("nécessite évaluation", "pas encore évalué", "non noté", "non évalué", "en cours"),
    *("requiere calificación", "sin calificar", "sin calificar aún", "no presentado", "en curso"),
    *("requer avaliação", "ainda não avaliado", "non valutato", "nog niet beoordeeld", "beoordelen vereist"),
    *("wymaga oceny", "требуется оценивание", "valutazione richiesta", "necesita calificación", "要評定"),
    *("not submitted", "no submission", "did not sit", "nicht abgegeben", "non rendu", "no entregado"),
    *("benotung erforderlich", "vaatii arvioinnin", "ei palautettu", "kräver betygssättning"),
}
# Those that only spell a blank, and say nothing about its reason.
PLAIN_BLANKS = frozenset("- -- --- – — − . / na <na> nan nat null blank missing".split())  # noqa: SIM905
PLAIN_BLANKS |= {"not attempted"}  # Open edX says so of work that is not yet due, too
_TRUTH = {
    **dict.fromkeys(("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), 1.0),
    **dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar"), 0.0),
}
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_ERROR_VALUE = re.compile(r"#[¡¿]?[^\W1-9a-z]+(?:/0)?[!?]|#GETTING_DATA|Err:\d+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\0]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x066B: ord(".")}
_UNMISTAKABLE = re.compile(r"-?\d{1,15}(?:\.(?:\d{1,2}|\d{4,}))?")
_WITH_UNIT = re.compile(r"(.*\d) ?(?:pts?|points?|marks?|punkte?|pkt|puntos?|pontos?|punti|punten)\.?")
_OUT_OF = re.compile(r"([^/]+?) ?/ ?\d+(?:[.,]\d+)?")
_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL = re.compile(r"\s*[+-]?\d*([.,])\d+\s*(?:%|/[\s\d.,]+)?\s*")
_DIGITS = re.compile(r"[-0-9.e]*")
_LONGEST_QUOTE = 40
_RUN = 256  # cells that are tried at once as plain numbers
_PLAIN_TYPES = frozenset({float, int, bool, type(None), np.float64, np.int64})


@dataclass(frozen=True)
class CellRule:
    """Reads cells. `decimal` is the table's decimal mark, which only text like "1,250" needs.

    >>> [CellRule().read(cell) for cell in ("2,5", "80%", "1.00 / 2", True, "EX", "seven")]
    [2.5, 0.8, 1.0, 1.0, nan, None]
    """

    decimal: str | None = None
    extra_marks: frozenset[str] = frozenset()
    worth: tuple[tuple[str, float], ...] = ()  # the points that the user gives to words, as `tidy` has those

    @classmethod
    def for_columns(cls, columns: Iterable[Sequence[object]]) -> "CellRule":
        """The rule for a table, with the decimal mark that its unambiguous cells agree on."""
        seen: set[str] = set()
        for column in columns:
            if str in set(map(type, column)):
                for mark in {".", ","} - seen:
                    texts = (cell for cell in column if isinstance(cell, str) and mark in cell)
                    matches = filter(None, map(_DECIMAL.fullmatch, texts))
                    if any(m[1] == mark and not _EITHER_WAY.fullmatch(m[0].strip(" %")) for m in matches):
                        seen.add(mark)
        return cls(seen.pop() if len(seen) == 1 else None)

    def read(self, cell: object) -> float | None:
        """The cell's score; NaN when it is missing; None when it is something else."""
        if cell is None:
            return math.nan
        if isinstance(cell, str):
            return (
                self._checked(float(cell)) if _UNMISTAKABLE.fullmatch(cell) else self._read_text(tidy(cell))
            )
        if isinstance(cell, float):
            return self._checked(cell)
        if not isinstance(cell, numbers.Real | Decimal | np.bool_) or isinstance(cell, np.timedelta64):
            return self._read_text("") if type(cell).__name__ in ("NAType", "NaTType") else None
        try:
            return self._checked(float(cell))
        except OverflowError:
            return None

    def read_all(self, cells: Sequence[Any]) -> list[float | None]:
        """`read` for many distinct cells, at the speed of `float` through runs of plain numbers."""
        read: list[float | None] = []
        for start in range(0, len(cells), _RUN):
            run = cells[start : start + _RUN]
            read += self._plain_numbers(run) or map(self.read, run)
        return read

    def _plain_numbers(self, run: Sequence[Any]) -> list[float] | None:
        kinds = set(map(type, run))
        are_digits = kinds == {str} and self.decimal != "," and _DIGITS.fullmatch("".join(run))
        if self.extra_marks or not (kinds == {float} or are_digits):
            return None
        try:
            values = list(map(float, run))
        except ValueError:
            return None
        return values if math.isfinite(sum(values)) else None

    def why_refused(self, cell: object, address: str) -> str:
        """The message for a cell that `read` gave None for."""
        text = label(cell)
        if is_error_value(cell):
            return f"{address} shows the error {text}. Repair the formula there, or clear the cell."
        if is_formula(cell):
            return (
                f"{address} holds a formula whose result is not stored in the file. Open the file in a "
                "spreadsheet, and save it."
            )
        if self.is_ambiguous(text):
            return (
                f'{address} holds "{text}", which could be {text.replace(",", ".")} or '
                f"{text.replace(',', '')}. Write it in one of those two ways."
            )
        if hasattr(cell, "isoformat"):
            return (
                f"{address} holds a date or time ({text}), not a score. A spreadsheet turns an entry "
                "like 3/4 into a date: type the score as a plain number."
            )
        shown = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
        return f'{address} holds "{shown}", which is not a score. Type a number, or leave the cell empty.'

    @staticmethod
    def is_ambiguous(text: str) -> bool:
        return _EITHER_WAY.fullmatch(text) is not None

    def _checked(self, value: float) -> float | None:
        if self.extra_marks and f"{value:.15g}" in self.extra_marks:
            return math.nan
        return None if math.isinf(value) else value

    def _read_text(self, text: str) -> float | None:
        if self.worth and (points := dict(self.worth).get(text)) is not None:
            return points
        if not text or (text.removesuffix(".") or text) in MISSING_MARKS or text in self.extra_marks:
            return math.nan
        if text in _TRUTH:
            return _TRUTH[text]
        if text[0].isalpha() and "/" not in text:  # Blackboard writes "Needs Grading(8.00)"
            return math.nan if text.partition("(")[0].rstrip() in MISSING_MARKS else None
        if out_of := _OUT_OF.fullmatch(text):
            return self._read_text(out_of[1])
        if with_unit := _WITH_UNIT.fullmatch(text):
            text = with_unit[1]
        text = text.replace("−", "-")
        if text[-1] in _FRACTIONS and re.fullmatch(r"\d* ?", text[:-1]):
            return float(text[:-1].strip() or 0) + _FRACTIONS[text[-1]]
        value = self._number(text.removesuffix("%").rstrip())
        if value is None:
            return None
        return self._checked(value / 100 if text.endswith("%") else value)

    def _number(self, text: str) -> float | None:
        if either := _EITHER_WAY.fullmatch(text):
            if self.decimal is None and either[1] == ",":
                return None
            return float(text.replace(either[1], "." if self.decimal in (None, either[1]) else ""))
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        return float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None


def plain_column(cells: Sequence[Any]) -> Floats | None:
    """The quick way through cells that are all finite numbers or empty, which need no rule."""
    if not set(map(type, cells)) <= _PLAIN_TYPES:
        return None
    try:
        values = np.fromiter(cells, float, len(cells))
    except OverflowError:
        return None
    return None if np.isinf(values).any() else values


@lru_cache(maxsize=4096)  # the rules look at each heading many times
def tidy(text: str) -> str:
    """Text as it is compared: one case, single spaces, one way to write an accent or a wide letter."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_FULL_WIDTH))
    return " ".join(text.split()).casefold()


def label(cell: object) -> str:
    """A cell as a name: 7.0 is "7", and an empty cell is ""."""
    if isinstance(cell, str):
        return str.strip(cell)
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.15g}"
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    text = str(cell).strip()
    return text.removesuffix(" 00:00:00") if hasattr(cell, "isoformat") else text


def is_error_value(cell: object) -> bool:
    """Whether this is a spreadsheet error other than #N/A, such as #DIV/0!."""
    return isinstance(cell, str) and _ERROR_VALUE.fullmatch(cell.strip()) is not None


def is_formula(cell: object) -> bool:
    """Whether a cell holds the text of a formula, for want of its result."""
    return isinstance(cell, str) and cell.startswith("=") and len(cell) > 1


def is_spoilt(cell: object) -> bool:
    """Whether a cell that is no score was meant as one: an error, a bare formula or a number in doubt."""
    if not isinstance(cell, str):
        return isinstance(cell, float)
    if cell[:1].isalpha() and not cell.startswith("Err:"):
        return False
    return is_formula(cell) or is_error_value(cell) or _EITHER_WAY.fullmatch(cell.strip(" %")) is not None


def points_possible(cell: object) -> float | None:
    """The 2 of "1.00 / 2"."""
    if isinstance(cell, str) and "/" in cell and _OUT_OF.fullmatch(tidy(cell)):
        return float(tidy(cell).rpartition("/")[2].replace(",", "."))
    return None


def address(row: int, column: int, sheet: str | None = None) -> str:
    """The address of a cell, counted from 0.

    >>> address(6, 3, "Quiz 1"), address(0, 26)
    ('Quiz 1!D7', 'AA1')
    """
    letters = ""
    column += 1
    while column:
        column, digit = divmod(column - 1, 26)
        letters = chr(65 + digit) + letters
    return f"{sheet}!{letters}{row + 1}" if sheet else f"{letters}{row + 1}"
