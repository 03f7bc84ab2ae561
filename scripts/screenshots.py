"""Takes the pictures in the docs, at 1280x720: python -m scripts.screenshots [dark FOLDER]."""

import sys
from pathlib import Path

from tests.browser.harness import ROOT, chromium, new_visitor, serving, visit

PICTURES = {
    "threshold": "/",
    "data": "/data",
    "imbalance": "/imbalance",
    "evidence": "/evidence",
    "classes": "/classes?sample=digits",
    "lessons": "/lessons",
    "lesson": "/lessons?lesson=kinds&step=3&present=1",
}


def main(splitter: str = "light", folder: Path | str = ROOT / "docs" / "images") -> None:
    with serving() as server, chromium() as browser:
        for name, address in PICTURES.items():
            page = new_visitor(browser, color_scheme=splitter)
            visit(page, server.url + address)
            page.wait_for_timeout(1500)  # charts are drawn after the script has ended
            page.screenshot(path=Path(folder) / f"{name}.png")
            page.context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
