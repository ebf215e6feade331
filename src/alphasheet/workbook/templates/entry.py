"""The sheet that scores are typed into. It holds no formula, so it can be sorted, cut and pasted into."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass

from alphasheet.errors import AlphasheetError
from alphasheet.workbook import style
from alphasheet.workbook.style import Look
from alphasheet.workbook.templates.page import Page, TemplateBook, area

NAME = style.INPUT.but(align="left", number_format="@")
# The gradebook's rows above the students, and what its switch can say.
SWITCH_ROW, MAXIMUM_ROW, KEY_ROW = 1, 3, 4
NOT_SAID, SKIPPED, NOT_GIVEN = "not said", "skipped", "not given"
_ITEMS_ON_A_PAGE = 20  # in landscape, at 9 points
_LEFT = 3  # the column of the first item, after the name and the class or booklet


def check_count(count: object, what: str, least: int, most: int, advice: str = "") -> None:
    if not isinstance(count, numbers.Integral) or not least <= int(count) <= most:
        raise AlphasheetError(
            f"The number of {what} must be a whole number from {least} to the limit of {most:,}, "
            f"not {count}. {advice}".strip()
        )


def item_name(j: int) -> str:
    return f"Q{j + 1}"


def pages_wide(items: int) -> int:
    """How many printed pages a table with a narrow column per item is spread over."""
    return -(-items // _ITEMS_ON_A_PAGE)


@dataclass(frozen=True)
class Entry:
    page: Page
    students: int
    items: int
    sets: str  # with booklets, the letter of each item's set
    header: int  # the row of the items' names
    top: int  # the row of the first student
    left: int = _LEFT

    @property
    def grid(self) -> str:
        return area(self.top, self.left, self.students, self.items)

    @property
    def students_in_use(self) -> str:
        """A formula. While there are no scores it is all of them, to be printed as a mark sheet."""
        return f"IF(LastUsed=0,{self.students},LastStudent)"

    def dress(self, student: int, items: range, look: Look) -> None:
        self.page.put_row(self.top + student, self.left + items.start, [None] * len(items), look)


def add_entry(book: TemplateBook, names: Sequence[str], items: int, sets: str = "") -> Entry:
    """The header and the names, for booklets if there are `sets`. The caller dresses the grid."""
    name_width = min(40, max(18, *(len(name) + 2 for name in names)))
    page = Page(
        book,
        "Scores",
        [name_width, 11, *[6] * items],
        mark=None,
        landscape=True,
        pages_wide=pages_wide(items),
    )
    header, top = (1, 2) if sets else (SWITCH_ROW + 1, KEY_ROW + 1)
    page.row = header
    page.header(["Student", "Booklet" if sets else "Class", *map(item_name, range(items))])
    del page.canvas.heights[header - 1]  # so that it grows with a longer name
    for row, name in enumerate(names, top):
        page.put(row, 1, name, NAME)
    page.freeze(top, _LEFT)
    page.canvas.repeated_rows = header - 1, header - 1
    return Entry(page, len(names), items, sets, header, top)
