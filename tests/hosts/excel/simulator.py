"""The built add-in's VBA, run by pyopenvba's interpreter against its model of Excel.

Only what lies outside VBA is replaced: the DLL, COM's marshalling, and a few objects that the model lacks.
Calls to Python go through xlwings' real `CallUDF`.
"""

import os
import re
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

from lxml import etree
from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication, SheetView
from pyopenvba.apps.excel._io import load_workbook
from pyopenvba.apps.excel._model import Range, Workbook, Worksheet
from pyopenvba.interpreter import EMPTY, MISSING, VBAArray, VBADate, VBAErrorValue, VBAObject
from pyopenvba.interpreter._objects import MemberSpec, VBACollection
from pyopenvba.interpreter._values import error

from alphasheet.hosts.sources import source
from alphasheet.workbook.templates import TEMPLATES
from tests.hosts.windows import OMITTED, error_cell

RIBBON = etree.parse(source("excel/ribbon.xml"))
XLSX, CSV, YES, NO = 51, 6, 6, 7
DATES = (-657_434, 2_958_465)  # 1 January 100 to 31 December 9999, the range of VBA's Date
MOST_CELLS_READ = 10_000_000  # at 24 bytes each, in Excel and again on their way to Python
LONGEST_MESSAGE, LONGEST_IN_A_BOX = 1024, 255
OK, CANCEL = "", None
KINDS = {"ThisWorkbook": "document", "Connection": "class"}
FAKE_LIBRARIES = """
Public Function LoadLibraryA(ByVal fileName As String) As Long
    LoadLibraryA = CreateObject("Windows").Load(fileName)
End Function
Public Function XLPyDLLActivateAuto(ByRef result As Variant, ByVal line As String, ByVal mode As Long) As Long
    result = CreateObject("Windows").Start(line, mode)
    If result = "" Then Set result = CreateObject("Python") Else XLPyDLLActivateAuto = -1
End Function
"""


class Fake(VBAObject):
    """A COM object whose members are keyword arguments: values, or functions."""

    def __init__(self, type_name="Object", **members):
        self.vba_type_name = type_name
        self.members = members

    def vba_get(self, name, args=(), named=None):
        if name not in self.members:
            raise error(438)
        member = self.members[name]
        return member(*args, **(named or {})) if callable(member) else member

    def vba_set(self, name, value, *_, **__):
        if name not in self.members:
            raise error(438)
        self.members[name] = value


def to_python(value):
    """What pywin32 makes of a VBA value."""
    if isinstance(value, VBAArray):
        rows, *columns = (range(low, high + 1) for low, high in value.bounds)
        if not columns:
            return tuple(to_python(value.get([row])) for row in rows)
        return tuple(tuple(to_python(value.get([row, column])) for column in columns[0]) for row in rows)
    if isinstance(value, VBAErrorValue):
        return error_cell(value.number)
    if isinstance(value, VBADate):
        return value.to_datetime()
    if value is MISSING or value is EMPTY:
        return OMITTED if value is MISSING else None
    return next(kind(value) for kind in (bool, int, float, str, Decimal) if isinstance(value, kind))


def to_vba(value):
    if not isinstance(value, list):
        assert type(value) in (float, int, str), f"COM cannot pass {value!r}"
        return value
    if not isinstance(value[0], list):
        return VBAArray([(0, len(value) - 1)], items=list(map(to_vba, value)))
    cells = [to_vba(cell) for column in zip(*value, strict=True) for cell in column]
    return VBAArray([(0, len(value) - 1), (0, len(value[0]) - 1)], items=cells)


def _text_stream(path):
    lines = Path(path).read_text().splitlines()
    return Fake(AtEndOfStream=lambda: not lines, ReadLine=lambda: lines.pop(0), Close=EMPTY)


def many(items):
    return VBAArray([(1, len(items))], items=list(items))


class NoItems(VBACollection):
    def vba_items(self):
        return []


NONE = NoItems()
for owner, name, value in [
    (Workbook, "FileFormat", XLSX),
    (Workbook, "IsAddin", False),
    (Workbook, "LinkSources", EMPTY),
    (Workbook, "Charts", NONE),
    (Worksheet, "ChartObjects", NONE),
    (Worksheet, "PivotTables", NONE),
    (Worksheet, "CommentsThreaded", NONE),
]:
    owner.vba_add_member(MemberSpec(name, "property", lambda *_, value=value: value, varargs=True))


def _values_within_limits(area, *, raw, read=Range._values):
    """Excel's Value overflows on a date that cannot be, and every cell that is read takes memory."""
    assert area.vba_get("CountLarge") <= MOST_CELLS_READ, "Excel would run out of memory"
    for (row, column), cell in () if raw else area.sheet.cells_.items():
        if isinstance(cell.value, float) and not DATES[0] <= cell.value < DATES[1] + 1:
            one = area.sheet.vba_get("Cells", [row, column])
            is_inside = any(a.top <= row <= a.bottom and a.left <= column <= a.right for a in area.areas)
            if is_inside and "yy" in one.vba_get("NumberFormat"):
                raise error(6)
    return read(area, raw=raw)


Range._values = _values_within_limits
Range.vba_add_member(  # on an English PC
    MemberSpec("AddressLocal", "property", lambda area, *how: area.vba_get("Address", how), varargs=True)
)


class Excel(ExcelApplication):
    def __init__(self, addin, server):
        super().__init__()
        self.seen = SimpleNamespace(libraries=[], commands=[], calls=[], books=[], pages=[], boxes=[])
        self.picks = []  # for each range box to come: OK, CANCEL, or the cells to drag over
        self.start_failure = ""
        self.server = server
        self.book = self.add_workbook()
        self.application_members = self.extend(
            self.application,
            Caller=VBAErrorValue(2023),
            EnableCancelKey=1,
            AutoCorrect=Fake(AutoFillFormulasInLists=True),
            ProtectedViewWindows=Fake(Count=0),
            InputBox=self._range_box,
            ReferenceStyle=1,
        )
        add = self.application.workbooks_.Add
        self.extend(self.application.workbooks_, Add=lambda *file: self.open_copy(*file) if file else add())
        with ExcelFile(addin) as file:
            for name, code in {**file.vba_modules(), "Libraries": FAKE_LIBRARIES}.items():
                if name != "Sheet1":
                    code = code.replace("WithEvents ", "")  # the interpreter has none: tests raise the events
                    code = re.sub(r"Private Declare .*", "", code)
                    self.add_module(code, name=name, kind=KINDS.get(name, "standard"))
        objects = {
            "Windows": Fake(Load=self._load, Start=self._start),
            "Python": Fake(CallUDF=self._call_udf),
            "Shell.Application": Fake(ShellExecute=lambda path: self.seen.pages.append(Path(path))),
            "WScript.Shell": Fake(ExpandEnvironmentStrings=self._expand),
            "Scripting.FileSystemObject": Fake(FileExists=os.path.exists, OpenTextFile=_text_stream),
        }
        self.interpreter.create_com = objects.__getitem__

    @staticmethod
    def extend(target, **members):
        """Give one object of the model members that it lacks."""
        fake, get, put = Fake(**members), target.vba_get, target.vba_set
        target.vba_get = lambda name, *a, **k: (fake.vba_get if name in members else get)(name, *a, **k)
        target.vba_set = lambda name, *a, **k: (fake.vba_set if name in members else put)(name, *a, **k)
        return fake.members

    def fill(self, rows, top=1, left=1):
        for row, cells in enumerate(rows, top):
            for column, cell in enumerate(cells, left):
                if cell is not None:
                    self.workbook.active_sheet.vba_get("Cells", [row, column]).vba_set("Value", cell)

    def formula(self, text):
        """Call a worksheet function as Excel does: with Range objects for its references."""
        name, _, rest = text.removeprefix("=").removesuffix(")").partition("(")
        sheet = self.book.active_sheet
        arguments = [sheet.vba_get("Range", [a.strip()]) if ":" in a else float(a) for a in rest.split(",")]
        answer = self.interpreter.run(name, arguments)
        return answer if isinstance(answer, VBAErrorValue) else to_python(answer)

    def click(self, tag):
        (button,) = RIBBON.xpath(f"//*[@tag='{tag}']")
        self.run(button.get("onAction"), Fake(Tag=tag))
        assert all(len(message) <= LONGEST_MESSAGE for message in self.messages), "a MsgBox would cut it"

    def choose_folder(self, folder):
        """What the user will pick in the dialog. None is Cancel."""
        picker = Fake(Title=EMPTY, Show=-bool(folder), SelectedItems=lambda _: str(folder))
        self.extend(self.application, FileDialog=lambda _: picker)

    def go_to(self, title, reference="A1"):
        sheet = self.workbook.sheet_named(title)
        sheet.vba_get("Select")
        sheet.vba_get("Range", [reference]).vba_get("Select")
        return sheet

    def type_beside(self, title, label, offset, text):
        """Go to a sheet, and type in the cell so far to the right of the one that starts with the label."""
        sheet = self.go_to(title)
        row, column = min(at for at, cell in sheet.cells_.items() if str(cell.value).startswith(label))
        sheet.vba_get("Cells", [row, column + offset]).vba_set("Value", text)

    @property
    def titles(self):
        """Those of the active workbook."""
        return [sheet.name for sheet in self.workbook.sheets_]

    def cells(self, title=None):
        """What is in a sheet of the active workbook, or in all of them."""
        sheets = [sheet for sheet in self.workbook.sheets_ if title in (None, sheet.name)]
        return [cell.value for sheet in sheets for cell in sheet.cells_.values()]

    def figures(self, title=None):
        return {round(cell, 6) for cell in self.cells(title) if isinstance(cell, float)}

    @property
    def messages(self):
        return [dialog[1] for dialog in self.interpreter.dialogs]

    def open_copy(self, template):
        """Workbooks.Add of a file, whose sheets can then be moved to another workbook all at once."""
        path = Path(template)
        self.seen.books.append(SimpleNamespace(path=path, content=path.read_bytes()))
        if path.stem.lower() in (*TEMPLATES, "self-check"):  # the model takes long over their formulas
            return Fake(IsAddin=True)
        book = load_workbook(self.application, path)
        for sheet in book.sheets_:  # it does not see our charts, so another shape stands for each
            for _ in range((sheet.drawing_xml or "").count("<graphicFrame")):
                SheetView(sheet).add_textbox()
        self.application.workbooks_.books.append(book)
        self.application.activate_book(book)

        def copy(**named):
            (after,) = named.values()
            for sheet in book.sheets_:
                assert sheet.name.casefold() not in [each.name.casefold() for each in after.book.sheets_]
                assert not sheet.tables, "Excel cannot copy a group of sheets with a table in it"
                sheet.book = after.book
                after.book.sheets_.append(sheet)
            tables = {table.name.casefold() for sheet in after.book.sheets_ for table in sheet.tables}
            for entry in book.names_.entries:
                assert entry.name.rpartition("!")[2].casefold() not in tables, (
                    f"a table is called {entry.name}"
                )
                assert "!" in entry.name, f"{entry.name} could clash with a name of the user's"
                entry.book = after.book
                after.book.names_.entries.append(entry)

        sheets = book.vba_get("Worksheets")
        self.extend(sheets, Copy=copy)
        self.extend(book, Worksheets=lambda *index: sheets.vba_get("Item", index) if index else sheets)
        return book

    def _range_box(self, **named):
        """Application.InputBox with Type:=8. It notes what it is asked, for the tests to check."""
        named = {key.lower(): to_python(value) for key, value in named.items()}
        selection = self.application.vba_get("Selection")
        box = SimpleNamespace(
            **named, sheet=selection.sheet.name, selected=selection.vba_get("Address", [False, False])
        )
        self.seen.boxes.append(box)
        assert box.type == 8 and self.picks, f"nobody expected a box: {box.prompt}"
        if max(len(text.encode("utf-16-le")) for text in (box.prompt, box.default)) > 2 * LONGEST_IN_A_BOX:
            return VBAErrorValue(2015)
        if (pick := self.picks.pop(0)) is CANCEL:
            return False
        title, _, cells = (pick or box.default).rpartition("!")
        return self.workbook.sheet_named(title or box.sheet).vba_get("Range", [cells])

    def _load(self, path):
        self.seen.libraries.append(path)
        return 1

    def _start(self, line, mode):
        if line not in self.seen.commands:
            self.seen.commands.append(line)
        return self.start_failure

    def _call_udf(self, *arguments):
        self.seen.calls.append(tuple(map(to_python, arguments)))
        return to_vba(self.server.CallUDF(*self.seen.calls[-1]))

    @staticmethod
    def _expand(text):
        return re.sub(r"%(\w+)%", lambda name: os.environ[name[1]], text.replace("\\", os.sep))
