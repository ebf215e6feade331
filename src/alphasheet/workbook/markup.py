"""XML that is changed and written back with its namespace prefixes as they were.

ElementTree's own writer renames prefixes and drops the declarations that no element uses. Excel calls such a
file damaged, since mc:Ignorable lists prefixes in its value. Here the declarations stay with their element,
as attributes named xmlns and xmlns:prefix.
"""

from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import count
from xml.etree.ElementTree import Element as Element
from xml.etree.ElementTree import SubElement, iterparse

# Seals in saved workbooks are digests of what is written here, down to the quotation marks and the escapes.
_DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\n"
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\t": "&#9;", "\n": "&#10;"})
_BUILT_IN = (("xml", "http://www.w3.org/XML/1998/namespace"),)
_DEEPEST = 256  # libxml2's limit, which is far below Python's on recursion

Attributes = tuple[tuple[str, str], ...]
Prefixes = tuple[tuple[str, str], ...]  # each with its namespace


def parse_to_edit(xml: bytes) -> Element:
    declared: dict[str, str] = {}
    depth = 0
    for event, found in iterparse(BytesIO(xml), ("start-ns", "start", "end")):
        if event == "start-ns":
            prefix, namespace = found
            declared[f"xmlns:{prefix}" if prefix else "xmlns"] = namespace
        elif event == "start":
            found.attrib, declared = declared | found.attrib, {}
            depth += 1
        else:
            depth -= 1
        if depth > _DEEPEST:
            raise ValueError("The XML is nested too deeply.")
    root: Element = found  # the last element to end
    return root


def serialize(root: Element, prolog: str = _DECLARATION) -> bytes:
    pieces = [prolog]
    _write(root, _BUILT_IN, pieces)
    return "".join(pieces).encode()


def _write(element: Element, inherited: Prefixes, pieces: list[str]) -> None:
    """`inherited` are the prefixes that the element's ancestors declare."""
    start, tag, prefixes = _start_tag(element.tag, tuple(element.items()), inherited)
    if not element.text and not len(element):
        pieces.append(f"{start}/>")
        return
    pieces.append(f"{start}>{(element.text or '').translate(_IN_TEXT)}")
    for child in element:
        _write(child, prefixes, pieces)
        if child.tail:
            pieces.append(child.tail.translate(_IN_TEXT))
    pieces.append(f"</{tag}>")


@lru_cache(maxsize=1 << 10)
def _start_tag(full_name: str, items: Attributes, inherited: Prefixes) -> tuple[str, str | None, Prefixes]:
    """Up to its closing bracket; then the name as it is written, and the prefixes that hold within it."""
    declared = tuple((key.partition(":")[2], value) for key, value in items if key.startswith("xmlns"))
    prefixes = tuple((dict(inherited) | dict(declared)).items()) if declared else inherited
    # A namespace that no prefix stands for gets one here.
    for name, is_attribute in ((full_name, False), *((key, True) for key, _ in items if key[0] == "{")):
        if _prefixed(name, prefixes, is_attribute) is None:
            free = next(prefix for number in count() if (prefix := f"ns{number}") not in dict(prefixes))
            added = (free, name[1:].partition("}")[0])
            declared, prefixes = (*declared, added), (*prefixes, added)

    tag = _prefixed(full_name, prefixes, False)
    pieces = [f"<{tag}"]
    for prefix, namespace in declared:
        key = f"xmlns:{prefix}" if prefix else "xmlns"
        pieces.append(f' {key}="{namespace.translate(_IN_ATTRIBUTE)}"')
    for key, value in items:
        if not key.startswith("xmlns"):
            written = _prefixed(key, prefixes, True) if key[0] == "{" else key
            pieces.append(f' {written}="{value.translate(_IN_ATTRIBUTE)}"')
    return "".join(pieces), tag, prefixes


@lru_cache(maxsize=1 << 10)
def _prefixed(name: str, prefixes: Prefixes, is_attribute: bool) -> str | None:
    """None if no prefix stands for its namespace. An attribute is never in the default namespace."""
    namespace, _, local = name.removeprefix("{").rpartition("}")
    if not namespace:
        return local
    for prefix, known in prefixes:
        if known == namespace and (prefix or not is_attribute):
            return f"{prefix}:{local}" if prefix else local
    return None


def namespace_of(element: Element) -> str:
    return element.tag.rpartition("}")[0].removeprefix("{")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def descendants(root: Element, *names: str) -> Iterator[Element]:
    """The elements with any of these names, in any namespace. `Element.iter` takes no wildcard for that."""
    endings = tuple("}" + name for name in names)
    return (each for each in root.iter() if each.tag.endswith(endings))


def append(parent: Element, name: str, /, **attributes: str) -> Element:
    """A new last child in the parent's namespace, and so with the parent's prefix."""
    return SubElement(parent, f"{{{namespace_of(parent)}}}{name}", attributes)


def section(parent: Element, name: str, after: tuple[str, ...]) -> Element:
    """The child of that name. If there is none, it is made where the schema wants it: behind `after`."""
    found = parent.find(f"{{*}}{name}")
    if found is None:
        earlier = [at for at, child in enumerate(parent) if local_name(child) in after]
        found = Element(f"{{{namespace_of(parent)}}}{name}")
        parent.insert(max(earlier, default=-1) + 1, found)
    return found
