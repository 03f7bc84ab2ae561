"""Plots and tables. web/panels.js draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...views.explorer.stops import round_numbers
from ...views.palette import MUTED
from .marks import Mark, boxes, label, line
from .numbers import plain


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()

    def spread(self, count: int = 81) -> Any:
        return np.linspace(self.low, self.high, count)


def scale(name: str, low: float, high: float, ticks: Mapping[Any, str] | None = None) -> Scale:
    """A scale with ticks at round numbers, unless others are given."""
    if ticks is None:
        ticks = {value: plain(value) for value in round_numbers(low, high, 3).tolist()}
    return Scale(name, low, high, tuple(ticks.items()))


def shares(name: str) -> Scale:
    """A scale from 0 to 1, with room for a dot at either end."""
    return scale(name, -0.05, 1.05, {0: "0", 0.5: "0.5", 1: "1"})


def slots(names: Sequence[str], name: str = "") -> Scale:
    """A place for each name, at 0, 1, 2 and so on."""
    return scale(name, -0.6, len(names) - 0.4, dict(enumerate(names)))


@dataclass(frozen=True)
class Axes:
    title: str
    x: Scale
    y: Scale
    equal: bool = False  # a unit is as long across as up
    steers: bool = False  # the pointer moves the sliders that run `along` x or y
    editable: bool = False  # the step's points are drawn here, and can be moved and added to

    def plot(self, *marks: Mark) -> "Plot":
        return Plot(self, marks)

    def titled(self, title: str) -> "Axes":
        return replace(self, title=title)

    def level(self, y: float, colour: str = MUTED, **look: Any) -> Mark:
        return line([self.x.low, self.x.high], y, colour, size=0.6, dashed=True, **look)

    def upright(self, x: float, colour: str = MUTED, **look: Any) -> Mark:
        return line(x, [self.y.low, self.y.high], colour, size=0.6, dashed=True, **look)

    def bars(self, heights: Any, colours: Sequence[str], texts: Sequence[str]) -> list[Mark]:
        """A bar in each of the `slots`, with its text above it."""
        gap = (self.y.high - self.y.low) / 18
        marks = []
        for at, (height, colour, text) in enumerate(zip(heights, colours, texts, strict=True)):
            marks += [boxes(at - 0.35, 0, at + 0.35, height, colour), label(at, max(height, 0) + gap, text)]
        return marks


@dataclass(frozen=True, eq=False)
class Plot:
    axes: Axes
    marks: Sequence[Mark]

    def bare(self) -> "Plot":
        """The plot without ticks or labels, for the index."""
        x, y = (Scale("", each.low, each.high) for each in (self.axes.x, self.axes.y))
        return Plot(Axes(self.axes.title, x, y), self.marks)


@dataclass(frozen=True, eq=False)
class Listing:
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    lit: int | None = None  # the row that stands out
