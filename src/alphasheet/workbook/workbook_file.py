"""A workbook's table of contents: its sheets and defined names, as workbook.xml lists them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from alphasheet.errors import AlphasheetError
from alphasheet.workbook.markup import Element, append, namespace_of, section
from alphasheet.workbook.package import ROOT, Package

# What the ordinary namespaces are called in "Strict Open XML Spreadsheet" files.
_STRICT = {
    f"http://schemas.openxmlformats.org/{first}/2006/{last}": f"http://purl.oclc.org/ooxml/{first}/{last}"
    for first, last in (
        ("spreadsheetml", "main"),
        ("officeDocument", "relationships"),
        ("drawingml", "main"),
        ("drawingml", "chart"),
        ("drawingml", "spreadsheetDrawing"),
    )
}
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument."


class Tab(NamedTuple):
    position: int
    title: str
    part: str
    state: str


class WorkbookFile:
    """An .xlsx or .xlsm file, opened so that sheets can be added and nothing else changes."""

    def __init__(self, content: bytes) -> None:
        self.package = Package(content)
        part = self.package.linked(ROOT, "officeDocument")
        sheets = self.package.edit(part).find("{*}sheets") if part else None
        if part is None or sheets is None:
            raise AlphasheetError("The file is not an .xlsx workbook. Open it and save it as .xlsx.")
        self.part, self._root, self._sheets = part, self.package.edit(part), sheets
        self.strict = namespace_of(self._root) in _STRICT.values()
        self._link_id = f"{{{self.in_dialect(RELATIONSHIPS)}}}id"
        self._index_names()

    @classmethod
    def new(cls, active: int = 0) -> "WorkbookFile":
        """A workbook with no sheet yet, which will open on the one at this position."""
        package, part = Package.new(), "xl/workbook.xml"
        views = f'<bookViews><workbookView tabRatio="800" activeTab="{active}"/></bookViews>'
        # Excel calculates on opening if a workbook's calcId is missing or older than its own.
        inside = f'{views}<sheets/><calcPr calcId="191029"/>'
        xml = f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}">{inside}</workbook>'
        package.add(part, xml.encode(), f"{CONTENT_TYPE}spreadsheetml.sheet.main+xml")
        package.link(ROOT, f"{RELATIONSHIPS}/officeDocument", part)
        return cls(package.to_bytes())

    @property
    def is_plain(self) -> bool:
        """Whether Excel would open it under the name .xlsx: it is no template and has no macros."""
        return not re.search("template|macroEnabled", self.package.content_type(self.part) or "")

    def in_dialect(self, text: str, lead: str = "") -> str:
        """The text with its namespaces, where they follow `lead`, as this file spells them."""
        for ordinary, strict in _STRICT.items() if self.strict else ():
            text = text.replace(lead + ordinary, lead + strict)
        return text

    def tabs(self) -> list[Tab]:
        parts = {link.id: link.part for link in self.package.links(self.part)}
        return [
            Tab(
                position,
                sheet.get("name", ""),
                parts.get(sheet.get(self._link_id, ""), ""),
                sheet.get("state", "visible"),
            )
            for position, sheet in enumerate(self._entries())
        ]

    def _entries(self) -> list[Element]:
        return self._sheets.findall("{*}sheet")

    def add_sheet(self, title: str) -> int:
        """List a sheet, for `attach` to fill. It goes last, because defined names count sheets."""
        entries = self._entries()
        number = max((int(sheet.get("sheetId", "0")) for sheet in entries), default=0) + 1
        append(self._sheets, "sheet", name=title, sheetId=str(number))
        return len(entries)

    def attach(self, position: int, part: str) -> None:
        id = self.package.link(self.part, self.in_dialect(f"{RELATIONSHIPS}/worksheet"), part)
        self._entries()[position].set(self._link_id, id)

    def detach(self, positions: Iterable[int]) -> None:
        """Take out these sheets' cells, charts and names, and leave their places in the list.

        Excel calls a file damaged when its calculation chain lists a cell that has no formula. The chain is
        only a cache, so it goes too if it lists any of theirs.
        """
        going = set(positions)
        entries = [entry for at, entry in enumerate(self._entries()) if at in going]
        link_ids = {entry.get(self._link_id, "") for entry in entries}
        sheet_ids = {entry.get("sheetId") for entry in entries}
        for link in self.package.links(self.part) if entries else ():
            is_chain = link.kind == "calcChain" and link.part in self.package
            if is_chain and any(cell.get("i") in sheet_ids for cell in self.package.xml(link.part)):
                link_ids.add(link.id)
        self.package.unlink(self.part, link_ids)
        for position in going:
            self.drop_names(self.names(position), position)

    def remove_sheets(self, positions: Collection[int]) -> None:
        self.detach(positions)
        for position in sorted(positions, reverse=True):  # so that none moves that is still to go
            self._close_up(position)
        self._index_names()

    def _close_up(self, position: int) -> None:
        self._sheets.remove(self._entries()[position])
        for path, attribute in (
            ("{*}definedNames/{*}definedName", "localSheetId"),
            ("{*}bookViews/{*}workbookView", "activeTab"),
            ("{*}bookViews/{*}workbookView", "firstSheet"),
        ):
            for each in self._root.iterfind(path):
                if (at := int(each.get(attribute, "-1"))) > position:
                    each.set(attribute, str(at - 1))
                elif at == position:
                    each.set(attribute, str(self._first_visible()))

    def set_state(self, position: int, state: str) -> None:
        self._entries()[position].set("state", state)
        for view in self._root.iterfind("{*}bookViews/{*}workbookView"):
            if int(view.get("activeTab", "0")) == position:
                view.set("activeTab", str(self._first_visible()))

    def _first_visible(self) -> int:
        states = [sheet.get("state", "visible") for sheet in self._entries()]
        return states.index("visible") if "visible" in states else 0

    def _index_names(self) -> None:
        self._names: defaultdict[int | None, list[Element]] = defaultdict(list)  # by their sheet's position
        for entry in self._root.iterfind("{*}definedNames/{*}definedName"):
            scope = entry.get("localSheetId", "")
            self._names[int(scope) if scope.isdecimal() else None].append(entry)

    def names(self, position: int | None = None) -> dict[str, str]:
        """The defined names of a sheet or of the workbook, with what they stand for."""
        return {name.get("name", ""): name.text or "" for name in self._names[position]}

    def set_names(self, formulas: Mapping[str, str], position: int | None = None) -> None:
        self.drop_names(formulas, position)
        for name, formula in formulas.items():
            names = section(self._root, "definedNames", ("sheets", "functionGroups", "externalReferences"))
            entry = append(names, "definedName", name=name)
            entry.text = formula
            self._names[position].append(entry)
            if position is not None:
                entry.set("localSheetId", str(position))
            if name.startswith(("_alphasheet", "_xlnm._")):  # our marks, and Excel's own for a filter
                entry.set("hidden", "1")

    def drop_names(self, names: Collection[str], position: int | None = None) -> None:
        dropped = {entry for entry in self._names[position] if entry.get("name") in names}
        self._names[position] = [entry for entry in self._names[position] if entry not in dropped]
        for listed in self._root.findall("{*}definedNames") if dropped else ():
            listed[:] = [entry for entry in listed if entry not in dropped]
            if not len(listed):
                self._root.remove(listed)
