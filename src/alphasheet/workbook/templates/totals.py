"""The gradebook's Totals sheet: what each student earned."""

from collections.abc import Sequence

from alphasheet.workbook import style
from alphasheet.workbook.templates.entry import Entry
from alphasheet.workbook.templates.formulas import NO_SCORES
from alphasheet.workbook.templates.page import Page, TemplateBook, area, at

_POINTS = style.COUNT.but(number_format="General")


def add_totals(book: TemplateBook, entry: Entry, names: Sequence[str]) -> None:
    page = Page(book, "Totals", [min(40, max(26, *(len(name) + 2 for name in names))), 12, 12, 12, 12])
    page.title("Totals")
    top = page.row + 2
    totals, shares = (area(top, column, entry.students) for column in (3, 5))
    page.callout(
        f'IF(COUNT({totals})=0,Problem,"The mean is "&FIXED(AVERAGE({totals}),1)&" points, and the median "'
        f'&FIXED(MEDIAN({totals}),1)&"."&IF(COUNT({shares})=0,""," The mean percentage is "'
        f'&FIXED(100*AVERAGE({shares}),0)&"%.")&IF(SUMPRODUCT((Counts>0)*(Maxima&Keys=""))>0,'
        '" An item with no maximum is taken to be out of its best score.",""))',
        NO_SCORES,
        lines=3,
    )
    page.header(["Student", "Class", "Total", "Out of", "Percent"])
    for i, name in enumerate(names):
        row, typed = top + i, f"INDEX(Typed,{entry.top + i},"
        total, out_of = at(row, 3), at(row, 4)
        page.formula(row, 1, f'IFERROR({typed}1)&"","")', name, style.LABEL)
        page.formula(row, 2, f'IFERROR({typed}2)&"","")', "", _POINTS)
        earned = f"INDEX(Cleaned,{i + 1},0)"
        page.formula(row, 3, f'IF(OR(Misread>0,COUNT({earned})=0),"",SUM({earned}))', "", _POINTS)
        page.formula(row, 4, f'IF({total}="","",INDEX(Possible,{i + 1}))', "", _POINTS)
        page.formula(row, 5, f'IF(N({out_of})>0,{total}/{out_of},"")', "", _POINTS.but(number_format="0%"))
    page.freeze(top, 2)
    page.print_only(f"{top - 1}+{entry.students_in_use}", "5")
    page.canvas.is_protected = True
