"""The log loss as a map over two weights, with paths across it."""

import numpy as np

from ...arrays import Floats
from ...views.palette import NEGATIVE
from ..maths.data import Points
from ..maths.logistic import loss, unpenalised
from ..maths.optimisers import ARRIVED, contours
from .marks import INK, Mark, area, dots, line, rings
from .panels import Axes, Scale, scale

RISES = 0.012 * np.arange(1, 12) ** 2


class Surface:
    def __init__(self, points: Points, intercepts: tuple[float, float], slopes: tuple[float, float]) -> None:
        self.points, self.best = points, unpenalised(points)
        self.axes = Axes(
            "Log loss: darker is lower", scale("intercept b", *intercepts), scale("slope w", *slopes)
        )
        bands = [area(*loop.T, NEGATIVE, opacity=0.085) for loop in contours(points, self.best, RISES)]
        self.map = [*bands, rings(*self.best, size=1.6, name="best")]

    def excess(self, path: Floats) -> Floats:
        """Powers of ten by which the loss is above its least, down to where a path has arrived."""
        return np.log10((loss(path, self.points) - loss(self.best, self.points)).clip(ARRIVED))


def progress_axes(steps: Scale) -> Axes:
    ticks = {1: "10", 0: "1", -2: "0.01", -4: "10⁻⁴", -6: "10⁻⁶"}
    return Axes("Loss above the least", steps, scale("", -6.3, 1.4, ticks))


class Trail:
    """A path, to be drawn as far as some step."""

    def __init__(self, x: Floats, y: Floats, colour: str = INK, name: str = "", beads: bool = True) -> None:
        self.whole = [line(x, y, colour, size=0.75, name=name), *[dots(x, y, colour, size=0.65)] * beads]
        self.heads = [dots(across, up, colour, size=1.3) for across, up in zip(x, y, strict=True)]

    def to(self, step: int) -> list[Mark]:
        return [*(mark.first(step + 1) for mark in self.whole), self.heads[step]]
