"""What a Setup sheet shows: how one table was read, line by line, with all that the user said of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from alphasheet.findings import Finding, Remedy
from alphasheet.reading.areas import column_letters, column_number
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.layout import Layout, Row
from alphasheet.reading.options import Options
from alphasheet.reading.setup_cells import Key, Spot, cells_of, choice, edits, field_at, given, row_key
from alphasheet.reading.setup_fields import FIELDS, NONE, SUBJECT, TABLE, WORKBOOK
from alphasheet.reading.setup_record import Setup, fingerprint
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import listed, opening

_NEW_ROWS = 2  # empty lines, for rows that the user wants left out
_FIRST_CHOICES = ("pass_mark", "by", "blanks", "missing", "kind", "subscales", "model")  # the most often made
_GONE = "Not found in the table. To forget it, clear its cells."


@dataclass(frozen=True)
class Line:
    key: Key
    name: str
    place: str
    cells: Mapping[str, str]  # by field
    said: frozenset[str] = frozenset()  # the fields that hold the user's word
    why: str = ""
    doubtful: bool = False
    note: str = ""  # whatever else the user typed in the line
    edits: tuple[tuple[Key, str, str], ...] = ()  # of an answer: a line, a field and its text
    fingerprint: int | None = None  # of a column that has no heading


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[Line, ...]


@dataclass(frozen=True)
class Form:
    subject: str  # the name of the sheet of scores
    table: str | None  # its title there
    lines: tuple[Line, ...]
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()  # what the user typed outside any of the lines
    turn: int = 0  # among the tables of its sheet that have the same title and columns
    title: str = "Setup"  # a wish
    replaces: str | None = None  # the title of the Setup sheet from which the user's word was taken

    @property
    def asks(self) -> bool:
        return bool(self.questions)

    def of(self, *kinds: str) -> list[Line]:
        return [line for line in self.lines if line.key[0] in kinds]


def form_of(
    layout: Layout,
    words: Sequence[Layout],
    typed: Options,
    options: Options,
    earlier: Setup | None,
    home: Sheet,
) -> Form:
    """`words` and the `typed` options shaped the layout. `options` has the Setup sheets merged in."""
    subject = home.name or ""
    proposed = cells_of(layout, options) | {choice("sheet"): subject, choice("only"): "no"}
    said: dict[Spot, str] = {}
    for word in words:
        said |= cells_of(replace(word, rows=tuple(_located(row, layout) for row in word.rows)))
    notes = {key: list(texts) for key, texts in earlier.notes.items()} if earlier else {}
    own = {spot: text for spot, text in earlier.said.items() if spot[0][0] == "choice"} if earlier else {}
    said |= {spot: field_at(spot).show(field_at(spot).read(text)) for spot, text in own.items()}
    # An option wins over the sheet, and so does another Setup sheet that was changed for the whole workbook.
    shared = {
        spot: proposed.get(spot, "") if getattr(options, spot[1]) != getattr(Options, spot[1]) else ""
        for spot in map(choice, WORKBOOK)
        if (spot[1], options.by) != ("by", "file")
    }
    for spot, text in (given(typed, layout) | shared).items():
        if earlier and spot in earlier.changed and text and tidy(said.get(spot, text)) != tidy(text):
            notes.setdefault(spot[0], []).append(
                f'You had typed "{said[spot]}" as {field_at(spot).label}, but an option said otherwise.'
            )
        said[spot] = text

    def line(key: Key, name: str, place: str, why: str, doubtful: bool) -> Line:
        fields = key[1:] if key[0] == "choice" else FIELDS[key[0]]
        cells = {each: said.get((key, each)) or _shown(proposed, (key, each)) for each in fields}
        theirs = frozenset(each for each in fields if said.get((key, each)))
        note = " | ".join(notes.pop(key, ())) if key[0] != "new row" else ""
        return Line(
            key, name, place, cells, theirs, why, doubtful, note, fingerprint=_nameless(name, place, home)
        )

    lines = [line(*each) for each in _headings(layout)]
    present = {each.key for each in lines}
    for key in dict.fromkeys(key for key, _ in said if key not in present):
        name, place = (key[2], _place(int(key[1]), layout)) if key[0] == "row" else (key[1], "".join(key[2:]))
        lines.append(
            line(key, name, place, "You said so." if said.get((key, "role")) == "student" else _GONE, False)
        )
    lines += [line(("new row", str(n)), "", "", "", False) for n in range(_NEW_ROWS)]
    loose = (
        f"{key[-1]}: {text}" if key and key[0] in ("column", "row") else text
        for key, texts in notes.items()
        for text in texts
    )
    return Form(
        subject,
        layout.title,
        tuple(lines),
        notes=tuple(loose),
        replaces=earlier.sheet.name if earlier else None,
    )


def question(number: int, finding: Finding, answered: Callable[[Remedy], Layout | None]) -> Question:
    """A remedy that has its values is an answer to choose. `answered` gives the layout that it leads to."""
    answers: list[Line] = []
    text = [finding.text]
    for remedy in finding.remedies:
        if not remedy.values and remedy.setting != "markers":
            text.append(f"{remedy.when}, {remedy.edit}.")
        elif layout := answered(remedy):
            made = tuple(
                (*spot, value) for spot, value in edits(remedy.setting, remedy.values, layout).items()
            )
            key = ("answer", str(number), str(len(answers)))
            answers.append(
                Line(key, remedy.when, "", {"answer": ""}, why=f"That is, {remedy.edit}.", edits=made)
            )
    return Question(" ".join(text), tuple(answers))


def _nameless(name: str, place: str, home: Sheet) -> int | None:
    if name != f"Column {place}" or not place.isalpha():
        return None
    j = column_number(place)
    return None if any(name in row[j : j + 1] for row in home.rows) else fingerprint(home, j)


def _shown(proposed: Mapping[Spot, str], spot: Spot) -> str:
    """A proposal of nothing is an empty cell, and only an item is said not to be reversed."""
    text = proposed.get(spot, "")
    if spot[1] == "reversed":
        return (text or "no") if proposed.get((spot[0], "role")) == "item" else ""
    return "" if text == NONE and spot[1] != "header" else text


def _headings(layout: Layout) -> Iterator[tuple[Key, str, str, str, bool]]:
    """Of each line: its key, name and place, the reason, and whether it is in doubt."""
    for column in layout.columns:
        codes = column.missing and f"Taken for no answer: {listed(map(label, column.missing))}"
        yield (
            ("column", column.name),
            column.name,
            column.place,
            _sentences(layout.worded(column.reason), codes or ""),
            column.doubtful,
        )
    for version in dict.fromkeys(each.name for column in layout.columns for each in column.versions or ()):
        for column in layout.columns:
            if any(each.name == version for each in column.versions or ()):
                yield ("version", column.name, version), column.name, version, "", False
    for row in layout.rows:
        yield row_key(row), row.label, _place(row.number, layout), _sentences(row.reason), row.doubtful
    reasons = dict(layout.reasons)
    for name in dict.fromkeys([*_FIRST_CHOICES, *TABLE, *WORKBOOK, *SUBJECT]):
        field = field_at(choice(name))
        yield (
            ("choice", name),
            field.label,
            "",
            _sentences(reasons.get(name), field.hint),
            False,
        )


def _place(number: int, layout: Layout) -> str:
    """Of a row, which is a column of the sheet if the items are its rows. 0 is none."""
    if not number:
        return ""
    return column_letters(number - 1) if layout.orientation == "items-in-rows" else str(number)


def _sentences(*parts: str | None) -> str:
    return " ".join(f"{opening(part).removesuffix('.')}." for part in parts if part)


def _located(row: Row, layout: Layout) -> Row:
    """The user's word on a row, with the number and label that the row has now."""
    alike = [
        each
        for each in layout.rows
        if (tidy(each.label) == tidy(row.label) if row.label else each.number == row.number)
    ]
    found = min(alike, key=lambda each: abs(each.number - row.number), default=row)
    return replace(row, number=found.number, label=found.label)
