"""The workbook behind the Help button, which needs no connection."""

from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.excel.places import DOCTOR
from alphasheet.workbook.templates.page import Page, TemplateBook


def help_book() -> TemplateBook:
    book = TemplateBook("alphasheet's functions")
    page = Page(book, "Functions", [16, 40, 40])
    page.title("alphasheet's functions")
    page.prose(
        "Put a row per student and a column per item, and leave a blank for an item that was not given. "
        "Then click Analyse on the Reliability tab, or type one of these formulas. In Excel 2019 or earlier, "
        "select the cells for a table first, and enter its formula with Ctrl+Shift+Enter."
    )
    page.heading("When a formula shows an error")
    page.entry("#VALUE!, #NUM!", "Type =RELIABILITY(…) on the same range: it gives the reason in words.")
    page.entry("#N/A", f"Python did not start. Self-check shows the error. {DOCTOR}")
    for function in FUNCTIONS.values():
        page.heading(function.name)
        page.entry(f"Gives a {function.gives}", function.help)
        for argument in function.arguments:
            page.entry(argument.name if argument.default is None else f"[{argument.name}]", argument.help)
        page.entry("Example", function.example)
    return book
