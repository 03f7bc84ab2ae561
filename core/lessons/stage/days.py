"""The biking example: a day's temperature, and whether you rode."""

from ...arrays import Floats
from ...views.palette import NEGATIVE, POSITIVE
from ..maths.data import Points
from ..maths.logistic import chances
from .marks import Mark, dots, line
from .panels import Axes, scale, shares

WARMTH = scale("temperature, °C", -1, 41)
RIDING = Axes("Chance of biking", WARMTH, shares("probability"))


def degrees(value: float) -> str:
    return f"{value:g} °C"


def day_dots(days: Points, size: float = 1.5) -> list[Mark]:
    return [
        dots(days.of_class(label), label, colour, size=size, name=name)
        for label, colour, name in ((1, POSITIVE, "biked"), (0, NEGATIVE, "did not"))
    ]


def sigmoid(weights: Floats, axes: Axes = RIDING) -> Mark:
    return line(axes.x.spread(), chances(weights, axes.x.spread()))
