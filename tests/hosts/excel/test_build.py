"""The .xlam, read back by oletools."""

import io
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest
from lxml import etree
from oletools.olevba import VBA_Parser

from alphasheet.cli import main
from alphasheet.formulas.function import Argument, Function
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.excel.build import build
from alphasheet.hosts.sources import source

# What the Office 2010 custom UI schema allows, for the elements in use: (children, attributes).
CONTROL = {"id", "label", "tag", "imageMso", "screentip", "supertip", "size"}
RIBBON = {
    "customUI": ({"ribbon"}, set()),
    "ribbon": ({"tabs"}, set()),
    "tabs": ({"tab"}, set()),
    "tab": ({"group"}, {"id", "label"}),
    "group": ({"button", "menu"}, {"id", "label"}),
    "menu": ({"button"}, CONTROL),
    "button": (set(), CONTROL | {"onAction"}),
}
RESERVED = """and as boolean byte call case close const currency date dim do double each else empty end error
fix for function get if in input int integer is len let like local lock long loop me mod new next not null on
open option or print put return scale seek select set shared single static stop string sub tab then to type
until variant while with write"""


def read_back(content):
    macros = VBA_Parser("alphasheet.xlam", data=content).extract_macros()
    return {name.partition(".")[0]: code.replace("\r\n", "\n") for _, _, name, code in macros}


def plain(modules):
    """The modules that are not classes: those whose procedures Excel can call by name."""
    return [code for code in modules.values() if "Attribute VB_Base" not in code]


@pytest.fixture(scope="module")
def modules(addin):
    return read_back(addin.read_bytes())


@pytest.fixture(scope="module")
def ribbon(addin):
    with zipfile.ZipFile(addin) as archive:
        links = etree.fromstring(archive.read("_rels/.rels"))
        (link,) = [link for link in links if link.get("Type").endswith("2007/relationships/ui/extensibility")]
        return etree.fromstring(archive.read(link.get("Target")))


def test_every_source_is_a_module(modules):
    sources = {path.stem for path in source("excel").iterdir() if path.suffix != ".xml"}
    assert set(modules) == sources | {"Sheet1"}
    assert "VB_PredeclaredId = True" in modules["ThisWorkbook"]


def test_only_the_tables_functions_are_offered_to_worksheets(modules):
    visible = "\n".join(code for code in plain(modules) if "Option Private Module" not in code)
    assert re.findall(r"^(?:Public )?Function (\w+)", visible, re.MULTILINE) == list(FUNCTIONS)


def test_what_loads_a_library_or_names_a_python_module_is_out_of_a_formulas_reach(modules, addin):
    assert not re.search(r"Declare |CallUDF|CallPython|CreateObject", "\n".join(plain(modules)))
    assert b"Class=Connection\r\n" in zipfile.ZipFile(addin).read("xl/vbaProject.bin")
    assert "VB_Exposed = False" in modules["Connection"]
    public = re.findall(r"^ *Public \w+ (\w+)", modules["Connection"], re.MULTILINE)
    assert public == ["FunctionValue", "Ask", "ShowPage", "Tidy"]  # and no Declare or Const, as it is a class


def test_the_code_keeps_within_what_vba_compiles(modules):
    for code in modules.values():
        assert code.isascii() and "{{" not in code
        assert max(map(len, code.splitlines())) < 1000
    public = re.findall(r"^Public (?:Function|Sub|Const) (\w+)", "\n".join(modules.values()), re.MULTILINE)
    names = [name.lower() for name in [*set(public), *modules]]
    assert len(names) == len(set(names))
    for function in FUNCTIONS.values():
        assert max(len(each.help) for each in (function, *function.arguments)) <= 255
        for argument in function.arguments:
            assert re.fullmatch(r"[A-Za-z]\w*", argument.name)
            assert argument.name.lower() not in [*RESERVED.split(), function.name.lower(), "compute"]


def test_a_function_added_to_the_table_needs_no_other_edit():
    arguments = (Argument("scores", "range", 'Say "x"'), Argument("times", "number", "3 × 4", 2))
    modules = read_back(build([Function("NEW_ONE", "Is new.", arguments, "number", "", float)]))
    assert "Function NEW_ONE(scores As Variant, Optional times As Variant)" in modules["Functions"]
    assert '"Say ""x"""' in modules["Wizard"] and "ChrW(215)" in modules["Wizard"]


def test_it_names_the_installed_xlwings_and_keeps_its_notice(modules):
    for bits in (32, 64):
        assert f'XLPyDLLActivateAuto Lib "xlwings{bits}-{version("xlwings")}.dll"' in modules["Connection"]
    assert "Zoomer Analytics" in modules["Connection"] and "SUCH DAMAGE" in modules["Connection"]


def test_the_ribbon_is_valid(ribbon):
    assert ribbon.nsmap == {None: "http://schemas.microsoft.com/office/2009/07/customui"}
    for element in ribbon.iter():
        children, attributes = RIBBON[etree.QName(element).localname]
        assert {etree.QName(child).localname for child in element} <= children
        assert set(element.attrib) <= attributes
    assert not ribbon.xpath("//*[local-name()='menu']/*[@size]")
    ids = ribbon.xpath("//@id")
    assert len(ids) == len(set(ids))


def test_each_of_the_ribbons_callbacks_exists(ribbon, modules):
    callbacks = re.findall(r"^Public Sub (\w+)\(ByVal control As Object\)", modules["Buttons"], re.MULTILINE)
    assert set(ribbon.xpath("//@onAction")) == set(callbacks)


def test_every_part_is_well_formed_and_the_file_is_an_add_in(addin):
    with zipfile.ZipFile(io.BytesIO(addin.read_bytes())) as archive:
        parts = {
            name: etree.fromstring(archive.read(name)) for name in archive.namelist() if ".bin" not in name
        }
    assert parts["[Content_Types].xml"].xpath("*[contains(@ContentType, 'addin.macroEnabled')]")


def test_another_process_builds_the_same_bytes(addin, tmp_path):
    command = [sys.executable, "-m", "alphasheet", "addin", "build", "é b.xlam"]
    subprocess.run(command, cwd=tmp_path, check=True, env={**os.environ, "TZ": "Asia/Tokyo"})
    assert (tmp_path / "é b.xlam").read_bytes() == addin.read_bytes()


def test_build_does_not_write_over_a_workbook(tmp_path, capsys):
    marks = tmp_path / "marks.xlsx"
    marks.write_text("scores")
    assert main(["addin", "build", str(marks)]) == 1
    assert marks.read_text() == "scores" and ".xlam" in capsys.readouterr().err
