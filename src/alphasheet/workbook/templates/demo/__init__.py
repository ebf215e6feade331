"""A lesson on both papers, in formulas that need no add-in."""

from alphasheet.core.booklets import plan_booklets
from alphasheet.workbook import style
from alphasheet.workbook.templates.demo.lopez import add_one_blank, add_simulation, add_twenty_runs
from alphasheet.workbook.templates.demo.marinoiu import add_marinoiu
from alphasheet.workbook.templates.demo.self_check import add_self_check
from alphasheet.workbook.templates.page import Page, TemplateBook
from alphasheet.workbook.templates.plan import plan_widths, write_plan, write_rules

_CONTENTS = {
    "1 One blank": "A single missing score sends the textbook alpha above 1. Sparse alpha stays right.",
    "2 Simulation": "The same on a random class whose true alpha is known.",
    "3 Twenty runs": "Twenty such classes, beside the published figures.",
    "4 Booklets": "Gaps on purpose: try 100 items while nobody answers more than 40.",
    "5 Exam marks": "Real marks of 19 students in three exams.",
    "6 Eigen ratio": "How much of those marks a single ability explains.",
    "7 Bootstrap": "How sure that figure is.",
    "8 Resamples": "The workings of the bootstrap.",
    "Self-check": "Whether the alphasheet add-in is installed and gives the right answers.",
}


def build() -> TemplateBook:
    book = TemplateBook("Reliability when scores have gaps")
    _add_start(book)
    add_one_blank(book)
    add_simulation(book)
    add_twenty_runs(book)
    _add_ring(book)
    add_marinoiu(book)
    add_self_check(book)
    return book


def _add_start(book: TemplateBook) -> None:
    page = Page(book, "Start here", [18, 40, 36], pages_tall=1)
    page.title("Reliability when scores have gaps")
    page.prose(
        "A test is reliable when a similar test would rank the students in much the same way. This "
        "workbook shows how to measure that when not everyone answered every item, and how to tell whether "
        "the items measure one thing. It uses ordinary formulas: click a figure to see where it comes "
        "from, and change the yellow cells to see what happens."
    )
    page.heading("The sheets")
    for name, content in _CONTENTS.items():
        page.entry(name, content)
        page.canvas.links[page.row - 2, 0] = f"'{name}'!A1"
    page.heading("Words used here")
    page.entry("Item", "One question or task. Scores have a row per student and a column per item.")
    page.entry("Sparse", "Having gaps, because some students were not given some items. A gap is not a zero.")
    page.entry("Variance", "How far scores lie from their mean: the mean of the squared distances.")
    page.entry(
        "Correlation",
        "How well two items agree on who is strong: 1 fully, 0 not at all, −1 the other way round.",
    )
    page.entry(
        "Alpha",
        "Cronbach's measure of reliability; 0.7 is a common minimum. Guttman had it earlier as lambda-3 "
        "(Lopez calls it lambda-2).",
    )
    page.heading("Sources")
    page.entry(
        "Sheets 1 to 4",
        "Mike Lopez (2007), Estimation of Cronbach's alpha for sparse datasets, 20th Annual Conference of "
        "the NACCQ.",
    )
    page.entry(
        "Sheets 5 to 8",
        "Cristian Marinoiu (2005), The estimation of the accuracy of an indicator in educational testing "
        "theory, using the bootstrap method.",
    )


def _add_ring(book: TemplateBook) -> None:
    plan = plan_booklets(100, 5)
    page = Page(book, "4 Booklets", plan_widths(plan)[:-1], pages_tall=1)
    page.title("Gaps on purpose: a ring of booklets")
    page.prose(
        "Suppose you want to try 100 items, and nobody will sit through more than 40. Split them into five "
        "sets, and deal out five booklets at random. Each shares a set with the next, and the last with "
        "the first (Table 4 of Lopez 2007)."
    )
    page.row += 1
    write_plan(page, plan)
    write_rules(page, plan)
    page.heading("Why it works")
    page.prose(
        "No student has a complete row, so a program that drops incomplete rows is left with nothing. "
        "Sparse alpha needs only correlations. Items of sets A and C never meet, so such pairs are left "
        "out of the average; as long as the sets are alike, the pairs that do meet stand in for them."
    )
    page.prose(
        "The result is the reliability of all 100 items. One student, with 40 of them, is measured less "
        "well: the same formula with k = 40 says how well."
    )
    page.prose(
        "To plan booklets for a test of your own, run: alphasheet template booklets plan.xlsx", style.NOTE
    )
