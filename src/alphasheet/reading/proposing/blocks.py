"""Finds the blocks: columns side by side that share a stem or a set of answers."""

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, is_fractional
from alphasheet.reading import words
from alphasheet.reading.grid import SAMPLE
from alphasheet.reading.naming import NameSeries, is_sentence
from alphasheet.reading.proposing.body import is_finer_than_marks
from alphasheet.reading.proposing.codes import extremes
from alphasheet.reading.proposing.draft import Draft
from alphasheet.reading.ratings import YES_NO
from alphasheet.reading.scores import LONGEST_RATING, USUAL_RATING, WELL_SHORT

_SMALL, _POINTS = "small whole numbers", "points"
FEWEST = 3  # columns, for them to be a block by their answers alone
_LONGEST_SLIDER = 100
_MOST_OF_A_GRID = 0.75  # of its columns reach the top of its scale
_BUT_FOR_SLIPS = 0.95  # of a column's scores
GENERIC = words.ITEM | words.vocabulary("v x i var")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column that has points, and may be an item."""

    at: int  # its index in the Draft
    place: int  # among the columns that are not empty
    family: object  # a scale of words, _SMALL or _POINTS
    low: float
    high: float
    series: NameSeries | None
    is_statement: bool  # its heading is one, and its numbers can be agreement with it
    is_fine: bool  # its numbers are finer than the quarter points that teachers give

    @property
    def stem(self) -> str | None:
        """Of its series, if the names in that differ only in their numbers."""
        return self.series.stem if self.series and self.series.tight else None

    @property
    def is_worded(self) -> bool:
        return self.family not in (_SMALL, _POINTS)

    def is_beside(self, other: "Candidate") -> bool:
        """Another question may stand between two that are answered in words."""
        return abs(self.place - other.place) <= (2 if self.is_worded else 1)

    def is_like(self, other: "Candidate") -> bool:
        """Whether they may share a set of answers, though a class leaves a step or two unused."""
        if self.family != other.family or self.is_worded:
            return self.family == other.family
        if self.is_statement and other.is_statement:  # a negative one may draw only 1 and 2
            return True
        return self.is_tick == other.is_tick and abs(self.high - other.high) <= WELL_SHORT

    @property
    def is_tick(self) -> bool:
        """Whether it has just two answers: 0 and 1, or 1 and 2."""
        return 0 <= self.low <= self.high <= min(2, self.low + 1)


def candidates(draft: Draft) -> list[Candidate]:
    values, found = draft.values, []
    fractional = is_fractional(values)
    fitting = np.where(~fractional & (abs(values) <= LONGEST_RATING), values, np.nan)
    n_scores, n_fitting = (np.count_nonzero(~np.isnan(each), axis=0) for each in (values, fitting))
    small = n_fitting >= _BUT_FOR_SLIPS * n_scores
    whole = np.count_nonzero(fractional, axis=0) == 0
    fine = np.count_nonzero(is_finer_than_marks(values), axis=0) > 0
    places = np.cumsum([bool(n) and j not in draft.excluded for j, n in enumerate(draft.students.entries)])
    shown = np.where(small, fitting, values)
    low, high = (np.nan_to_num(pick.reduce(shown, axis=0)).tolist() for pick in (np.fmin, np.fmax))
    for j in filter(draft.has_points, draft.possible_items()):
        known, own = draft.columns[j], draft.series[j]
        is_slider = draft.table.is_survey and own and own.tight and whole[j] and high[j] <= _LONGEST_SLIDER
        family = known.word_scale or known.words or (_SMALL if small[j] or is_slider else _POINTS)
        if len(draft.value_labels(j)) > 2 and not own:
            family = tuple(draft.value_labels(j).values())
        name = draft.names[j]
        is_statement = is_sentence(name) and "?" not in name and 1 <= low[j] <= high[j] <= USUAL_RATING
        series = draft.series[j if known.copy_of is None else known.copy_of] or own
        found.append(
            Candidate(j, int(places[j]), family, low[j], high[j], series, is_statement, bool(fine[j]))
        )
    return found


def rated_blocks(draft: Draft, columns: list[Candidate]) -> list[list[Candidate]]:
    """The series that hold ratings or ticks, and then the runs of other columns that share their answers."""
    members: dict[object, list[Candidate]] = defaultdict(list)
    for each in columns:
        if each.stem is not None and each.family != _POINTS:
            members[each.stem, each.family].append(each)
    blocks = [block for series in members.values() if (block := _block_in(draft, series))]
    taken = {each.at for block in blocks for each in block}
    for run in _neighbours([each for each in columns if each.at not in taken and each.family != _POINTS]):
        # Beside named scales, background questions with codes of all sizes stand side by side too.
        has_one_top = max(Counter(each.high for each in run).values()) >= _MOST_OF_A_GRID * len(run)
        share_words = run[0].is_worded and len(run) > 1
        share_numbers = len(run) >= FEWEST and (has_one_top or not taken)
        if share_words or share_numbers:
            blocks += _grids(run)
    return sorted(blocks, key=lambda block: block[0].at)


def _block_in(draft: Draft, series: list[Candidate]) -> list[Candidate] | None:
    """The part of a series that shares its answers. A stem such as Q proves little, so it needs more."""
    usual = sorted(series, key=lambda each: each.high)[len(series) // 2]
    pairs = [pair for pair in itertools.pairwise(series) if pair[0].is_like(pair[1]) and not pair[0].is_tick]
    paired = {each.at for pair in pairs for each in pair}
    fit = [each.at for each in series if each.is_like(usual) or each.at in paired]
    block = [each for each in series if fit[0] <= each.at <= fit[-1]]
    is_generic = not usual.stem or (words.only(usual.stem, GENERIC) and not usual.stem[-1].isdigit())
    if is_generic:
        are_together = 2 * np.count_nonzero(np.diff([each.place for each in block]) == 1) >= len(block) - 1
        return block if len(fit) >= FEWEST and are_together else None
    if len(fit) == 2:  # Age3 and Age5 are no scale
        return block if _are_consecutive([draft.short_names[j] for j in fit]) else None
    return block if len(fit) >= FEWEST else None


def _neighbours(columns: list[Candidate]) -> list[list[Candidate]]:
    """Columns side by side that may share their answers."""
    runs: list[list[Candidate]] = []
    for each in columns:
        if runs and each.is_beside(runs[-1][-1]) and each.is_like(runs[-1][-1]):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _grids(run: list[Candidate]) -> list[list[Candidate]]:
    """The run cut where another question stands in it, if each piece is a block by itself."""
    cuts = [0, *(n for n in range(1, len(run)) if run[n].place > run[n - 1].place + 1), len(run)]
    grids = [run[start:end] for start, end in itertools.pairwise(cuts)]
    return grids if min(map(len, grids)) >= FEWEST else [run]


def _are_consecutive(names: list[str]) -> bool:
    numbers = [int(found[-1]) for name in names if (found := re.findall(r"\d{1,9}", name))]
    return len(numbers) < 2 or abs(numbers[0] - numbers[1]) <= 1


def are_ratings(values: Floats) -> bool:
    """For a bare block of numbers: whole ones from 1 to the top of a usual scale, or on both sides of 0."""
    sample = values[:: len(values) // SAMPLE + 1]
    low, high = extremes(sample)
    is_centred = high > 1 and high - 1 <= -low <= high  # as −2 to 2, perhaps with the lowest step unused
    return low + 1 < high <= USUAL_RATING and (low > 0 or is_centred) and not is_fractional(sample).any()


def is_ticked(block: list[Candidate]) -> bool:
    """Whether it has two answers at most. The columns that only mark a page as shown have one."""
    return (
        block[0].family == YES_NO or max(each.high for each in block) - min(each.low for each in block) <= 1
    )
