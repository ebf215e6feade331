"""What a Setup sheet shows: how one table was read, line by line, with all that the user said of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from alphasheet.findings import Finding, Remedy
from alphasheet.reading.areas import column_number
from alphasheet.reading.cells import tidy
from alphasheet.reading.layout import Layout, Row
from alphasheet.reading.options import Options
from alphasheet.reading.setup import Setup, fingerprint
from alphasheet.reading.setup_cells import Key, Spot, cells_of, choice, field_at, given, governed, row_key
from alphasheet.reading.setup_fields import FIELDS, NONE, SUBJECT, TABLE, WORKBOOK
from alphasheet.reading.sheets import Sheet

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
    shared = {choice(name) for name in WORKBOOK if getattr(options, name) != getattr(Options, name)}
    for spot in given(typed, layout) | shared | (said.keys() & map(choice, WORKBOOK)):
        text = NONE if spot == choice("missing") and typed.missing == (NONE,) else proposed.get(spot, "")
        if earlier and spot in earlier.changed and tidy(said.get(spot, text)) != tidy(text):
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
        name, place = (
            (key[2], key[1].strip("0") and key[1]) if key[0] == "row" else (key[1], "".join(key[2:]))
        )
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


def question(number: int, finding: Finding, answered: Callable[[Remedy], Layout]) -> Question:
    """A remedy that has its values is an answer to choose. `answered` gives the layout that it leads to."""
    ready = [remedy for remedy in finding.remedies if remedy.values or remedy.setting == "markers"]
    answers: list[Line] = []
    for remedy in ready:
        layout = answered(remedy)
        cells = cells_of(layout)
        if remedy.setting in WORKBOOK or remedy.values == (NONE,):
            cells[choice(remedy.setting)] = remedy.values[0]
        spots = governed(remedy.setting, remedy.values, layout)
        edits = tuple((*spot, cells[spot]) for spot in spots if spot in cells)
        key = ("answer", str(number), str(len(answers)))
        answers.append(
            Line(key, remedy.when, "", {"answer": ""}, why=f"That is, {remedy.edit}.", edits=edits)
        )
    others = tuple(remedy for remedy in finding.remedies if remedy not in ready)
    return Question(
        " ".join([finding.text, *(f"{each.when}, {each.edit}." for each in others)]), tuple(answers)
    )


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
        yield ("column", column.name), column.name, column.place, column.reason, column.doubtful
    for version in dict.fromkeys(each.name for column in layout.columns for each in column.versions or ()):
        for column in layout.columns:
            if any(each.name == version for each in column.versions or ()):
                yield ("version", column.name, version), column.name, version, "", False
    for row in layout.rows:
        yield row_key(row), row.label, str(row.number), row.reason, row.doubtful
    reasons = dict(layout.reasons)
    for name in dict.fromkeys([*_FIRST_CHOICES, *TABLE, *WORKBOOK, *SUBJECT]):
        field = field_at(choice(name))
        yield (
            ("choice", name),
            field.label,
            "",
            " ".join(filter(None, (reasons.get(name), field.hint))),
            False,
        )


def _located(row: Row, layout: Layout) -> Row:
    """The user's word on a row, with the number and label that the row has now."""
    alike = [
        each
        for each in layout.rows
        if (tidy(each.label) == tidy(row.label) if row.label else each.number == row.number)
    ]
    found = min(alike, key=lambda each: abs(each.number - row.number), default=row)
    return replace(row, number=found.number, label=found.label)
