"""The style sheets and fonts that the course adds to the explorer's."""

from base64 import b64encode
from functools import cache
from pathlib import Path

WEB = Path(__file__).parent / "web"
STYLES = "".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in ("lesson", "folds", "course"))


@cache
def font_face(name: str) -> str:
    """It belongs in the page's own styles, since a browser ignores one inside a component."""
    data = b64encode((WEB / "fonts" / f"{name}.woff2").read_bytes()).decode()
    return f"@font-face{{font-family:{name};font-weight:200 900;src:url(data:font/woff2;base64,{data})}}"
