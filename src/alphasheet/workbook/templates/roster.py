"""The students' names: from a class list, or numbered."""

from itertools import product
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.reading import words
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.systems import is_known_as
from alphasheet.workbook.templates.entry import check_count

MOST_STUDENTS = 10_000
_MAXIMA = ("points possible", "max points", "maximum")
# The words of a heading over names, or failing that over ids, and the words that may go with them.
_HEADINGS = (
    (words.PERSON, words.BESIDE_PERSON),
    (words.ID, words.PERSON | words.vocabulary("e address")),
    (words.NUMBERING, words.PERSON),
)


def student_names(students: int | None, roster: Path | str | None, default: int) -> list[str]:
    """The roster's names, then numbered spare rows up to `students`."""
    names = [] if roster is None else read_roster(Path(roster))
    if students is None:
        students = len(names) or default
    check_count(students, "students", 2, MOST_STUDENTS)
    if students < len(names):
        raise AlphasheetError(
            f"{roster} lists {len(names):,} students, more than the {students:,} asked for. Leave out "
            "--students."
        )
    return names + [f"Student {i + 1}" for i in range(len(names), students)]


def read_roster(path: Path) -> list[str]:
    """From the first sheet that has names: the columns that are headed as such, or else whole rows."""
    try:
        sheets = read_sheets(path)
    except AlphasheetError as error:
        raise AlphasheetError(f"{path}: {error}") from None
    for sheet in sheets:
        rows = [cells for row in sheet.rows if any(cells := [label(cell) for cell in row])]
        if not sheet.hidden and not sheet.mark and (names := _names(rows, path)):
            # The gradebook template has its key under its maxima. Anywhere else, Key is someone's name.
            skip = 2 if names[:2] == ["Maximum", "Key"] else 0
            return list(filter(_is_student, names[skip:]))
    raise AlphasheetError(f"{path} lists no students. Give a file with one name in each row.")


def _names(rows: list[list[str]], path: Path) -> list[str]:
    for heading, (i, header) in product(_HEADINGS, enumerate(rows[:10])):
        near = {cell for row in rows[:i] + rows[i + 1 : i + 3] for cell in row}
        columns = [
            j
            for j, cell in enumerate(header)  # neither "Student 1" nor a word that recurs is a heading
            if words.only(cell, *heading) and cell not in near and not any(map(str.isdigit, cell))
        ]
        if columns and sum(map(bool, header)) > 1:
            named = ([row[j] for j in columns if j < len(row)] for row in rows[i + 1 :])
            return [_joined(parts, " ") for parts in named if any(parts)]
        if columns and i < 2:  # a lone heading, below a title at most; the comma in "Doe, Jo" parts nothing
            return [_joined(row, ", ") for row in rows[i + 1 :]]
    if any(sum(map(bool, row)) > 2 for row in rows):
        raise AlphasheetError(
            f'{path} has several columns, and none is headed "Name". Give the names that heading.'
        )
    return [_joined(row, ", ") for row in rows]


def _is_student(name: str) -> bool:
    """A gradebook that serves as a roster has other rows too."""
    summary = words.only(name, words.TOTAL, words.vocabulary("class group"))
    return not (summary or tidy(name) in _MAXIMA or is_known_as("dummy", name))


def _joined(parts: list[str], between: str) -> str:
    return between.join(filter(None, parts))
