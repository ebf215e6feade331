"""Drawing a Setup sheet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label
from alphasheet.reading.forms import Form, Line
from alphasheet.reading.own_sheets import SETUP_MARK
from alphasheet.reading.setup.cells import FIELDS, field_at
from alphasheet.reading.setup.record import HEADINGS, SAME_AS, place_of, record
from alphasheet.report.render.measure import DIGIT, LINE, count_lines
from alphasheet.wording import one_line, place_name, shortened
from alphasheet.workbook import style
from alphasheet.workbook.canvas import TALLEST_ROW, Canvas
from alphasheet.workbook.style import Look

_WIDTHS = (24, 7, 11.5, 13, 9, 6, 7, 7.5, 21, 36, 40)  # all but the last fit a landscape page of A4 or Letter
_KEY, _WORDS, _WHY, _NOTES, _RECORD = 5, 8, 9, 10, 11  # columns
_WIDE_KEYS = 15, 12  # long keys, or papers' names in the same column, get room from the answer words
_ANSWER_WHY, _CHOICE_WHY = 3, 5  # the columns where the reason starts, in the lines that have one value
_LONGEST_NAME = 120
_TEXT = Look(size=10, align="left", wrap=True, border="under")
_REASON = _TEXT.but(color=style.MUTED)
_PROSE = Look(size=10, align="left", wrap=True)
_HEADER = style.HEADER.but(size=10, align="left", wrap=False)
# As text, so that 1-5 and 3/1 do not become dates, nor 50% a half.
_PROPOSED = style.INPUT.but(size=10, align="left", wrap=True, number_format="@")
_CHOSEN = _PROPOSED.but(bold=True, color=style.BLUE)
_QUESTION = _PROSE.but(size=11, fill=style.PALE_RED)
_HOW = (
    "To correct how the scores were read, change a yellow cell. Then press Analyse, or save and "
    "fill this workbook again.\nWhat you choose is kept, in bold blue; clear it to leave it to alphasheet."
)
_CHOICE_HEADINGS = ("Choice", "", "Value", "", "", "Why, and what it means")
_ABOUT_VERSIONS = (
    "If the versions have the same questions in another order, make them one test: in the lines of each "
    "later version, type the name or number that the question has in the first version."
)


class _Cell(NamedTuple):
    first: int  # of the columns that it takes
    last: int
    text: str
    look: Look
    is_note: bool = False  # the user's own text, which the row's record leaves out


def draw_setup(form: Form) -> Canvas:
    sheet = _SetupSheet(form)
    sheet.text(f"Setup: {shortened(place_name(form.subject, form.table), 70)}", style.TITLE)
    sheet.text(_HOW, _PROSE)
    if form.questions:
        sheet.heading("A question, before there can be a report. Choose yes beside your answer.")
    for question in form.questions:
        sheet.text(one_line(question.text), _QUESTION)
        for line in question.answers:
            sheet.line(line)

    choices = [(line, FIELDS["choice"][line.key[1]]) for line in form.of("choice")]
    sheet.heading("Choices")
    sheet.table(_CHOICE_HEADINGS, [line for line, field in choices if field.is_common])
    sheet.heading("Columns")
    if not form.of("item", "version"):  # in print, these headings would stand over those tables too
        sheet.canvas.repeated_rows = (sheet.row, sheet.row)
    sheet.table(
        [*HEADINGS, "Why"], form.of("column"), title=form.table, turn=form.turn, taken_over=form.taken_over
    )
    sheet.heading("More about the items. To add one, type its name.")
    more = {place_of(("item",), name): field.label for name, field in FIELDS["item"].items()}
    sheet.table(["Item", "Place", *(more[j] for j in sorted(more))], form.of("item", "new item"))
    if versions := form.of("version"):
        sheet.heading("Versions")
        sheet.text(_ABOUT_VERSIONS, _PROSE)
        sheet.table(["Name", "Version", "", FIELDS["version"]["question"].label, "", "Key"], versions)
    sheet.heading("Rows that are left out. To add one, type its name or number.")
    sheet.table(["Name", "Row", "Role", "Version", *[""] * 5, "Why"], form.of("row", "new row"))

    sheet.canvas.page_starts.append(sheet.row)
    sheet.heading("Other choices")
    choices.sort(key=lambda choice: choice[1].is_statistical)
    sheet.table(_CHOICE_HEADINGS, [line for line, field in choices if not field.is_common])
    if form.notes:
        sheet.heading("Your notes")
    for note in form.notes:
        sheet.add_row([_Cell(0, _WHY, note, _PROSE, is_note=True)])
    sheet.canvas.hidden_columns = range(_RECORD, max(map(len, sheet.canvas.rows)))
    sheet.canvas.printed = Area(0, 0, sheet.row - 1, _WHY)
    return sheet.canvas


class _SetupSheet:
    """It is written row by row. Each row ends in a hidden record of what was written there."""

    def __init__(self, form: Form) -> None:
        self.canvas = Canvas(form.title, SETUP_MARK, form.subject, form.replaces, widths=list(_WIDTHS))
        self.canvas.landscape = True
        columns = form.of("column")
        texts = [*(line.cells["key"] for line in columns), *(line.cells["paper"] for line in form.of("item"))]
        is_cramped = any(len(text) > _WIDTHS[_KEY] for text in texts)
        if is_cramped and not any(line.cells["words"] for line in columns):
            self.canvas.widths[_KEY], self.canvas.widths[_WORDS] = _WIDE_KEYS
        self._short_names = Counter(shortened(line.name, _LONGEST_NAME) for line in columns)
        self._first_with: dict[str, str] = {}  # the place of the first column with these answer words
        self._last_list: dict[int, int] = {}  # for a column, which of the canvas's drop-downs it had last

    @property
    def row(self) -> int:
        return len(self.canvas.rows)

    def text(self, text: str, look: Look) -> None:
        self.add_row([_Cell(0, _WHY, text, look)])

    def heading(self, text: str) -> None:
        self.text(text, style.HEADING)
        self.canvas.heights[self.row - 1] = 30

    def table(self, headings: Sequence[str], lines: Sequence[Line], **facts: object) -> None:
        headings = [*headings, *[""] * (_NOTES - len(headings)), "Your notes"]
        self.add_row([_Cell(j, j, text, _HEADER) for j, text in enumerate(headings)], **facts)
        for line in lines:
            self.line(line)

    def line(self, line: Line) -> None:
        kind, name = line.key[0], shortened(line.name, _LONGEST_NAME).strip()
        if kind == "answer" or self._short_names[name] > 1:  # a line is found again by its name
            name = one_line(line.name).strip()
        plain = _TEXT.but(fill=style.PALE_RED) if line.doubtful or kind == "answer" else _TEXT
        why = _Cell(_WHY, _WHY, one_line(line.why), _REASON.but(fill=plain.fill))
        if kind in ("choice", "answer"):
            why = why._replace(first=_ANSWER_WHY if kind == "answer" else _CHOICE_WHY)
            cells = {0: _Cell(0, 1, name, plain), _WHY: why}
        else:
            texts = [name, line.place, *[""] * (_WHY - 2)]
            cells = {j: _Cell(j, j, text, plain) for j, text in enumerate(texts)} | {_WHY: why}
        for field, text in line.cells.items():
            j, look = place_of(line.key, field), _CHOSEN if field in line.chosen else _PROPOSED
            shown = self._words(text, line.place) if (kind, field) == ("column", "words") else text
            cells[j] = _Cell(j, _CHOICE_WHY - 1 if kind == "choice" else j, shown, look)
            if choices := field_at((line.key, field)).type.choices:
                self._offer(j, choices)

        facts: dict[str, object] = {"key": line.key, "name": name, "place": line.place}
        facts |= {"was": line.cells, "said": sorted(line.chosen)}
        if line.fingerprint is not None:
            facts["fingerprint"] = line.fingerprint
        if kind == "answer":
            facts["edits"] = line.edits
        else:
            cells[_NOTES] = _Cell(_NOTES, _NOTES, line.note, _TEXT, is_note=True)
        self.add_row(sorted(cells.values(), key=lambda cell: cell.first), **facts)

    def _words(self, words: str, place: str) -> str:
        """Answer words are listed once, and later columns refer to that one."""
        first = self._first_with.setdefault(words, place)
        return SAME_AS + first if words and first and first != place else words

    def _offer(self, column: int, choices: tuple[str, ...]) -> None:
        """A drop-down list in this row, as part of the one above if that is the same."""
        lists, last = self.canvas.choices, self._last_list.get(column)
        if last is not None and lists[last][1] == choices and lists[last][0].bottom == self.row - 1:
            lists[last] = replace(lists[last][0], bottom=self.row), choices
        else:
            self._last_list[column] = len(lists)
            lists.append((Area(self.row, column, self.row, column), choices))

    def add_row(self, cells: Sequence[_Cell], **facts: object) -> None:
        canvas, row, height = self.canvas, self.row, self.canvas.row_height
        values: list[object] = [None] * _RECORD
        looks: list[Look | None] = [None] * _RECORD
        for first, last, text, look, _ in cells:
            values[first], looks[first : last + 1] = _as_typed(text), [look] * (last + 1 - first)
            if last > first:
                canvas.merged.append(Area(row, first, row, last))
            lines = 1
            if text and look.wrap:
                lines = count_lines(text, DIGIT * sum(canvas.widths[first : last + 1]), look.size, look.bold)
            height = max(height, lines * look.size * LINE + 3)
        ours = (label(values[cell.first]) for cell in cells if cell.text and not cell.is_note)
        hidden = record(ours, **facts)
        canvas.line(row, 0, [*values, *hidden], [*looks, *[None] * len(hidden)])
        canvas.heights[row] = min(height, TALLEST_ROW)


def _as_typed(text: str) -> str | float | None:
    """A number as a number, or the spreadsheet marks it as a mistake."""
    if not text[-1:].isdigit():
        return text or None
    try:
        return number if label(number := float(text)) == text and abs(number) < 1e15 else text
    except ValueError:
        return text
