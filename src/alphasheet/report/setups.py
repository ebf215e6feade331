"""The Setup form of each table in a file, with the questions that stand between it and a report."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.layout import Layout
from alphasheet.reading.options import Options
from alphasheet.reading.reader import Table, read_tables
from alphasheet.reading.setup import merged, read_setups
from alphasheet.reading.setup_form import Form, form_of, question
from alphasheet.reading.sheets import Sheet
from alphasheet.report.doubts import questions


def setups(
    sheets: Sequence[Sheet],
    options: Options | None = None,
    tables: Iterable[Table] | None = None,
    homes: Mapping[str | None, Sheet] | None = None,
    asking: bool = False,
) -> list[Form]:
    """A form for each table. The `tables` are read here unless the caller has them.

    `homes` has each sheet as the workbook that gets the forms has it, if that is a copy.
    """
    typed = options or Options()
    earlier = read_setups(sheets, typed)
    options = merged(typed, earlier)
    found = read_tables(sheets, options) if tables is None else list(tables)
    tables_on = Counter(table.sheet for table in found)
    forms: list[Form] = []
    twins: Counter[object] = Counter()
    for table in found:
        twins[kind := (table.sheet, table.title, *(column.name for column in table.layout.columns))] += 1
        turn = twins[kind] - 1
        own = [setup for setup in earlier if setup.word in table.words]
        own = [setup for setup in own if setup.turn == turn or (setup.said and len(own) == 1)]
        home = (homes or {}).get(table.sheet, table.grid.sheet)
        form = form_of(table.layout, table.words, typed, options, own[0] if own else None, home)
        asked = open_questions(table) if asking else []
        about = (
            table.sheet if len(tables_on) > 1 else None,
            (table.title or f"Table {1 + sum(each.subject == form.subject for each in forms)}")
            if tables_on[table.sheet] > 1
            else None,
        )
        forms.append(
            replace(
                form,
                turn=turn,
                title=" ".join(filter(None, ("Setup", *about))),
                questions=tuple(question(n, each, partial(_answered, table)) for n, each in enumerate(asked)),
            )
        )
    return forms


def open_questions(table: Table) -> list[Finding]:
    """The doubts that matter; or else why the table has no scores."""
    try:
        if not (asked := questions(table)):
            _ = table.scores
    except AlphasheetError as error:
        return [error.finding]
    return asked


def _answered(table: Table, remedy: Remedy) -> Layout | None:
    try:
        return table.answered(remedy).layout
    except AlphasheetError:
        return None
