"""The browser code as one script and one style sheet, for the app, the report and notebooks alike."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path

SWITCHES = ("axis", "cells", "charts", "open")  # what the explorer has on view, as web/types.js names it
WEB = Path(__file__).parent / "web"
FONTS = Path(__file__).parents[1] / "fonts"
IMPORT = re.compile(r'^import \{[^}]*\} from "(.+?)";\n', re.MULTILINE)


@cache
def script(entry: Path = WEB / "explorer.js") -> str:
    """Joins a module to those it imports. An inline script cannot import, and there is no build step."""
    joined: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        for imported in IMPORT.findall(source):
            if (module := (path.parent / imported).resolve()) not in joined:
                add(module)
        joined[path] = re.sub(r"^export (?!default)", "", IMPORT.sub("", source), flags=re.MULTILINE)

    add(entry.resolve())
    return "\n".join(joined.values())


@cache
def styles(name: str = "explorer") -> str:
    return (WEB / f"{name}.css").read_text(encoding="utf-8")


@cache
def font_face(name: str) -> str:
    """It belongs in the page's own styles, since a browser ignores one inside a component."""
    data = b64encode((FONTS / f"{name}.woff2").read_bytes()).decode()
    return f"@font-face{{font-family:{name};font-weight:200 900;src:url(data:font/woff2;base64,{data})}}"
