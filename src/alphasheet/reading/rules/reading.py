"""Reads one block as scores, and says which cells were used and what was left out."""

from collections import Counter

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_size
from alphasheet.reading.cells import label
from alphasheet.reading.naming import all_named
from alphasheet.reading.options import Options
from alphasheet.reading.rules import words
from alphasheet.reading.rules.answers import (
    Key,
    key_in_row,
    responses,
    scale_of,
    score_against,
    score_words,
    unnamed_key,
    versions,
)
from alphasheet.reading.rules.attempts import settle_attempts
from alphasheet.reading.rules.blocks import Block
from alphasheet.reading.rules.checks import check_cells, check_row_lengths
from alphasheet.reading.rules.columns import (
    leave_out_facts,
    leave_out_text,
    name_columns,
    unread_answers,
)
from alphasheet.reading.rules.derived import leave_out_derived
from alphasheet.reading.rules.describing import (
    Reading,
    case_names,
    count_marks,
    item_names,
    left_out_notes,
    name_by_place,
    plain_area,
    span,
)
from alphasheet.reading.rules.frame import ABOUT, ASKED, WORKED_OUT, Frame
from alphasheet.reading.rules.grid import LETTER, MARK, NUMBER, Grid
from alphasheet.reading.rules.long import find_long_columns, read_long
from alphasheet.reading.rules.pairs import keep_only_scores
from alphasheet.reading.rules.roll import KEY
from alphasheet.reading.rules.rows import Rows, sort_rows
from alphasheet.reading.rules.strangers import leave_out_strangers
from alphasheet.reading.scores import Responses, Scores
from alphasheet.wording import listed


class UnscoredError(AlphasheetError):
    """A table holds answers, and there is no way to give them points."""


def read_block(block: Block, options: Options, outside_key: dict[str, object]) -> Reading | None:
    """None without two items and two students. `outside_key` has answers by item name."""
    rows = sort_rows(block)
    if len(rows.students) < 2:
        return None
    frame = Frame.of(block, rows)
    if options.layout in (None, "long") and (found := find_long_columns(frame, options.layout == "long")):
        return read_long(frame, found, options)
    if not rows.of_kind(KEY) and not options.key and (at := unnamed_key(frame)) is not None:
        rows = Rows(np.delete(rows.students, at), rows.others | {int(rows.students[at]): KEY})
        frame = Frame.of(block, rows)
    return _Wide(block, rows, frame, options).read(outside_key)


class _Wide:
    """A table with a row per student."""

    def __init__(self, block: Block, rows: Rows, frame: Frame, options: Options) -> None:
        self.block, self.rows, self.frame, self.options = block, rows, frame, options
        self.key: Key = {}  # when there is one key for everybody
        self.notes: list[str] = []

    def read(self, outside_key: dict[str, object]) -> Reading | None:
        frame, options = self.frame, self.options
        items = self._choose_items(outside_key)
        if len(items) < 2 or (len(unread_answers(frame)) > max(2, len(items)) and not options.items):
            self._refuse_unread_answers()
            return None
        if (
            sum(words.only(frame.names[j], words.STATISTIC, words.BESIDE_STATISTIC) for j in items)
            > len(items) / 2
            and not options.items
            and not any(words.has(name, words.PERSON) for name in frame.names)
        ):
            return None  # figures on the items, not their scores
        check_size(frame.grid.height, len(items))
        plain = [j for j in items if j not in frame.scored]
        check_row_lengths(self.block, frame, plain)
        check_cells(frame, plain, doubt_codes=not options.items)
        values = frame.grid.values[:, items]
        for at, j in enumerate(items):
            values[:, at] = frame.scored.get(j, values[:, at])
            if np.isnan(frame.maxima[j]):
                frame.maxima[j] = frame.possible_in_cells(j) or np.nan
        if np.count_nonzero(~np.isnan(values).all(axis=1)) < 2:
            return None
        names = [j for j in name_columns(frame) if j not in items]
        attempts = settle_attempts(frame, names, values, options.attempts)
        students = frame.grid.take(attempts.rows)
        scores = Scores(
            attempts.values,
            item_names(self.block, frame, items),
            case_names(students, names or self._id_column()),
            None if np.isnan(frame.maxima[items]).all() else frame.maxima[items],
            count_marks(students, items),
            (self._where(items), *self.notes, *attempts.notes, *left_out_notes(self.block, self.rows, frame)),
            self._responses(students, items),
        )
        as_they_stand = not (
            frame.scored or options.missing or options.decimal or students.height < frame.grid.height
        )
        return Reading(scores, plain_area(students, items) if as_they_stand else None, frame.names)

    def _choose_items(self, outside_key: dict[str, object]) -> list[int]:
        frame, options = self.frame, self.options
        chosen = all_named(options.items, self._names_or_places())
        paired = [] if chosen else keep_only_scores(frame)
        if not paired:
            leave_out_facts(frame)
        for j in chosen:
            frame.left_out.pop(j, None)
        if options.items and (chosen or "items" not in options.shared):
            frame.leave_out(sorted(set(frame.remaining()) - set(chosen)), ASKED)
        self._score_letters(outside_key)
        if chosen:
            worded = [j for j in chosen if j not in frame.scored and scale_of(frame, j)]
        else:
            frame.leave_out(all_named(options.exclude, self._names_or_places()) if paired else [], ASKED)
            worded = leave_out_text(frame)
        if len(frame.remaining()) < 2:
            return []
        self.notes += score_words(frame, worded)
        if not chosen and not paired:
            summed = leave_out_derived(frame)
            if not options.range:
                leave_out_strangers(frame, summed)
        frame.leave_out(all_named(options.exclude, self._names_or_places()), ASKED)
        return frame.remaining()

    def _names_or_places(self) -> list[str]:
        return [name or name_by_place(self.frame.grid, j) for j, name in enumerate(self.frame.names)]

    def _score_letters(self, outside_key: dict[str, object]) -> None:
        frame, grid, key_rows = self.frame, self.block.grid, self.rows.of_kind(KEY)
        lettered = [
            j
            for j in frame.remaining()
            if 2 * frame.grid.counts[LETTER, j] > frame.grid.counts[NUMBER:, j].sum()
        ]
        version = np.zeros(frame.grid.height, np.intp)
        if self.options.key and (lettered or "key" not in self.options.shared):
            keys, source = [self._given_key(lettered)], "the key given"
        elif key_rows:
            column, version = versions(frame, grid, key_rows)
            frame.leave_out([] if column is None else [column], ABOUT)
            keys, source = (
                [key_in_row(frame, grid, i) for i in key_rows],
                f"the key in {listed(map(grid.row_name, key_rows))}",
            )
        else:
            found = {j: outside_key.get(words.item_number(frame.names[j])) for j in lettered}
            keys, source = (
                [{j: cell for j, cell in found.items() if cell}],
                "the key elsewhere in the workbook",
            )
        if any(keys):
            score_against(frame, keys, version)
            self.key = keys[0] if len(keys) == 1 else {}
            self.notes.append(f"Answers were scored 1 or 0 against {source}. No answer is no score, not 0.")
            copies = [
                j for j in frame.remaining() if j not in frame.scored and self._repeats_a_scored_column(j)
            ]
            frame.leave_out(copies, WORKED_OUT)

    def _repeats_a_scored_column(self, j: int) -> bool:
        own = np.nan_to_num(self.frame.grid.values[:, j])
        return bool(own.any()) and any(
            np.array_equal(own, np.nan_to_num(points)) for points in self.frame.scored.values()
        )

    def _given_key(self, lettered: list[int]) -> Key:
        frame, key = self.frame, self.options.key
        answers = list(key[0]) if len(key) == 1 else key
        for columns in (
            lettered,
            [j for j in lettered if frame.in_series(j)],
            [j for j in frame.remaining() if frame.in_series(j)],
            frame.remaining(),
        ):
            if len(columns) == len(answers):
                return dict(zip(columns, answers, strict=True))
        raise AlphasheetError(
            f"The key has {len(answers)} answers, and the table has {len(lettered)} columns of letters."
        )

    def _refuse_unread_answers(self) -> None:
        grid, columns = self.frame.grid, unread_answers(self.frame)
        if len(columns) < 2 or self.options.items:
            return
        codes = Counter(grid.codes[:300, columns][grid.kinds[:300, columns] > MARK].tolist())
        seen = listed(sorted(f'"{label(grid.lexicon.cells[code])[:30]}"' for code, _ in codes.most_common(7)))
        where = span(grid, columns[0], columns[-1])
        raise UnscoredError(
            f"{where} holds answers such as {seen}, and their points are not known. For right and wrong "
            "answers, "
            "add a row named KEY or use --key. For ratings or grades, list them from lowest to highest "
            "with --scale."
        )

    def _responses(self, students: Grid, items: list[int]) -> Responses | None:
        if self.options.attempts == "mean":
            return None
        if self.key:
            return responses(
                students, [j if j in self.key else None for j in items], [self.key.get(j) for j in items]
            )
        # Scanner exports have each student's letter, then the key's, then the points.
        if all(
            j > 1
            and words.has(self.frame.names[j - 1], words.KEY)
            and len(np.unique(students.codes[:, j - 1])) == 1
            and students.counts[LETTER, j - 2]
            for j in items
        ):
            return responses(students, [j - 2 for j in items], [students.cell(0, j - 1) for j in items])
        return None

    def _id_column(self) -> list[int]:
        frame = self.frame
        facts = [j for j, reason in sorted(frame.left_out.items()) if reason == ABOUT]
        return [
            j
            for j in facts
            if len(np.unique(frame.sample.codes[:, j])) > 0.9 * frame.sample.height
            and not words.has(frame.names[j], words.FACT - words.ID - words.NUMBERING - words.PERSON)
        ][:1]

    def _where(self, items: list[int]) -> str:
        grid, header = self.frame.grid, self.block.header
        lying = "a column per student" if grid.turned else "a row per student"
        named = "no header" if header is None else f"the item names in {self.block.grid.row_name(header)}"
        doubt = len(items) > 2 * grid.height and not (grid.turned or self.options.layout)
        advice = " If the items are in the rows, use --layout items-in-rows." if doubt else ""
        return f"Scores were read from {span(grid, items[0], items[-1])}, with {lying} and {named}.{advice}"
