"""XML that is changed and written back with its namespace prefixes as they were.

ElementTree's own writer renames prefixes and drops the declarations that no element uses. Excel calls such a
file damaged, since mc:Ignorable lists prefixes in its value. Here the declarations stay with their element,
as attributes named xmlns and xmlns:prefix.
"""

from collections.abc import Iterator
from io import BytesIO
from itertools import count
from xml.etree.ElementTree import Element, SubElement, iterparse

__all__ = [
    "Element",
    "append",
    "descendants",
    "local_name",
    "namespace_of",
    "parse_to_edit",
    "section",
    "serialize",
]

# Seals in saved workbooks are digests of what is written here, down to the quotation marks and the escapes.
_DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\n"
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\t": "&#9;", "\n": "&#10;"})
_BUILT_IN = {"xml": "http://www.w3.org/XML/1998/namespace", "": ""}
_DEEPEST = 256  # libxml2's limit, which is far below Python's on recursion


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
    return (prolog + "".join(_pieces(root, _BUILT_IN))).encode()


def _pieces(element: Element, inherited: dict[str, str]) -> Iterator[str]:
    """`inherited` has the namespace of each prefix that the element's ancestors declare."""
    declared = {key[6:]: value for key, value in element.items() if _is_declaration(key)}

    def prefixed(name: str, *, is_attribute: bool) -> str:
        if not name.startswith("{"):
            return name
        namespace, _, local = name[1:].partition("}")
        known = inherited | declared
        # An attribute with no prefix has no namespace.
        fitting = (each for each in known if known[each] == namespace and (each or not is_attribute))
        prefix = next(fitting, None)
        if prefix is None:
            prefix = next(free for number in count() if (free := f"ns{number}") not in known)
            declared[prefix] = namespace
        return f"{prefix}:{local}" if prefix else local

    tag = prefixed(element.tag, is_attribute=False)
    attributes = {
        prefixed(key, is_attribute=True): value for key, value in element.items() if not _is_declaration(key)
    }
    declarations = {f"xmlns:{prefix}" if prefix else "xmlns": value for prefix, value in declared.items()}
    yield f"<{tag}"
    for key, value in (declarations | attributes).items():
        yield f' {key}="{value.translate(_IN_ATTRIBUTE)}"'
    if not element.text and not len(element):
        yield "/>"
        return
    yield ">" + (element.text or "").translate(_IN_TEXT)
    for child in element:
        yield from _pieces(child, inherited | declared)
        if child.tail:
            yield child.tail.translate(_IN_TEXT)
    yield f"</{tag}>"


def _is_declaration(key: str) -> bool:
    return key == "xmlns" or key.startswith("xmlns:")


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
