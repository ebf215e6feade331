"""A workbook held as cells, whose user edits its Setup sheets."""

from dataclasses import replace

from alphasheet.reading.forms import forms
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import SETUP_MARK
from alphasheet.reading.questions import read_scores, weighed_tables
from alphasheet.reading.setup.record import HEADINGS
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.setup_sheet import draw_setup


def find(rows, name, heading="Role"):
    """The row and column of a cell, by what stands first in its row and by the heading over the columns."""
    header = next(row for row in rows if HEADINGS[2] in row)
    firsts = [next((str(cell) for cell in row if cell is not None), "") for row in rows]
    return firsts.index(name), list(header).index(heading)


class Book:
    def __init__(self, rows=None, sheets=None, **options):
        self.sheets = sheets or [Sheet("Marks", [list(row) for row in rows])]
        self.analyse(**options)

    def analyse(self, **options):
        """Draws the Setup sheets anew."""
        self.forms = forms(self.sheets, weighed_tables(self.sheets, Options(**options)), Options(**options))
        replaced = [form.replaces for form in self.forms if form.replaces]
        self.sheets = [sheet for sheet in self.sheets if sheet.name not in replaced]
        self.sheets += [Sheet(each.title, each.rows, mark=SETUP_MARK) for each in map(draw_setup, self.forms)]
        return self

    def rows(self, title="Setup"):
        return next(sheet.rows for sheet in self.sheets if sheet.name == title)

    def type(self, name, value, heading="Role", title="Setup"):
        i, j = find(self.rows(title), name, heading)
        self.rows(title)[i][j] = value
        return self

    def cell(self, name, heading="Role", title="Setup"):
        i, j = find(self.rows(title), name, heading)
        return self.rows(title)[i][j]

    def rename(self, old, new):
        self.sheets = [replace(sheet, name=new) if sheet.name == old else sheet for sheet in self.sheets]

    def all_scores(self, **options):
        return [scores for _, scores in read_scores(self.sheets, Options(**options))]

    def scores(self, **options):
        (scores,) = self.all_scores(**options)
        return scores


def gist(scores):
    """All of some Scores that an analysis draws on, in a form that can be compared."""
    arrays = (scores.values, scores.maxima, scores.minima, scores.skipped, scores.unexplained)
    return (
        [None if each is None else repr(each.tolist()) for each in arrays],
        (scores.items, list(scores.cases), scores.kind, dict(scores.scales), scores.reversed),
        [(each.name, each.role) for each in scores.background],
        scores.responses and scores.responses.key.tolist(),
    )
