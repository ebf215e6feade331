"""Adding our looks to the style table of a workbook.

Nothing that is there moves, so the old sheets keep their looks. An entry that is there already is used
again, so the table does not grow when the same sheet is added once more.
"""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from functools import cache
from xml.etree.ElementTree import fromstring

from alphasheet.workbook.markup import Element, append, descendants, namespace_of, section
from alphasheet.workbook.style import FONT, RULE, Look

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles")
_PLAIN = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"'
# The entries at the start of each list have a fixed meaning, such as the style of a cell that has none.
_RESERVED = {
    "fonts": [f'<font><sz val="11"/><name val="{FONT}"/></font>'],
    "fills": [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")],
    "borders": ["<border/>"],
    "cellStyleXfs": [f"{_PLAIN}/>"],
    "cellXfs": [f'{_PLAIN} xfId="0"/>'],
}
BUILT_IN_FORMATS = {"General": "0", "0": "1", "0.00": "2", "0%": "9", "0.00%": "10", "@": "49"}
_FIRST_CUSTOM_FORMAT = 164
# The width of a digit, in ems. Most other fonts have about Arial's.
_DIGITS, _ARIAL_DIGIT = {FONT: 0.507, "Carlito": 0.507, "Aptos Narrow": 0.507}, 0.556


def add_looks(table: Element, looks: Sequence[Look], strict: bool) -> list[int]:
    """The position of each look among the table's cell styles."""
    if table.find("{*}cellStyleXfs/*") is None:
        _merge(table, "cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'])
    for name, reserved in _RESERVED.items():
        _merge(table, name, reserved[len(table.findall(f"{{*}}{name}/*")) :])
    formats = {
        code: _number_format(table, code) for code in dict.fromkeys(each.number_format for each in looks)
    }
    fonts = _merge(table, "fonts", list(map(_font, looks)))
    fills = _merge(table, "fills", list(map(_fill, looks)))
    borders = _merge(table, "borders", [_border(look.border, strict) for look in looks])
    styles = [
        f'<xf numFmtId="{formats[look.number_format]}" fontId="{font}" fillId="{fill}" borderId="{border}" '
        'xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"'
        f"{_placing(look)}</xf>"
        for look, font, fill, border in zip(looks, fonts, fills, borders, strict=True)
    ]
    return _merge(table, "cellXfs", styles)


def digit_scale(table: Element) -> float:
    """Columns are measured in digits of the workbook's first font. This many are as wide as one of ours."""
    font = table.find("{*}fonts/{*}font")
    name, size = (None, None) if font is None else (font.find("{*}name"), font.find("{*}sz"))
    if name is None or size is None or not size.get("val", "").replace(".", "", 1).isdecimal():
        return 1
    return (
        11
        * _DIGITS[FONT]
        / (max(float(size.get("val", 11)), 1) * _DIGITS.get(name.get("val", ""), _ARIAL_DIGIT))
    )


def _font(look: Look) -> str:
    emphasis = ('<b val="1"/>' if look.bold else "") + ('<i val="1"/>' if look.italic else "")
    return (
        f'<font>{emphasis}<sz val="{look.size:g}"/><color rgb="FF{look.color}"/><name val="{FONT}"/></font>'
    )


def _fill(look: Look) -> str:
    if not look.fill:
        return _RESERVED["fills"][0]
    return f'<fill><patternFill patternType="solid"><fgColor rgb="FF{look.fill}"/></patternFill></fill>'


def _border(kind: str | None, strict: bool) -> str:
    box = ("start", "end", "top", "bottom") if strict else ("left", "right", "top", "bottom")
    sides = {None: (), "under": box[3:], "box": box}[kind]
    lines = "".join(f'<{side} style="thin"><color rgb="FF{RULE}"/></{side}>' for side in sides)
    return f"<border>{lines}</border>"


def _placing(look: Look) -> str:
    across = f' horizontal="{look.align}"' if look.align else ""
    alignment = (
        f'<alignment{across} vertical="{look.valign}" textRotation="0" '
        f'wrapText="{look.wrap:d}" indent="{look.indent}"/>'
    )
    return f">{alignment}" if look.locked else f' applyProtection="1">{alignment}<protection locked="0"/>'


def _section(table: Element, name: str) -> Element:
    return section(table, name, after=_ORDER[: _ORDER.index(name)])


def _merge(target: Element, name: str, entries: Sequence[str]) -> list[int]:
    if not entries:
        return []
    table = _section(target, name)
    present = table.findall("*")
    known = {_identity(entry): position for position, entry in enumerate(present)}
    namespace, positions, size = namespace_of(target), {}, len(present)
    for xml in dict.fromkeys(entries):
        entry, identity = _entry(xml, namespace)
        positions[xml] = known.setdefault(identity, size)
        if positions[xml] == size:
            table.append(deepcopy(entry))
            size += 1
    table.set("count", str(size))
    return [positions[xml] for xml in entries]


@cache
def _entry(xml: str, namespace: str) -> tuple[Element, Hashable]:
    entry = fromstring(f'<list xmlns="{namespace}">{xml}</list>')[0]
    return entry, _identity(entry)


def _identity(entry: Element) -> Hashable:
    return entry.tag, frozenset(entry.items()), tuple(map(_identity, entry))


def _number_format(target: Element, code: str) -> str:
    """Number formats go by id, not by position. Conditional formats take ids from the same stock."""
    if code in BUILT_IN_FORMATS:
        return BUILT_IN_FORMATS[code]
    table = _section(target, "numFmts")
    for each in table:
        if each.get("formatCode") == code:
            return each.get("numFmtId", "0")
    taken = [int(each.get("numFmtId", "0")) for each in descendants(target, "numFmt")]
    id = str(max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1)
    append(table, "numFmt", numFmtId=id, formatCode=code)
    table.set("count", str(len(table.findall("*"))))
    return id
