"""The log loss as a map over two weights, with paths across it."""

import numpy as np

from ...arrays import Floats
from ...views.palette import NEGATIVE, POSITIVE, SERIES
from ..maths.data import Points
from ..maths.logistic import loss
from ..maths.optimisers import ARRIVED, contours, newton
from .marks import INK, Trail, area, rings, x_and_y
from .panels import Axes, Plot, scale

RISES = 0.012 * np.arange(1, 12) ** 2
POWERS = scale("", -6.3, 1.6, {1: "10", 0: "1", -2: "0.01", -4: "10⁻⁴", -6: "10⁻⁶"})


class Surface:
    def __init__(self, points: Points, intercepts: tuple[float, float], slopes: tuple[float, float]) -> None:
        self.points, self.best = points, newton(points, np.zeros(2), 12)[-1]
        self.axes = Axes(
            "Log loss: bluer is lower", scale("intercept b", *intercepts), scale("slope w", *slopes)
        )
        bands = [area(*x_and_y(loop), NEGATIVE, opacity=0.085) for loop in contours(points, self.best, RISES)]
        self.map = [*bands, rings(*self.best, size=1.6, name="best")]


class Race:
    """Paths on the map, beside how far above the least loss each is. The last is drawn in ink."""

    def __init__(
        self,
        surface: Surface,
        clock: str,
        end: int,
        paths: dict[str, Floats],
        paces: dict[str, int] | None = None,
    ) -> None:
        """`paces` are the ticks of the clock that one step of each path takes, where that is not 1."""
        self.surface = surface
        self.progress = Axes("Loss above the least", scale(clock, -0.02 * end, 1.02 * end), POWERS)
        self.runners = []
        colours = (POSITIVE, SERIES[3], INK)[-len(paths) :]
        for (name, whole), colour in zip(paths.items(), colours, strict=True):
            pace = (paces or {}).get(name, 1)
            path = whole[: end // pace + 1]
            above = (loss(path, surface.points) - loss(surface.best, surface.points)).clip(ARRIVED)
            fall = Trail(pace * np.arange(len(path), dtype=float), np.log10(above), colour, name)
            self.runners.append((pace, Trail(*x_and_y(path), colour, name), fall))

    def at(self, time: int) -> list[Plot]:
        walks = [mark for pace, walk, _ in self.runners for mark in walk.to(time // pace)]
        falls = [mark for pace, _, fall in self.runners for mark in fall.to(time // pace)]
        return [self.surface.axes.plot(*self.surface.map, *walks), self.progress.plot(*falls)]
