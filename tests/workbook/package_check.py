"""A check of an .xlsx package against the rules that Excel enforces and other readers let pass.

It shares no code with the product. The orders of elements are those of the ECMA-376 schemas.
"""

import io
import posixpath
import re
import zipfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

ORDERS = {
    "workbook": "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups "
    "externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes "
    "webPublishing fileRecoveryPr webPublishObjects extLst",
    "styleSheet": "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs "
    "tableStyles colors extLst",
    "worksheet": "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection "
    "protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr "
    "conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter "
    "rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing "
    "legacyDrawingHF drawingHF picture oleObjects controls webPublishItems tableParts extLst",
}
TYPE_OF_KIND = {
    "worksheet": "spreadsheetml.worksheet+xml",
    "styles": "spreadsheetml.styles+xml",
    "drawing": "officedocument.drawing+xml",
    "chart": "drawingml.chart+xml",
}
STYLE_REFERENCES = {"fontId": "fonts", "fillId": "fills", "borderId": "borders", "xfId": "cellStyleXfs"}
THICKEST_LINE = 6 * 12_700  # 6 points, the most in Excel's menu of line weights
LISTS = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}


def parts(source):
    """{name: bytes} of a workbook, given as a path or as bytes."""
    content = source if isinstance(source, bytes) else Path(source).read_bytes()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        assert len({name.lower() for name in names}) == len(names), "a part is there twice"
        return {name: archive.read(name) for name in names}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def assert_nothing_lost(before, after):
    """Each part is the same, except that the four lists have more entries, behind the old ones."""
    old, new = parts(before), parts(after)
    assert {name for name in old if old[name] != new.get(name)} <= LISTS
    for name in LISTS & old.keys():
        old_root, new_root = etree.fromstring(old[name]), etree.fromstring(new[name])
        assert (old_root.nsmap, dict(old_root.attrib)) == (new_root.nsmap, dict(new_root.attrib))
        assert _described(old_root) <= _described(new_root), name


def _described(root):
    """Every element with its path, which holds its position among its kind."""
    tree = root.getroottree()
    return {
        (
            tree.getelementpath(each).replace("[1]", ""),
            frozenset(item for item in each.items() if item[0] != "count"),
            (each.text or "").strip(),
        )
        for each in root.iter("{*}*")
    }


def faults(source):
    """What is wrong with the package, as a list of sentences."""
    files = parts(source)
    trees = {name: etree.fromstring(xml) for name, xml in files.items() if name.endswith((".xml", ".rels"))}
    links = {name: _links(name, root) for name, root in trees.items() if name.endswith(".rels")}
    found = [*_types(files, trees["[Content_Types].xml"], links), *_relationships(files, trees, links)]
    by_root = {}
    for name, root in trees.items():
        by_root.setdefault(etree.QName(root).localname, {})[name] = root
        found += [f"{name}: {fault}" for fault in _namespaces_and_order(root)]
    (book_name, book), (styles,) = *by_root["workbook"].items(), by_root["styleSheet"].values()
    found += [*_workbook(book), *_styles(styles)]
    tables = {table.get("displayName").lower() for table in by_root.get("table", {}).values()}
    for name in book.iterfind("{*}definedNames/*"):
        if name.get("name").lower() in tables:
            found.append(f"{name.get('name')} is both a defined name and a table")
    n_strings = sum(len(table.findall("{*}si")) for table in by_root.get("sst", {}).values())
    for name, sheet in by_root["worksheet"].items():
        found += [f"{name}: {fault}" for fault in _sheet(sheet, styles, n_strings)]
    sheets = {
        entry.get("sheetId"): trees.get(links[_links_name(book_name)].get(_link_id(entry), ("", ""))[1])
        for entry in book.iterfind("{*}sheets/*")
    }
    for name, chart in by_root.get("chartSpace", {}).items():
        if any(int(line.get("w", 0)) > THICKEST_LINE for line in chart.iter("{*}ln")):
            found.append(f"{name} draws a bar as a line, which keeps its width when the chart is resized")
    for chain in by_root.get("calcChain", {}).values():
        found += _chain(chain, sheets)
    if (
        sum(s.find("{*}sheetViews/*[@tabSelected='1']") is not None for s in sheets.values() if s is not None)
        > 1
    ):
        found.append("more than one sheet is selected")
    if len({root.tag.startswith("{http://purl") for root in trees.values() if _has_dialect(root)}) > 1:
        found.append("Strict and ordinary parts are mixed")
    return found


def _has_dialect(root):
    return etree.QName(root).localname in (*ORDERS, "wsDr", "chartSpace")


def _links_name(owner):
    return posixpath.join(posixpath.dirname(owner), "_rels", posixpath.basename(owner) + ".rels")


def _link_id(element):
    return next((value for key, value in element.items() if key.endswith("/relationships}id")), None)


def _links(name, root):
    """{id: (kind, part)}, where an external target is None."""
    folder = "/" + posixpath.dirname(posixpath.dirname(name))
    return {
        link.get("Id"): (
            link.get("Type").rsplit("/", 1)[1],
            None
            if link.get("TargetMode") == "External"
            else posixpath.normpath(posixpath.join(folder, unquote(link.get("Target"))))[1:],
        )
        for link in root
    }


def _types(files, table, links):
    stated = [each.get("PartName")[1:] for each in table.iterfind("{*}Override")]
    overrides = {each.get("PartName")[1:]: each.get("ContentType") for each in table.iterfind("{*}Override")}
    defaults = {each.get("Extension").lower() for each in table.iterfind("{*}Default")}
    yield from (f"{name} has two content types" for name, times in Counter(stated).items() if times > 1)
    yield from (f"{name} has a content type but is missing" for name in overrides.keys() - files.keys())
    for name in files.keys() - overrides.keys() - {"[Content_Types].xml"}:
        if name.rsplit(".", 1)[-1].lower() not in defaults:
            yield f"{name} has no content type"
    for kind, part in (link for each in links.values() for link in each.values()):
        if part and kind in TYPE_OF_KIND and not overrides.get(part, "").endswith(TYPE_OF_KIND[kind]):
            yield f"{part} does not have the content type of a {kind}"


def _relationships(files, trees, links):
    targets = {part for each in links.values() for _, part in each.values() if part}
    yield from (f"{part} is linked to but missing" for part in targets - files.keys())
    for name in files.keys() - targets - links.keys() - {"[Content_Types].xml"}:
        yield f"nothing links to {name}"
    for name in links.keys() - {_links_name(owner) for owner in ["", *files]}:
        yield f"{name} belongs to no part"
    for name, root in trees.items():
        if name in links and len(links[name]) != len(root):
            yield f"{name} uses an id twice"
        for id in set(map(_link_id, root.iter("{*}*"))) - {None, "", *links.get(_links_name(name), {})}:
            yield f"{name} uses the unknown relationship {id}"


def _namespaces_and_order(root):
    ignorable = root.get("{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable", "")
    yield from (f"the prefix {each} is not declared" for each in ignorable.split() if each not in root.nsmap)
    name = etree.QName(root)
    if order := ORDERS.get(name.localname, "").split():
        children = [etree.QName(child).localname for child in root.iterfind(f"{{{name.namespace}}}*")]
        if children != sorted((child for child in children if child in order), key=order.index):
            yield f"the elements are out of order: {children}"
        if any(times > 1 for child, times in Counter(children).items() if child != "conditionalFormatting"):
            yield "an element is there twice"


def _workbook(book):
    sheets = book.findall("{*}sheets/*")
    titles = [sheet.get("name") for sheet in sheets]
    for title in titles:
        too_long = len(title.encode("utf-16-le")) > 62
        if too_long or not title or re.search(r"[\\/?*:\[\]]|^'|'$", title) or title.lower() == "history":
            yield f"{title!r} is no valid title"
    if not len({t.lower() for t in titles}) == len({s.get("sheetId") for s in sheets}) == len(sheets):
        yield "two sheets share a title or an id"
    if None in map(_link_id, sheets):
        yield "a sheet has no part"
    names = book.findall("{*}definedNames/*")
    if len({(name.get("name").lower(), name.get("localSheetId")) for name in names}) != len(names):
        yield "a name is defined twice"
    for name in names:
        position = int(name.get("localSheetId", 0))
        if position >= len(sheets):
            yield f"{name.get('name')} belongs to no sheet"
        elif (
            name.get("name").startswith("_xlnm.Print")
            and titles[position].replace("'", "''") not in name.text
        ):
            yield f"{name.get('name')} of {titles[position]} lies on another sheet"
    for view in book.iterfind("{*}bookViews/*"):
        if max(int(view.get("activeTab", 0)), int(view.get("firstSheet", 0))) >= len(sheets):
            yield "the active sheet is missing"


def _size(styles, name):
    return len(styles.findall(f"{{*}}{name}/*"))


def _styles(styles):
    for table in styles.iterfind("*[@count]"):
        if int(table.get("count")) != len(table):
            yield f"the count of {etree.QName(table).localname} is wrong"
    formats = [int(each.get("numFmtId")) for each in styles.iterfind("{*}numFmts/*")]
    if len(set(formats)) != len(formats):
        yield "two number formats share an id"
    for style in styles.iter("{*}xf"):
        for key, name in STYLE_REFERENCES.items():
            if int(style.get(key, -1)) >= _size(styles, name):
                yield f"a style's {key} is out of range"
        if (number := int(style.get("numFmtId", 0))) >= 164 and number not in formats:
            yield f"the number format {number} is missing"


def _sheet(sheet, styles, n_strings):
    limits = {
        "s": _size(styles, "cellXfs"),
        "style": _size(styles, "cellXfs"),
        "dxfId": _size(styles, "dxfs"),
    }
    for each in sheet.iter("{*}c", "{*}row", "{*}col", "{*}cfRule"):
        yield from (
            f"{key}={each.get(key)} is out of range"
            for key in limits
            if int(each.get(key, -1)) >= limits[key]
        )
    cells = sheet.findall("{*}sheetData/*/{*}c")
    places = [coordinate_to_tuple(cell.get("r")) for cell in cells]
    if places != sorted(set(places)):
        yield "the cells are out of order"
    for cell in cells:
        value = cell.findtext("{*}v")
        if cell.get("t") == "s" and int(value) >= n_strings:
            yield f"{cell.get('r')} points past the shared strings"
        if cell.get("t", "n") == "n" and value and not re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", value):
            yield f"{cell.get('r')} holds {value}, which is no number"
        if len("".join(cell.itertext()).encode("utf-16-le")) > 2 * 32767:
            yield f"{cell.get('r')} holds too much text"
    if any(float(row.get("ht", 0)) > 409.5 for row in sheet.iter("{*}row")):
        yield "a row is too high"
    spans = [(int(each.get("min")), int(each.get("max"))) for each in sheet.iterfind("{*}cols/*")]
    merged = [range_boundaries(each.get("ref")) for each in sheet.iter("{*}mergeCell")]
    covered = [(0, x) for a, b in spans for x in range(a, b + 1)]
    covered += [(y, x) for a, top, b, end in merged for y in range(top, end + 1) for x in range(a, b + 1)]
    if len(set(covered)) != len(covered):
        yield "merged cells or column widths overlap"


def _chain(chain, sheets):
    sheet_id = None
    for entry in chain:
        sheet = sheets.get(sheet_id := entry.get("i", sheet_id))
        if sheet is None or sheet.find(f"{{*}}sheetData/*/*[@r='{entry.get('r')}']/{{*}}f") is None:
            yield f"the calculation chain lists {entry.get('r')}, which has no formula"
