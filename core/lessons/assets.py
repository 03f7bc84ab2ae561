"""The style sheets that the course adds to the explorer's."""

from pathlib import Path

WEB = Path(__file__).parent / "web"
STYLES = "".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in ("lesson", "folds", "course"))
