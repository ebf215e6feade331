"""A plan of booklets, who gets which, and a sheet for their scores."""

import math
from pathlib import Path

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.core.booklets import BookletPlan, allocate, expected_precision, plan_booklets
from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_ITEMS
from alphasheet.workbook import style
from alphasheet.workbook.templates import DEFAULT_STUDENTS, results
from alphasheet.workbook.templates.entry import NAME, Entry, add_entry, check_count
from alphasheet.workbook.templates.page import Page, TemplateBook, area, at, relative
from alphasheet.workbook.templates.plan import (
    LETTERS,
    MOST_SETS,
    booklet_names,
    plan_widths,
    write_plan,
    write_rules,
)
from alphasheet.workbook.templates.roster import student_names
from alphasheet.workbook.templates.workings import add_workings

MOST_CELLS = 500_000
_AGREEMENT = {"Weak": 0.1, "Typical quiz": 0.2, "Good": 0.3, "Rating scale": 0.5}
_NOT_GIVEN = style.INPUT.but(fill=style.GREY)


def build(
    items: int, sets: int, pairing: str, seed: int, students: int | None, roster: Path | str | None
) -> TemplateBook:
    check_count(items, "items", 3, MAX_ITEMS)
    check_count(sets, "sets", 3, MOST_SETS, "Each booklet holds two of them.")
    if not isinstance(seed, int) or seed < 0:
        raise AlphasheetError(f"The seed must be a whole number from 0 up, not {seed}.")
    plan = plan_booklets(items, sets, pairing)
    names = student_names(students, roster, max(DEFAULT_STUDENTS["booklets"], 2 * len(plan.booklets)))
    if items * len(names) > MOST_CELLS:
        raise AlphasheetError(
            f"{items:,} items for {len(names):,} students are past the limit of {MOST_CELLS:,} cells. "
            "Make a workbook for each part of the students."
        )
    if len(names) < 2 * len(plan.booklets):
        raise AlphasheetError(
            f"{len(plan.booklets)} booklets need at least {2 * len(plan.booklets)} students, two for each, "
            f"and there are {len(names)}. Use fewer sets{', or a ring' if pairing == 'pairs' else ''}."
        )
    book = TemplateBook("Booklets")
    page = Page(
        book, "Plan", plan_widths(plan), landscape=sets > 12, pages_tall=int(len(plan.booklets) <= 30)
    )
    dealt = allocate(plan, len(names), seed)
    entry = add_entry(book, names, items, "".join(LETTERS[s] * len(own) for s, own in enumerate(plan.sets)))
    live = items <= results.MOST_ITEMS and items * len(names) <= results.MOST_CELLS
    if live:
        results.add_results(book, entry)
        add_workings(book, entry)
    _deal(entry, plan, dealt)
    _write_plan_page(page, entry, plan, dealt, seed, live)
    return book


def _deal(entry: Entry, plan: BookletPlan, dealt: Ints) -> None:
    """Grey out what a student was not given. The colours follow the Booklet column when that is changed."""
    page, names = entry.page, booklet_names(plan)
    for student, booklet in enumerate(dealt):
        page.put(2 + student, 2, names[booklet], NAME.but(align="center", bold=True))
        for s, items in enumerate(plan.sets):
            entry.dress(student, items, style.INPUT if s in plan.booklets[booklet] else _NOT_GIVEN)
    for letter, items in zip(LETTERS, plan.sets, strict=False):
        cells = area(2, entry.left + items.start, entry.students, len(items))
        first, given = relative(cells).partition(":")[0], f'ISNUMBER(SEARCH("{letter}",$B2))'
        page.highlight(cells, given, style.PALE_YELLOW)
        page.highlight(cells, f"ISNUMBER({first})", style.ORANGE, style.WHITE)
        page.highlight(cells, "TRUE", style.GREY)
        page.validate(
            cells,
            "This item is not in this student's booklet. Keep the entry?",
            "custom",
            given,
            insists=False,
        )


def _write_plan_page(page: Page, entry: Entry, plan: BookletPlan, dealt: Ints, seed: int, live: bool) -> None:
    n_sets = len(plan.sets)
    page.title(f"{entry.items:,} items in {len(plan.booklets)} booklets")
    page.prose(
        f"The items are split into {n_sets} sets, and each student answers two of them. The booklets "
        f"overlap, so the reliability of all {entry.items:,} items can still be estimated (Lopez 2007)."
    )
    page.heading("How to use it")
    page.entry(
        "1. Assemble",
        "Number your items so that each set has a like mix of topics and difficulty, and put the booklets "
        "together as in the table below.",
    )
    page.entry(
        "2. Hand out",
        f"The Scores sheet gives each student's booklet, dealt at random (seed {seed}). Do not swap "
        "booklets by ability. If a student took another, change it there.",
    )
    page.entry(
        "3. Type",
        "Type the scores into the yellow cells. Leave a cell empty, or type abs or EX, if the student was "
        "not given the item. An empty cell is never a zero: type 0 for a wrong or skipped answer.",
    )
    shown = "The Results sheet follows as you type" if live else "This plan is too large for live results"
    page.entry(
        "4. Read",
        f"{shown}. Run alphasheet report on this file for alpha with its interval, and for scores that are "
        "fair across booklets.",
    )
    page.heading("The booklets")
    page.put(page.row, n_sets + 3, "Students", style.HEADER)
    top = write_plan(page, plan)
    for row, count in enumerate(np.bincount(dealt).tolist(), top):
        page.formula(
            row,
            n_sets + 3,
            f"COUNTIF(INDEX({entry.page.ref('$1:$1048576')},0,2),{at(row, 1)})",
            count,
            style.COUNT,
        )
    write_rules(page, plan)
    page.heading(f"What to expect from {entry.students:,} students")
    page.prose(
        "It depends on how well the items agree, which you only know afterwards. In 95 of 100 classes the "
        "estimate of alpha lands in the range shown (simulated with normal scores). For a narrower one, "
        "add students."
    )
    page.header(
        [
            "Agreement",
            "Mean correlation",
            "Alpha of all items",
            "Estimate from",
            "Estimate to",
            "Alpha of a booklet",
        ],
        lines=2,
    )
    look = style.FIGURE.but(number_format="0.00")
    for row, (name, mean_r) in enumerate(_AGREEMENT.items(), page.row):
        expected = expected_precision(plan, entry.students, mean_r)
        figures = (mean_r, expected.alpha, expected.low, expected.high, expected.alpha_as_taken)
        page.put(row, 1, name, style.LABEL)
        page.put_row(row, 2, ("undefined" if math.isnan(figure) else figure for figure in figures), look)
