"""An empty gradebook that computes its own reliability."""

from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.workbook import style
from alphasheet.workbook.canvas import ConditionalFormat
from alphasheet.workbook.templates import DEFAULT_STUDENTS
from alphasheet.workbook.templates.entry import (
    KEY_ROW,
    MAXIMUM_ROW,
    NAME,
    NOT_GIVEN,
    NOT_SAID,
    SKIPPED,
    SWITCH_ROW,
    Entry,
    add_entry,
    check_count,
)
from alphasheet.workbook.templates.page import Page, TemplateBook, relative
from alphasheet.workbook.templates.results import MOST_CELLS, MOST_ITEMS, add_results
from alphasheet.workbook.templates.roster import student_names
from alphasheet.workbook.templates.totals import add_totals
from alphasheet.workbook.templates.workings import add_workings

_LARGER = "For more, keep the scores in a plain sheet and run alphasheet report on it."


def build(items: int, students: int | None, roster: Path | str | None) -> TemplateBook:
    check_count(items, "items", 2, MOST_ITEMS, _LARGER)
    names = student_names(students, roster, DEFAULT_STUDENTS["gradebook"])
    if items * len(names) > MOST_CELLS:
        raise AlphasheetError(
            f"{items} items for {len(names):,} students are past the limit of {MOST_CELLS:,} scores. "
            f"{_LARGER}"
        )
    book = TemplateBook("Gradebook")
    page = Page(book, "Start here", [16, 40, 34])
    page.title("A gradebook that checks the test")
    page.prose(f"It has room for {len(names):,} students and {items} items, and needs no add-in or macro.")
    page.heading("How to use it")
    page.entry(
        "1. Set up",
        "On the Scores sheet, name the items and the students; rows and columns that you do not use are "
        "ignored. Give each item's maximum. For a multiple-choice item you may give the key (B, or A/C for "
        "either), and then type the letters that students chose.",
    )
    page.entry("2. Type", "Type or paste the scores into the yellow cells. For an absence, type abs or EX.")
    page.entry(
        "3. Blanks",
        f"Say at the top of Scores what a blank means. If {SKIPPED}, it counts as 0. If {NOT_GIVEN}, it is "
        "left out, also of what the total is out of. Until you say, a blank earns nothing and is left out "
        "of the reliability, except that with a key it counts as skipped.",
    )
    page.entry(
        "4. Read",
        "Totals has each student's total and percentage. Results says how reliable the test is and which "
        "items to look at. An entry that cannot be read turns red, and Results names it.",
    )
    page.heading("For more")
    page.prose(
        "With alphasheet installed, press Analyse, or run alphasheet report on this file, for intervals, "
        "fair scores and a comparison of the classes. Do so in any case if earlier answers decided who got "
        "which item: the figures of this workbook are then too low."
    )
    entry = add_entry(book, names, items)
    _add_inputs(entry)
    add_totals(book, entry, names)
    add_results(book, entry)
    add_workings(book, entry)
    # Borders by a rule, since LibreOffice would print pages of empty cells that had their own.
    entry.page.canvas.conditional_formats.append(
        ConditionalFormat(relative(entry.grid), "TRUE", is_boxed=True)
    )
    last_item = f"IF(LastUsed=0,{items},LastUsed)"
    entry.page.print_only(f"{entry.top - 1}+{entry.students_in_use}", f"{entry.left - 1}+{last_item}")
    return book


def _add_inputs(entry: Entry) -> None:
    page, label = entry.page, style.LABEL.but(bold=True)
    page.put(SWITCH_ROW, 1, "A blank means", label)
    switch = page.put(SWITCH_ROW, 2, NOT_SAID, style.INPUT)
    page.validate(switch, "Choose from the list.", "list", f'"{NOT_SAID},{SKIPPED},{NOT_GIVEN}"')
    for row, name in ((MAXIMUM_ROW, "Maximum"), (KEY_ROW, "Key")):
        page.put_row(row, 1, [name, None], label)
        look = style.INPUT.but(fill=style.PALE_BLUE, number_format="@" if row == KEY_ROW else "General")
        page.put_row(row, entry.left, [None] * entry.items, look)
    for student in range(entry.students):
        page.put(entry.top + student, 2, None, NAME.but(align="center"))
        entry.dress(student, range(entry.items), style.INPUT.but(border=None))
