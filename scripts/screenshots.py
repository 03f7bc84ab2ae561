"""Takes the pictures in the docs, at 1280x720: python -m scripts.screenshots [dark FOLDER]."""

import io
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tests.browser.harness import ROOT, chromium, handle, new_visitor, point_on, serving, visit

PICTURES = {
    "review": "/?sample=credit&review_cost=0.4&max_review=30%25",
    "data": "/data",
    "imbalance": "/imbalance",
    "evidence": "/evidence",
    "classes": "/classes?sample=digits",
    "lessons": "/lessons",
    "lesson": "/lessons?lesson=kinds&step=3&present=1",
}
FRAMES, MILLISECONDS = 24, 90


def animate_drag(page: Any, path: Path) -> None:
    """The handle goes out and comes back, so that the animation loops."""

    def picture() -> Image.Image:
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    start, frames = float(handle(page).input_value()), [picture()]
    page.mouse.move(*point_on(handle(page), start))
    page.mouse.down()
    for share in start + (0.6 - start) * (1 - np.cos(np.linspace(0.3, np.pi, FRAMES))) / 2:
        page.mouse.move(*point_on(handle(page), share))
        frames.append(picture())
    palette = frames[0].quantize(200, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames + frames[-2:0:-1]
    )
    pauses = [1200, *[MILLISECONDS] * len(rest)]
    first.save(path, save_all=True, append_images=rest, duration=pauses, loop=0)


def main(theme: str = "light", folder: Path | str = ROOT / "docs" / "images") -> None:
    with serving() as server, chromium() as browser:
        for name, address in {**PICTURES, "drag": "/"}.items():
            page = new_visitor(browser, color_scheme=theme)
            visit(page, server.url + address)
            page.wait_for_timeout(1500)  # charts are drawn after the script has ended
            if name in PICTURES:
                page.screenshot(path=Path(folder) / f"{name}.png")
            else:
                animate_drag(page, Path(folder) / f"{name}.gif")
            page.context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
