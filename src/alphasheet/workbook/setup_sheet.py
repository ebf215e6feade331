"""Drawing a Setup sheet."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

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
_KEY, _WORDS, _WHY, _NOTES, _RECORD = 5, 8, 9, 10, 11
_WIDE_KEYS = 15, 12  # where the keys are phrases, they get room from the answer words
_LONGEST_NAME = 120
_TEXT = Look(size=10, align="left", wrap=True, border="under")
_REASON = _TEXT.but(color=style.MUTED)
_PROSE = Look(size=10, align="left", wrap=True)
_HEADER = style.HEADER.but(size=10, align="left")
# As text, so that 1-5 and 3/1 do not become dates, nor 50% a half.
_PROPOSED = style.INPUT.but(size=10, align="left", wrap=True, number_format="@")
_SAID = _PROPOSED.but(bold=True, color=style.BLUE)
_QUESTION = _PROSE.but(size=11, fill=style.PALE_RED)
_HOW = (
    "To correct how the scores were read, change a yellow cell. Then press Analyse, or save and "
    "fill this workbook again.\nWhat you choose is kept, in bold blue; clear it to leave it to alphasheet."
)
_CHOICE_HEADINGS = ("Choice", "", "Value", "", "", "Why, and what it means")
_MAP = (
    "If the versions have the same questions in another order, make them one test: in the lines of each "
    "later version, type the name or number that the question has in the first version."
)


def draw_setup(form: Form) -> Canvas:
    return _Drawing(form).canvas


class _Drawing:
    def __init__(self, form: Form) -> None:
        self.canvas = canvas = Canvas(form.title, SETUP_MARK, landscape=True, widths=list(_WIDTHS))
        canvas.subject, canvas.replaces = form.subject, form.replaces
        columns = form.of("column")
        if not any(line.cells["words"] for line in columns) and any(
            len(line.cells["key"]) > _WIDTHS[_KEY] for line in columns
        ):
            canvas.widths[_KEY], canvas.widths[_WORDS] = _WIDE_KEYS
        self.short_names = Counter(shortened(line.name, _LONGEST_NAME) for line in columns)
        self.row = 0
        self.facts: dict[int, dict[str, object]] = {}
        self.note_cells: set[tuple[int, int]] = set()  # the cells that hold the user's notes
        self.lists: list[tuple[int, int, tuple[str, ...]]] = []  # column, row and the drop-down there
        self.first_with: dict[str, str] = {}  # the place of the first column with these answer words

        about = place_name(form.subject, form.table)
        self.across(f"Setup: {shortened(about, 70)}", style.TITLE)
        self.across(_HOW, _PROSE)
        if form.questions:
            self.heading("A question, before there can be a report. Choose yes beside your answer.")
        for question in form.questions:
            self.across(one_line(question.text), _QUESTION)
            for line in question.answers:
                self.line(line)
        choices = [(line, FIELDS["choice"][line.key[1]]) for line in form.of("choice")]
        self.heading("Choices")
        self.table(_CHOICE_HEADINGS, [line for line, field in choices if field.is_common])
        self.heading("Columns")
        canvas.repeated_rows = (self.row, self.row)
        self.facts[self.row] = {"title": form.table, "turn": form.turn, "taken_over": form.taken_over}
        self.table([*HEADINGS, "Why"], columns)
        self.heading("More about the items. To add one, type its name.")
        more = {place_of(("item",), name): field.label for name, field in FIELDS["item"].items()}
        self.table(["Item", "Place", *(more[j] for j in sorted(more))], form.of("item", "new item"))
        if versions := form.of("version"):
            self.heading("Versions")
            self.across(_MAP, _PROSE)
            self.table(["Name", "Version", "", FIELDS["version"]["question"].label, "", "Key"], versions)
        self.heading("Rows that are left out. To add one, type its name or number.")
        self.table(["Name", "Row", "Role", "Version", *[""] * 5, "Why"], form.of("row", "new row"))
        canvas.page_starts.append(self.row)
        self.heading("Other choices")
        others = sorted(
            (each for each in choices if not each[1].is_common), key=lambda each: each[1].is_statistical
        )
        self.table(_CHOICE_HEADINGS, [line for line, _ in others])
        if form.notes:
            self.heading("Your notes")
        for note in form.notes:
            self.note_cells.add((self.row, 0))
            self.across(note, _PROSE)
        self.finish()

    def across(self, text: str, look: Look) -> None:
        self.cells([(0, _WHY, text, look)])

    def heading(self, text: str) -> None:
        self.across(text, style.HEADING)
        self.canvas.heights[self.row - 1] = 30

    def table(self, headings: Sequence[str], lines: Sequence[Line]) -> None:
        headings = [*headings, *[""] * (_NOTES - len(headings)), "Your notes"]
        self.cells([(j, j, text, _HEADER.but(wrap=False)) for j, text in enumerate(headings)])
        for line in lines:
            self.line(line)

    def line(self, line: Line) -> None:
        kind, name = line.key[0], shortened(line.name, _LONGEST_NAME)
        name = (
            name if kind != "answer" and self.short_names[name] < 2 else one_line(line.name)
        ).strip()  # a line is found by it
        plain = _TEXT.but(fill=style.PALE_RED) if line.doubtful or kind == "answer" else _TEXT
        cells = {j: (j, j, "", plain) for j in range(_WHY)}
        cells[0], cells[1] = (0, 0, name, plain), (1, 1, line.place, plain)
        cells[_WHY] = (_WHY, _WHY, one_line(line.why), _REASON.but(fill=plain.fill))
        if kind in ("choice", "answer"):
            cells = {0: (0, 1, name, plain), _WHY: (3 if kind == "answer" else 5, *cells[_WHY][1:])}
        for field, text in line.cells.items():
            j = place_of(line.key, field)
            if (
                (kind, field) == ("column", "words")
                and text
                and (first := self.first_with.setdefault(text, line.place)) != line.place
            ):
                text = SAME_AS + first if first else text
            cells[j] = (
                j,
                4 if kind == "choice" else j,
                text,
                _SAID if field in line.chosen else _PROPOSED,
            )
            if choices := field_at((line.key, field)).type.choices:
                self.lists.append((j, self.row, choices))
        self.facts[self.row] = {
            "key": line.key,
            "name": name,
            "place": line.place,
            "was": line.cells,
            "said": sorted(line.chosen),
        }
        if line.fingerprint is not None:
            self.facts[self.row]["fingerprint"] = line.fingerprint
        if kind == "answer":
            self.facts[self.row]["edits"] = line.edits
        else:
            cells[_NOTES] = (_NOTES, _NOTES, line.note, _TEXT)
            self.note_cells.add((self.row, _NOTES))
        self.cells(list(cells.values()))

    def cells(self, cells: list[tuple[int, int, str, Look]]) -> None:
        """A row of cells, each from its first column to its last."""
        height = self.canvas.row_height
        for first, last, text, look in cells:
            values = [_as_typed(text), *[None] * (last - first)]
            self.canvas.line(self.row, first, values, [look] * len(values))
            if last > first:
                self.canvas.merged.append(Area(self.row, first, self.row, last))
            lines = (
                count_lines(text, DIGIT * sum(self.canvas.widths[first : last + 1]), look.size, look.bold)
                if look.wrap
                else 1
            )
            height = max(height, min(lines * look.size * LINE + 3, TALLEST_ROW))
        self.canvas.heights[self.row] = height
        self.row += 1

    def finish(self) -> None:
        canvas = self.canvas
        for i, row in enumerate(canvas.rows):
            ours = [label(cell) for j, cell in enumerate(row) if (i, j) not in self.note_cells]
            canvas.line(i, _RECORD, pieces := record(ours, **self.facts.get(i, {})), [None] * len(pieces))
        canvas.hidden_columns = range(_RECORD, max(map(len, canvas.rows)))
        self.lists.sort()
        for (j, choices, _), run in groupby(
            enumerate(self.lists), lambda each: (each[1][0], each[1][2], each[1][1] - each[0])
        ):
            rows = [row for _, (_, row, _) in run]
            canvas.choices.append((Area(rows[0], j, rows[-1], j), choices))
        canvas.printed = Area(0, 0, self.row - 1, _WHY)


def _as_typed(text: str) -> str | float | None:
    """A number as a number, or the spreadsheet marks it as a mistake."""
    try:
        return number if label(number := float(text)) == text and abs(number) < 1e15 else text
    except ValueError:
        return text or None
