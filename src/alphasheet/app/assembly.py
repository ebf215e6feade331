"""Puts the page's markup, style and script into one document, with its content security policy."""

import base64
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template

PAGE = Path(__file__).with_name("page")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def _script(connection: Path) -> str:
    """The modules as one, each after those that it imports. So no two may share a name at their top level."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (connection if name == "connection.js" else PAGE / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in sources:
                add(imported)
        sources[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add("main.js")
    return "\n".join(sources.values())


def assemble(connection: Path, allowed: Mapping[str, str], licences: str = "", carried: str = "") -> str:
    """The page, with this module as its way to Python. Its policy forbids all but what is `allowed`."""
    script = _script(connection)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = {
        "default-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
        "img-src": "data:",
        "style-src": "'unsafe-inline'",
        **allowed,
        "script-src": f"'sha256-{digest}' {allowed.get('script-src', '')}".strip(),
    }
    return Template((PAGE / "index.html").read_text(encoding="utf-8")).substitute(
        policy="; ".join(f"{name} {sources}" for name, sources in policy.items()),
        style=(PAGE / "style.css").read_text(encoding="utf-8"),
        script=script,
        licences=licences,
        carried=carried,
    )
