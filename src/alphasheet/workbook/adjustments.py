"""What a user adjusted on one of our sheets, which the sheet that replaces it takes over.

A hidden name records how the sheet was written. Whatever differs from that is the user's.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from xml.etree.ElementTree import fromstring

from alphasheet.reading.formats.archive import refusing_damage
from alphasheet.workbook.canvas import PRINT_SCALE, Canvas
from alphasheet.workbook.markup import Element, append, parse_to_edit, section, serialize
from alphasheet.workbook.names import named_text, text_names
from alphasheet.workbook.workbook_file import Tab, WorkbookFile

_WRITTEN = "_alphasheet_written"
_FITTED = ",fitted"
_PRINT_AREA = "_xlnm.Print_Area"
_VIEW = "{*}sheetViews/{*}sheetView"
_ROUNDING = 0.75  # digits by which a program's saving may change a column's width
_PRINTING = ("printOptions", "pageMargins", "pageSetup", "headerFooter")  # in the schema's order
_CELLS = re.compile(rb"<((?:\w+:)?sheetData)>.*</\1>", re.DOTALL)

Rows = Sequence[Sequence[object]]


@dataclass(frozen=True)
class _Written:
    orientation: str
    printed: str
    widths: Sequence[float]  # 0 for a hidden column
    is_fitted: bool  # to one page

    @classmethod
    def of(cls, canvas: Canvas, digit: float) -> "_Written":
        n = max(len(canvas.widths), canvas.hidden_columns.stop)
        given = [*canvas.widths, *[0] * n][:n]
        widths = [0 if j in canvas.hidden_columns else round(digit * each, 1) for j, each in enumerate(given)]
        return cls(
            "landscape" if canvas.landscape else "portrait", str(canvas.printed), widths, canvas.is_fitted
        )

    def __str__(self) -> str:
        runs = (f"{len(list(run))}x{width}" for width, run in groupby(self.widths))
        page = self.orientation + _FITTED if self.is_fitted else self.orientation
        return " ".join((page, self.printed, *runs))

    @classmethod
    def read(cls, names: Mapping[str, str]) -> "_Written | None":
        try:
            page, printed, *runs = named_text(names, _WRITTEN).split()
            pairs = (run.split("x") for run in runs)
            widths = [float(width) for n, width in pairs for _ in range(int(n))]
            return cls(page.removesuffix(_FITTED), printed, widths, page.endswith(_FITTED))
        except ValueError:
            return None


def written_names(canvas: Canvas, digit: float) -> dict[str, str]:
    return text_names(_WRITTEN, str(_Written.of(canvas, digit)))


class Adjustments:
    """Those of a sheet that is about to be replaced."""

    def __init__(self, book: WorkbookFile, tab: Tab) -> None:
        with refusing_damage():
            self._old = fromstring(_CELLS.sub(b"", book.package.read(tab.part)))
        self._names = book.names(tab.position)
        self._written = _Written.read(self._names)

    def applied(self, xml: str, canvas: Canvas, old_rows: Rows) -> str:
        """The new sheet's XML with the adjustments. The cells, which are nearly all of it, are not parsed."""
        start, end = xml.index("<sheetData>"), xml.rindex("</sheetData>")
        new = parse_to_edit(f"{xml[:start]}<sheetData>{xml[end:]}".encode())
        for old in self._old.iterfind("{*}sheetPr[@codeName]"):  # which ties a sheet to its macros
            section(new, "sheetPr", ()).set("codeName", old.get("codeName", ""))
        if self._written:
            self._printing(new, self._written)
            self._columns(new, self._written, canvas, old_rows)
            for view, old in zip(
                new.iterfind(_VIEW), self._old.iterfind(f"{_VIEW}[@zoomScale]"), strict=False
            ):
                view.set("zoomScale", old.get("zoomScale", ""))
        return serialize(new).decode().replace("<sheetData/>", f"{xml[start:end]}</sheetData>", 1)

    def print_area(self) -> dict[str, str]:
        """Its defined name, if the user changed it."""
        area = self._names.get(_PRINT_AREA, "")
        if not (area and self._written):
            return {}
        cells = area.rpartition("!")[2].replace("$", "")
        return {} if cells == self._written.printed else {_PRINT_AREA: area}

    def _printing(self, new: Element, written: _Written) -> None:
        ours = {tag: new.find(f"{{*}}{tag}") for tag in _PRINTING}
        at = min(list(new).index(each) for each in ours.values() if each is not None)
        theirs = {tag: deepcopy(self._old.find(f"{{*}}{tag}")) for tag in _PRINTING}
        is_rescaled = self._is_rescaled(written)
        if (setup := theirs["pageSetup"]) is not None:
            for name in [name for name in setup.attrib if name.endswith("}id")]:
                del setup.attrib[name]  # of a printer's own settings, which go with the old part
            if setup.get("orientation", "portrait") == written.orientation and ours["pageSetup"] is not None:
                setup.set("orientation", ours["pageSetup"].get("orientation", ""))
            if not is_rescaled:
                setup.set("scale", str(PRINT_SCALE))
        n_ours = sum(each is not None for each in ours.values())
        new[at : at + n_ours] = [each for each in theirs.values() if each is not None]
        if is_rescaled:  # whether to fit the page is stored apart from the page setup
            properties = section(new, "sheetPr", ())
            for fit in properties.findall("{*}pageSetUpPr"):
                properties.remove(fit)
            properties.extend(map(deepcopy, self._old.iterfind("{*}sheetPr/{*}pageSetUpPr")))

    def _is_rescaled(self, written: _Written) -> bool:
        """Whether the user changed the size at which it prints."""
        fits, setups = (self._old.findall(path) for path in ("{*}sheetPr/{*}pageSetUpPr", "{*}pageSetup"))
        if any(fit.get("fitToPage") in ("1", "true") for fit in fits) != written.is_fitted:
            return True
        if written.is_fitted:
            return any(
                setup.get(way, "1") != "1" for setup in setups for way in ("fitToWidth", "fitToHeight")
            )
        return any(setup.get("scale") != str(PRINT_SCALE) for setup in setups)

    def _columns(self, new: Element, written: _Written, canvas: Canvas, old_rows: Rows) -> None:
        changes = dict(self._changed_columns(written))
        if changes and canvas.filtered and canvas.filtered.top < len(old_rows):  # a list's columns may move
            before, now = (dict(_headings(rows[canvas.filtered.top])) for rows in (old_rows, canvas.rows))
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
