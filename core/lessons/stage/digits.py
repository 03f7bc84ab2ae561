"""The digits' confusion matrix, and the images in its cells."""

import numpy as np

from ...arrays import Floats
from ...views.palette import GOOD, MISSED
from .marks import Mark, boxes, image, label, rings, stamp
from .panels import Axes, Plot, Scale, slots

DIGITS = [str(digit) for digit in range(10)]
GRID = Axes("Percent of each true digit", slots(DIGITS, "the model said"), slots(DIGITS[::-1], "truth"))
SHOWN = 5
GALLERY = Axes("Its surest mistakes", Scale("", 0, SHOWN), Scale("", 0, 3), equal=True)
GREYS = [(grey, grey, grey, 255) for grey in range(255, -1, -17)]


def cells(shares: Floats) -> list[Mark]:
    """The matrix's cells. Those that round to 0% are left blank."""
    marks = []
    for true, said in np.argwhere(shares >= 0.005):
        share, up = float(shares[true, said]), 9 - true
        colour, opacity = (GOOD, 0.3) if true == said else (MISSED, round(min(0.6, 9 * share), 2))
        marks += [
            boxes(said - 0.48, up - 0.48, said + 0.48, up + 0.48, colour, opacity=opacity),
            stamp(said, up, f"{share * 100:.0f}"),
        ]
    return marks


def ringed(first: int, second: int) -> Mark:
    return rings([second, first], [9 - first, 9 - second], size=3)


def gallery(rows: dict[str, Floats]) -> Plot:
    """Two rows of images, each under its caption."""
    marks = []
    for bottom, (caption, images) in zip((1.55, 0.05), rows.items(), strict=True):
        marks.append(label(0.05, bottom + 1.17, caption, anchor="start"))
        for at, pixels in enumerate(images[:SHOWN]):
            marks.append(
                image((at + 0.04, at + 0.96), (bottom, bottom + 0.92), pixels.astype(int) // 16, GREYS)
            )
    return GALLERY.plot(*marks)
