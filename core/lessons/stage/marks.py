"""What can be drawn on a plot, in the plot's own units. web/marks.js draws it."""

import base64
import io
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from ...arrays import Floats, Integers

INK = "var(--ink)"
MOST_BEADS = 50
BOX = 5  # points: four corners and a gap


@dataclass(frozen=True)
class Look:
    shape: str
    colour: str
    size: float = 1
    opacity: float = 1
    dashed: bool = False
    anchor: str = ""  # of a label: "start" or "end", where it is not centred
    name: str = ""  # a named mark is in the legend


@dataclass(frozen=True, eq=False)
class Mark:
    look: Look
    x: Floats
    y: Floats
    text: str = ""
    count: int | None = None

    def first(self, count: int) -> "Mark":
        """The mark with only its first points drawn. A growing path is then sent only once."""
        return replace(self, count=count)


def x_and_y(xy: Floats) -> tuple[Floats, Floats]:
    """The coordinates of one point, or of an array with a row for each."""
    return xy[..., 0], xy[..., 1]


def _mark(look: Look, x: Any, y: Any, text: str = "") -> Mark:
    across, up = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    return Mark(look, across.ravel(), up.ravel(), text)


def dots(x: Any, y: Any, colour: str = INK, **look: Any) -> Mark:
    return _mark(Look("dots", colour, **look), x, y)


def rings(x: Any, y: Any, colour: str = INK, **look: Any) -> Mark:
    return _mark(Look("rings", colour, **look), x, y)


def line(x: Any, y: Any, colour: str = INK, **look: Any) -> Mark:
    """A line through the points. A NaN leaves a gap."""
    return _mark(Look("line", colour, **look), x, y)


def area(x: Any, y: Any, colour: str = INK, **look: Any) -> Mark:
    return _mark(Look("area", colour, **look), x, y)


def _with_gaps(*corners: Any) -> Floats:
    return np.column_stack(np.broadcast_arrays(*corners, np.nan))


def strokes(x0: Any, y0: Any, x1: Any, y1: Any, colour: str = INK, **look: Any) -> Mark:
    return line(_with_gaps(x0, x1), _with_gaps(y0, y1), colour, **look)


def link(start: Floats, end: Floats, colour: str = INK, **look: Any) -> Mark:
    """Strokes between points."""
    return strokes(*x_and_y(start), *x_and_y(end), colour, **look)


def boxes(x0: Any, y0: Any, x1: Any, y1: Any, colour: str = INK, **look: Any) -> Mark:
    return area(_with_gaps(x0, x1, x1, x0), _with_gaps(y0, y0, y1, y1), colour, **look)


def label(x: float, y: float, text: str, colour: str = INK, **look: Any) -> Mark:
    """Words with a halo, which can be read over anything."""
    return _mark(Look("label", colour, **look), x, y, text)


def stamp(x: float, y: float, text: str, colour: str = INK, **look: Any) -> Mark:
    """Words in exactly this colour, for a filled box."""
    return _mark(Look("stamp", colour, **look), x, y, text)


def image(x: tuple[float, float], y: tuple[float, float], pixels: Integers, palette: Any) -> Mark:
    """`pixels`, from the top row down, are positions in a `palette` of red, green, blue and alpha."""
    picture, file = Image.fromarray(pixels.astype(np.uint8)), io.BytesIO()
    picture.putpalette(np.asarray(palette, dtype=np.uint8).tobytes(), "RGBA")
    picture.save(file, "PNG")
    return _mark(
        Look("image", INK), x, y, f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    )


class Trail:
    """A path, to be drawn as far as some step."""

    def __init__(self, x: Floats, y: Floats, colour: str = INK, name: str = "") -> None:
        self.whole = [line(x, y, colour, size=0.75, name=name)]
        if len(x) <= MOST_BEADS:
            self.whole.append(dots(x, y, colour, size=0.65))
        self.heads = [dots(across, up, colour, size=1.3) for across, up in zip(x, y, strict=True)]

    def to(self, step: int) -> list[Mark]:
        return [*(mark.first(step + 1) for mark in self.whole), self.heads[step]]
