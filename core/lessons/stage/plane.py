"""Points with two features, and what a model makes of the plane around them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import ImageColor

from ...arrays import Floats
from ...views.palette import NEGATIVE, POSITIVE, SERIES
from ..maths import logistic
from ..maths.data import Points
from .marks import INK, Mark, area, boxes, dots, image, line, x_and_y
from .panels import Axes, Scale

CLASS_NAMES = ("blue", "orange", "green")
SHADES = 16
DEEPEST_SHADE = 105  # of 255, so that dots of the same hue still show
REACH = 50
# The synthetic shapes all fit in these.
ACROSS, UP = Scale("", -2.4, 2.4), Scale("", -1.6, 1.6)


def plane(title: str, *, steers: bool = False) -> Axes:
    return Axes(title, ACROSS, UP, equal=True, steers=steers)


def square(title: str) -> Axes:
    """An editable plane, tall enough to stand three in a row."""
    return Axes(title, ACROSS, Scale("", -2.2, 2.2), equal=True, editable=True)


def scatter(points: Points, names: tuple[str, ...] = ("", "", ""), **look: Any) -> list[Mark]:
    return [
        dots(*x_and_y(points.of_class(index)), SERIES[index], name=names[index], **look)
        for index in np.unique(points.labels)
    ]


def grid_of(axes: Axes, across: int = 150) -> Floats:
    """The middles of the pixels, by row from the top, column, and feature."""
    down = round(across * (axes.y.high - axes.y.low) / (axes.x.high - axes.x.low))
    x, y = axes.x.spread(2 * across + 1)[1::2], axes.y.spread(2 * down + 1)[1::2]
    return np.stack(np.meshgrid(x, y[::-1]), axis=-1)


def shading(axes: Axes, chances: Callable[[Floats], Floats], across: int = 150) -> Mark:
    """The hue of the likeliest class, deeper where it is surer. `chances` gives a column for each class."""
    grid = grid_of(axes, across)
    values = chances(grid.reshape(-1, 2))
    classes = values.shape[1]
    sureness = (values.max(axis=1) - 1 / classes) / (1 - 1 / classes)
    pixels = values.argmax(axis=1) * SHADES + np.round(sureness.clip(0, 1) * (SHADES - 1)).astype(int)
    palette = [
        (*ImageColor.getrgb(colour), alpha)
        for colour in SERIES[:classes]
        for alpha in np.linspace(8, DEEPEST_SHADE, SHADES)
    ]
    return image(
        (axes.x.low, axes.x.high), (axes.y.low, axes.y.high), pixels.reshape(grid.shape[:2]), palette
    )


def graded(axes: Axes, weights: Floats) -> Mark:
    """The shading for a logistic model's weights."""
    return shading(axes, lambda xy: logistic.chances(np.array([-weights, weights]), xy).T)


def regions(axes: Axes, model: Any, across: int = 210) -> Mark:
    """The class that a fitted model answers, in flat colour."""
    return shading(axes, lambda xy: np.eye(len(model.classes_))[model.predict(xy)] * 0.9, across)


def _edge(weights: Floats, log_odds: float) -> tuple[Floats, Floats]:
    """Two far points on the line with these log-odds, and the way to the positive side."""
    length = np.hypot(*weights[1:])
    towards = weights[1:] / length
    foot = towards * (log_odds - weights[0]) / length
    return foot + REACH * np.outer([-1, 1], [-towards[1], towards[0]]), towards


def boundary(weights: Floats, colour: str = INK, log_odds: float = 0, **look: Any) -> Mark:
    """The line on which a model with this intercept and these two slopes has these log-odds."""
    ends = _edge(weights, log_odds)[0] if weights[1:].any() else np.empty((0, 2))
    return line(*x_and_y(ends), colour, **look)


def sides(weights: Floats, log_odds: float = 0) -> list[Mark]:
    """A straight boundary, with each side tinted by the answer given there."""
    if not weights[1:].any():
        return [
            boxes(-REACH, -REACH, REACH, REACH, POSITIVE if weights[0] >= log_odds else NEGATIVE, opacity=0.2)
        ]
    ends, towards = _edge(weights, log_odds)
    halves = [
        area(*x_and_y(np.vstack([ends, ends[::-1] + sign * REACH * towards])), colour, opacity=0.2)
        for sign, colour in ((-1, NEGATIVE), (1, POSITIVE))
    ]
    return [*halves, boundary(weights, log_odds=log_odds)]
