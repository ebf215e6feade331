"""Makes the .xlam, on any system. The same sources and library versions give the same bytes."""

import io
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from pyopenvba import ExcelFile, VBAModuleKind

from alphasheet.formulas.function import Function
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.excel import vba
from alphasheet.hosts.excel.places import ADDIN_NAME
from alphasheet.hosts.sources import source

_RIBBON = "customUI/customUI14.xml"
_RIBBON_LINK = (
    f'<Relationship Id="ribbon" Target="{_RIBBON}" '
    'Type="http://schemas.microsoft.com/office/2007/relationships/ui/extensibility"/>'
)
_PROPERTIES = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
    '<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>alphasheet</dc:title></cp:coreProperties>'
)


def build(functions: Iterable[Function] = FUNCTIONS.values()) -> bytes:
    parts = _addin_with(vba.modules(functions))
    parts[_RIBBON] = source("excel/ribbon.xml").read_text("utf-8").encode()
    end = b"</Relationships>"
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(end, _RIBBON_LINK.encode() + end)
    parts["docProps/core.xml"] = _PROPERTIES.encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, part)  # not compressed: zlib's output differs between its builds
    return content.getvalue()


def is_ours(path: Path) -> bool:
    """Whether this file is an add-in that some release of alphasheet built."""
    try:
        with zipfile.ZipFile(path) as archive:
            return b'id="alphasheetTab"' in archive.read(_RIBBON)
    except (zipfile.BadZipFile, KeyError):
        return False


def _addin_with(modules: dict[str, str]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, ADDIN_NAME)
        with ExcelFile.create_new(path) as addin:
            project = addin.vba_project()
            for file_name, text in modules.items():
                name, suffix = file_name.split(".")
                code = text.replace("\n", "\r\n")
                if name in addin.module_names():
                    addin.set_module(name, code)
                else:
                    kind = VBAModuleKind.other if suffix == "cls" else VBAModuleKind.standard
                    project.add_module(name, code, kind=kind)
            project.delete_module("Module1")
            addin.save()
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
