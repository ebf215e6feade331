"""What a user adjusted on one of our sheets, which the sheet that replaces it takes over.

A hidden name records how the sheet was written. Whatever differs from that is the user's.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby

from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.contents import Contents, Tab
from alphasheet.workbook.markup import Element, append, section
from alphasheet.workbook.names import named_text, text_names

_WRITTEN = "_alphasheet_written"
_PRINT_AREA = "_xlnm.Print_Area"
_VIEW = "{*}sheetViews/{*}sheetView"
_ROUNDING = 0.75  # digits by which a program's saving may change a column's width
_PRINTING = ("printOptions", "pageMargins", "pageSetup", "headerFooter")  # in the schema's order


@dataclass(frozen=True)
class _Written:
    orientation: str
    printed: str
    widths: Sequence[float]  # 0 for a hidden column

    @classmethod
    def of(cls, canvas: Canvas, digit: float) -> "_Written":
        n = max(len(canvas.widths), canvas.hidden_columns.stop)
        given = [*canvas.widths, *[0] * n][:n]
        widths = [0 if j in canvas.hidden_columns else round(digit * each, 1) for j, each in enumerate(given)]
        return cls("landscape" if canvas.landscape else "portrait", str(canvas.printed), widths)

    def __str__(self) -> str:
        runs = (f"{len(list(run))}x{width}" for width, run in groupby(self.widths))
        return " ".join((self.orientation, self.printed, *runs))

    @classmethod
    def read(cls, names: Mapping[str, str]) -> "_Written | None":
        try:
            orientation, printed, *runs = named_text(names, _WRITTEN).split()
            pairs = (run.split("x") for run in runs)
            return cls(orientation, printed, [float(width) for n, width in pairs for _ in range(int(n))])
        except ValueError:
            return None


def written_names(canvas: Canvas, digit: float) -> dict[str, str]:
    return text_names(_WRITTEN, str(_Written.of(canvas, digit)))


class Adjustments:
    """Those of a sheet that is about to be replaced. `rows` are its cells."""

    def __init__(self, book: Contents, tab: Tab, rows: Sequence[Sequence[object]]) -> None:
        self._book, self._rows = book, rows
        self._old, self._names = book.package.xml(tab.part), book.names(tab.position)

    def carry_over(self, canvas: Canvas, tab: Tab) -> None:
        """To the sheet that was made from the canvas."""
        if not (written := _Written.read(self._names)):
            return
        new = self._book.package.edit(tab.part)
        self._printing(new, written)
        self._columns(new, written, canvas)
        for view, zoomed in zip(
            new.iterfind(_VIEW), self._old.iterfind(f"{_VIEW}[@zoomScale]"), strict=False
        ):
            view.set("zoomScale", zoomed.get("zoomScale", ""))
        area = self._names.get(_PRINT_AREA, "")
        if area and area.rpartition("!")[2].replace("$", "") != written.printed:
            self._book.set_names({_PRINT_AREA: area}, tab.position)

    def _printing(self, new: Element, written: _Written) -> None:
        ours = {tag: new.find(f"{{*}}{tag}") for tag in _PRINTING}
        at = min(list(new).index(each) for each in ours.values() if each is not None)
        theirs = {tag: deepcopy(self._old.find(f"{{*}}{tag}")) for tag in _PRINTING}
        if (setup := theirs["pageSetup"]) is not None:
            for name in [name for name in setup.attrib if name.endswith("}id")]:
                del setup.attrib[name]  # of a printer's own settings, which go with the old part
            if setup.get("orientation", "portrait") == written.orientation and ours["pageSetup"] is not None:
                setup.set("orientation", ours["pageSetup"].get("orientation", ""))
        n_ours = sum(each is not None for each in ours.values())
        new[at : at + n_ours] = [each for each in theirs.values() if each is not None]
        if (fitted := self._old.find("{*}sheetPr/{*}pageSetUpPr")) is not None:
            section(new, "sheetPr", ()).append(deepcopy(fitted))

    def _columns(self, new: Element, written: _Written, canvas: Canvas) -> None:
        changes = dict(self._changed_columns(written))
        if changes and canvas.filtered and canvas.filtered.top < len(self._rows):  # a list's columns may move
            before, now = (dict(_headings(rows[canvas.filtered.top])) for rows in (self._rows, canvas.rows))
            changes = {now[key]: changes[j] for key, j in before.items() if j in changes and key in now}
        if not changes:
            return
        listed = section(new, "cols", ("sheetFormatPr",))
        columns = {int(column.get("min", "")) - 1: column for column in listed}
        for j, (attribute, value) in changes.items():
            if j not in columns:
                columns[j] = append(listed, "col", min=str(j + 1), max=str(j + 1), width="9")
            columns[j].set(attribute, value)
        listed[:] = [columns[j] for j in sorted(columns)]

    def _changed_columns(self, written: _Written) -> Iterator[tuple[int, tuple[str, str]]]:
        for column in self._old.iterfind("{*}cols/{*}col"):
            first, last = int(column.get("min", "1")) - 1, int(column.get("max", "0"))
            for j, was in enumerate(written.widths[first:last], first):
                width = column.get("width", str(was))
                if was and column.get("hidden") in ("1", "true"):
                    yield j, ("hidden", "1")
                elif was and abs(float(width) - was) > _ROUNDING:
                    yield j, ("width", width)


def _headings(row: Sequence[object]) -> Iterator[tuple[tuple[object, int], int]]:
    """Each heading, with how often it came before, and its column."""
    for j, heading in enumerate(row):
        yield (heading, row[:j].count(heading)), j
