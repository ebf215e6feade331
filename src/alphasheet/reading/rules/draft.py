"""A Layout in the making. A rule reads the Draft and yields claims; the first claim on anything stands."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.findings import Finding
from alphasheet.reading.grid import EMPTY, LETTER, NUMBER, RATING, TEXT, Grid
from alphasheet.reading.layout import Column, Doubt, Layout, Row
from alphasheet.reading.naming import Series, made_distinct, series_of, undecorated
from alphasheet.reading.options import Options
from alphasheet.reading.points import points
from alphasheet.reading.rules.regions import Region
from alphasheet.reading.sheets import Sheet
from alphasheet.reading.systems import is_known_as
from alphasheet.wording import opening

_COLUMN_FIELDS = {each.name for each in fields(Column)}
_GIVES_POINTS = {"key", "versions", "words", "missing"}


@dataclass(frozen=True)
class Claim:
    """Values for fields of a Column, a Row or the Layout. A column's may add what only the rules need:

    that it is `derived`, by what `recipe`, which columns it `adds` up, or that its formula `averages`; that
    its maximum is `marked` in the file; its `family` of answer words; which column it is a `copy_of`.
    """

    about: Literal["column", "row", "table"]
    at: int
    reason: str
    says: Mapping[str, Any]


Claims = Iterator[Claim | Doubt | Finding]


def column(j: int, reason: str = "", **says: Any) -> Claim:
    return Claim("column", j, reason, says)


def row(i: int, reason: str, **says: Any) -> Claim:
    return Claim("row", i, reason, says)


def table(reason: str, **says: Any) -> Claim:
    return Claim("table", 0, reason, says)


@dataclass(frozen=True)
class Setting:
    """What surrounds a table: the user's word, and the other sheets, which may hold a key or a legend."""

    options: Options
    said: Layout = field(default_factory=Layout)
    sheets: Sequence[Sheet] = ()
    selected: bool = False  # someone chose these very cells, so a column that may be an item is one


class Draft:
    """Rows are settled before columns, so `students` and all that rests on it is for the later rules."""

    def __init__(self, region: Region, setting: Setting, names: Sequence[str] | None = None) -> None:
        self.region, self.grid, self.setting, self.options = region, region.grid, setting, setting.options
        self.names, self.topics = (list(names), [""] * len(names)) if names else _headings(region)
        self.columns: list[dict[str, Any]] = [{} for _ in self.names]
        self.rows: dict[int, dict[str, Any]] = {}
        self.table: dict[str, Any] = {}
        self.reasons: dict[str, str] = {}
        self.doubts: list[Doubt] = []
        self.findings: list[Finding] = []
        self._values: Floats | None = None

    def accept(self, claims: Iterable[Claim | Doubt | Finding]) -> None:
        for claim in claims:
            if isinstance(claim, Doubt):
                self.doubts.append(claim)
            elif isinstance(claim, Finding):
                self.findings.append(claim)
            else:
                self._accept(claim)

    def _accept(self, claim: Claim) -> None:
        if claim.about == "table":
            known = self.table
        else:
            known = self.rows.setdefault(claim.at, {}) if claim.about == "row" else self.columns[claim.at]
        new = {name: value for name, value in claim.says.items() if value is not None and name not in known}
        known.update(new)
        if claim.about == "table":
            self.reasons.update(dict.fromkeys(new, claim.reason))
        elif "role" in new:
            known["reason"] = claim.reason
        if _GIVES_POINTS & new.keys():
            self._values = None

    def role(self, j: int) -> str | None:
        return self.columns[j].get("role")

    def having(self, *roles: str | None) -> list[int]:
        """The columns in these roles. None stands for those that are not yet settled."""
        return [j for j, said in enumerate(self.columns) if said.get("role") in roles]

    def rows_having(self, role: str) -> list[int]:
        return sorted(i for i, said in self.rows.items() if said.get("role") == role)

    def student_rows(self) -> Ints:
        kept = np.ones(self.grid.height, bool)
        kept[[i for i, said in self.rows.items() if said.get("role", "student") != "student"]] = False
        kept[: 0 if self.region.header is None else self.region.header + 1] = False
        return np.flatnonzero(kept)

    @cached_property
    def students(self) -> Grid:
        return self.grid.take(self.student_rows())

    @property
    def sample(self) -> Grid:
        return self.students.sample

    @property
    def values(self) -> Floats:
        """The sample's scores, with points for answers and without missing codes, as far as is known."""
        if self._values is None:
            self._values = self.sample.values.copy()
            version = self.having("version")[:1]
            sat = self.sample.texts(version[0]) if version else None
            for j, said in enumerate(self.columns):
                if any(map(said.get, _GIVES_POINTS)) and not said.get("answers"):
                    self._values[:, j] = points(self.sample, j, self.column(j), sat)[0]
        return self._values

    def has_points(self, j: int) -> bool:
        said = self.columns[j]
        return bool(self.students.numeric[j] or said.get("words") or said.get("key") or said.get("versions"))

    @cached_property
    def labels(self) -> list[str]:
        """The columns' names in the Layout."""
        places = (self.grid.column_name(j) for j in range(self.grid.width))
        return made_distinct(name or opening(at) for name, at in zip(self.names, places, strict=True))

    @cached_property
    def short_names(self) -> list[str]:
        return list(map(undecorated, self.names))

    @cached_property
    def series(self) -> list[Series | None]:
        return series_of(self.names)

    def headings(self, j: int) -> list[str]:
        """The column's name, and the other texts between the header and the first student."""
        header = self.region.header
        under = [] if header is None else [i for i in self._early_rows if self.grid.kinds[i, j] == TEXT]
        under = [i for i in under if self.students.scored[j] or i in self.region.headings]
        return [self.names[j], *(self.grid.text(i, j) for i in under)]

    @cached_property
    def _early_rows(self) -> list[int]:
        first = int(np.searchsorted(self.grid.rows, self.students.rows[0]))
        return list(range((self.region.header or 0) + 1, first))

    def added(self) -> set[int]:
        """The columns that a total adds up. One that never varies fits any sum but for a constant."""
        parts = {part for said in self.columns for part in said.get("adds", ())}
        return {j for j in parts if self.sample.distinct[j] > 1}

    def highest(self, j: int) -> float:
        """The stated maximum, or NaN."""
        return float(self.columns[j].get("highest", math.nan))

    def column(self, j: int) -> Column:
        said = {name: value for name, value in self.columns[j].items() if name in _COLUMN_FIELDS}
        place = "" if self.grid.columns[j] < 0 else self.grid.column_name(j).split()[1]
        return Column(self.labels[j], place=place, **said)

    def row_label(self, i: int) -> str:
        kinds = self.grid.kinds[i]  # "Average" is an answer word too
        worded = np.flatnonzero((kinds == TEXT) | (kinds == RATING))
        return self.grid.text(i, int(worded[0])) if len(worded) else ""

    def row(self, i: int) -> Row:
        return Row(int(self.grid.rows[i]) + 1, self.row_label(i), **self.rows[i])


def _headings(region: Region) -> tuple[list[str], list[str]]:
    """Each column's name, and the heading that spans it and its neighbours, as a merged cell does."""
    grid, header = region.grid, region.header
    if header is None:
        return [""] * grid.width, [""] * grid.width
    names = ["" if is_known_as("filler", name) else name for name in grid.row_texts(header)]
    topics = [""] * grid.width
    for i in (header - 1, header + 1):
        adjoins = 0 <= i < grid.height and abs(grid.rows[i] - grid.rows[header]) == 1
        if not adjoins or (grid.kinds[i] == LETTER).sum() > 2 or (grid.kinds[i] == NUMBER).any():
            continue
        texts, filled = grid.row_texts(i), np.flatnonzero(grid.kinds[i] != EMPTY).tolist()
        if i in region.headings or (i < header and len(filled) > 1 and filled[-1] > 1):
            for j, end in zip(filled, [*filled[1:], grid.width], strict=False):
                if i < header and names[j]:
                    end = next((at for at in range(j, end) if not names[at]), end)
                    topics[j:end] = [texts[j] if end > j + 1 else ""] * (end - j)
                names[j] = names[j] or texts[j]
    if len(set(names) - {""}) < sum(map(bool, names)):
        grouped = [f"{topic} {name}".strip() for topic, name in zip(topics, names, strict=True)]
        names = grouped if len(set(grouped) - {""}) == sum(map(bool, grouped)) else names
    return names, topics
