"""What a Setup sheet shows: how one table was read, line by line, with all the user's choices for it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import column_letters, column_number
from alphasheet.reading.cells import tidy
from alphasheet.reading.layout import Layout
from alphasheet.reading.layout.values import NONE
from alphasheet.reading.naming import named
from alphasheet.reading.options import Options
from alphasheet.reading.reader import ScoreTable
from alphasheet.reading.setup import read_setups
from alphasheet.reading.setup.cells import FIELDS, WORKBOOK, Key, Slot, cells_of, choice, field_at, row_key
from alphasheet.reading.setup.record import Setup, fingerprint
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import opening

_SPARE_LINES = 2  # for rows and items that the user wants to add
_GONE = "Not found in the table. To forget it, clear its cells."
YES = "The proposal is right"


@dataclass(frozen=True)
class Line:
    key: Key
    name: str
    place: str
    cells: Mapping[str, str] = field(default_factory=dict)  # by the name of the field
    chosen: frozenset[str] = frozenset()  # the fields that the user filled in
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
    questions: tuple[Question, ...] = ()  # the parts of the one that stands between the table and a report
    notes: tuple[str, ...] = ()  # what the user typed outside any of the lines
    turn: int = 0  # among the tables of its sheet that have the same title and columns
    title: str = "Setup"  # a wish
    replaces: str | None = None  # the title of the Setup sheet from which the user's choices were taken
    taken_over: tuple[int, ...] = ()  # the checksums of the cells that were changed on earlier Setup sheets
    has_news: bool = True  # whether it holds a choice or a question that the sheet it replaces lacks

    @property
    def asks(self) -> bool:
        return bool(self.questions)

    def of(self, *kinds: str) -> list[Line]:
        return [line for line in self.lines if line.key[0] in kinds]


def forms(
    sheets: Sequence[Sheet],
    tables: Sequence[ScoreTable],
    typed: Options,
    copies: Mapping[str | None, Sheet] | None = None,
) -> list[Form]:
    """One for each table. `copies` are the input's sheets as the output has them, if it is another file."""
    setups = read_setups(sheets, typed)
    tables_on = Counter(table.sheet for table in tables)
    met: Counter[str | None] = Counter()
    found: list[Form] = []
    for table in tables:
        free = (each for each in setups if each.sheet.name not in (form.replaces for form in found))
        earlier = next((each for each in free if each.edits and each.edits[0] in table.context.edits), None)
        met[table.sheet] += 1
        about = (
            table.sheet if len(tables_on) > 1 else None,
            (table.title or f"Table {met[table.sheet]}") if tables_on[table.sheet] > 1 else None,
        )
        form = _form(table, earlier, (copies or {}).get(table.sheet, table.sheet_grid.sheet))
        found.append(replace(form, title=" ".join(filter(None, ("Setup", *about)))))
    return found


def _for_the_workbook(options: Options) -> dict[Slot, str]:
    """Comparing files is no choice about one of them."""
    given = {name: value for name, value in options.given.items() if (name, value) != ("by", "file")}
    return {
        choice(name): WORKBOOK[name].type.show(value) for name, value in given.items() if name in WORKBOOK
    }


def _form(table: ScoreTable, earlier: Setup | None, scores_sheet: Sheet) -> Form:
    layout, subject = table.layout, scores_sheet.name or ""
    defaults = {
        choice(name): each.type.show(each.default)
        for name, each in WORKBOOK.items()
        if each.default is not None
    }
    proposed = cells_of(layout) | defaults | {choice("sheet"): subject, choice("only"): "no"}
    choices = cells_of(table.choices) | _for_the_workbook(table.options)
    notes = {key: list(texts) for key, texts in earlier.notes.items()} if earlier else {}
    was = earlier.as_shown() if earlier else {}
    empty = {line.key: line for line in _empty_lines(layout, proposed | choices)}
    for slot, text in was.items():
        key, name = slot
        was_just_typed = earlier is not None and slot in earlier.changed and name != "confirmed"
        if slot == choice("only") or _is_gone(key, table):
            choices.setdefault(slot, text)
        elif was_just_typed and tidy(choices.get(slot, text)) != tidy(text):
            note = f'You had typed "{text}" as {field_at(slot).label}, but an option said otherwise.'
            notes.setdefault(key, []).append(note)
    for key, _ in choices:
        if key not in empty:
            empty[key] = _gone_line(key, layout)
    spare = [Line((kind, str(n)), "", "") for kind in ("new item", "new row") for n in range(_SPARE_LINES)]

    def filled(line: Line) -> Line:
        key, kind = line.key, line.key[0]
        fields = key[1:] if kind == "choice" else FIELDS[kind]
        return replace(
            line,
            cells={each: choices.get((key, each)) or _shown(proposed, (key, each)) for each in fields},
            chosen=frozenset(each for each in fields if choices.get((key, each))),
            note="" if kind.startswith("new") else " | ".join(notes.pop(key, ())),
            fingerprint=_fingerprint(line, scores_sheet) if kind == "column" else None,
        )

    lines = tuple(map(filled, (*empty.values(), *spare)))
    loose = (  # the notes that no line took
        f"{key[-1]}: {text}" if key and key[0] in ("column", "item", "row") else text
        for key, texts in notes.items()
        for text in texts
    )
    return Form(
        subject,
        layout.title,
        lines,
        tuple(_questions(table)),
        tuple(loose),
        table.turn,
        replaces=earlier.sheet.name if earlier else None,
        taken_over=(*earlier.taken_over, *earlier.checksums().values()) if earlier else (),
        has_news=not earlier or earlier.asked or bool(table.doubts) or not choices.items() <= was.items(),
    )


def _gone_line(key: Key, layout: Layout) -> Line:
    if key[0] == "row":
        _, number, name = key
        return Line(key, name, _place(int(number), layout), why=_GONE)
    _, name, *version = key
    return Line(key, name, "".join(version), why=_GONE)


def _is_gone(key: Key, table: ScoreTable) -> bool:
    if key[0] == "row":
        return bool(key[2]) and tidy(key[2]) not in (tidy(row.label or "") for row in table.layout.rows)
    return key[0] != "choice" and not named(key[1], table.headings)


def _questions(table: ScoreTable) -> Iterator[Question]:
    """An answer stands for the cells that it would change."""
    now = cells_of(table.choices)

    def answer(number: int, at: int, name: str, why: str, cells: Mapping[Slot, str]) -> Line:
        edits = tuple((*slot, text) for slot, text in cells.items() if now.get(slot) != text)
        return Line(("answer", str(number), str(at)), name, "", {"answer": ""}, why=why, edits=edits)

    for number, doubt in enumerate(table.doubts):
        text, answers = [doubt.text], list[Line]()
        # Another answer keeps these empty, though the rest of the proposal is accepted with it.
        proposed = cells_of(replace(doubt.confirmation, confirmed=None)) if doubt.confirmation else {}
        for remedy in doubt.remedies:
            if not remedy.is_ready:
                text.append(f"{remedy.when}, {remedy.edit}.")
                continue
            with suppress(AlphasheetError):
                cells = dict.fromkeys(proposed, "") | cells_of(table.answered(remedy).choices)
                cells |= _for_the_workbook(Options().answered(remedy))
                answers.append(answer(number, len(answers), remedy.when, f"That is, {remedy.edit}.", cells))
        yield Question(" ".join(text), tuple(answers))
    if table.doubts and all(doubt.confirmation for doubt in table.doubts):
        yes = answer(
            len(table.doubts), 0, YES, "Any other answer above still holds.", cells_of(table.confirmation())
        )
        yield Question(f"The proposal is {table.in_one_line}.", (yes,))


def _fingerprint(line: Line, sheet: Sheet) -> int | None:
    """Of a column that has no heading, and is called after its place."""
    if line.name != f"Column {line.place}" or not line.place.isalpha():
        return None
    j = column_number(line.place)
    return None if any(line.name in row[j : j + 1] for row in sheet.rows) else fingerprint(sheet, j)


def _shown(proposed: Mapping[Slot, str], slot: Slot) -> str:
    """A proposal of nothing is an empty cell, and only an item is said not to be reversed."""
    text = proposed.get(slot, "")
    if slot[1] == "reversed":
        return (text or "no") if proposed.get((slot[0], "role")) == "item" else ""
    return "" if text == NONE and slot[1] != "header" else text


def _empty_lines(layout: Layout, cells: Mapping[Slot, str]) -> Iterator[Line]:
    """Without their cells. An item has a second line only if one of the `cells` belongs there."""
    for column in layout.columns:
        why = _sentences(layout.worded(column.reason))
        yield Line(("column", column.name), column.name, column.place, why=why, doubtful=column.doubtful)
        if any((("item", column.name), name) in cells for name in FIELDS["item"]):
            yield Line(("item", column.name), column.name, column.place)
    for version in dict.fromkeys(each.name for column in layout.columns for each in column.versions or ()):
        for column in layout.columns:
            if any(each.name == version for each in column.versions or ()):
                yield Line(("version", column.name, version), column.name, version)
    for row in layout.rows:
        place = _place(row.number, layout)
        yield Line(row_key(row), row.label or "", place, why=_sentences(row.reason), doubtful=row.doubtful)
    reasons = dict(layout.reasons)
    for name, each in FIELDS["choice"].items():
        yield Line(("choice", name), each.label, "", why=_sentences(reasons.get(name), each.help))


def _place(number: int, layout: Layout) -> str:
    """Of a row, which is a column of the sheet if the items are its rows. 0 is none."""
    if not number:
        return ""
    return column_letters(number - 1) if layout.orientation == "items-in-rows" else str(number)


def _sentences(*parts: str | None) -> str:
    return " ".join(f"{opening(part).removesuffix('.')}." for part in parts if part)
