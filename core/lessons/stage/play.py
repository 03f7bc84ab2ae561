"""A step as frames, one for each setting of its controls. web/player.js shows the one in force."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from .numbers import plain
from .panels import Listing, Plot


@dataclass(frozen=True)
class Control:
    kind: str
    label: str
    values: Sequence[Any]
    texts: Sequence[str]
    start: int = 0
    along: str = ""


def steps(low: float, high: float, step: float) -> list[float]:
    """Evenly spaced numbers with both ends, rounded to 9 decimals."""
    return (np.round(np.arange(low, high + step / 2, step), 9) + 0).tolist()


def slider(
    label: str,
    values: Iterable[Any],
    *,
    start: float = -np.inf,
    text: Callable[[Any], str] = plain,
    along: str = "",
) -> Control:
    """A slider over these values. With `along` "x" or "y" it also follows the pointer on axes that steer."""
    listed = list(values)
    nearest = int(np.abs(np.array(listed) - max(start, min(listed))).argmin())
    return Control("slider", label, listed, [text(value) for value in listed], nearest, along)


def timeline(label: str, values: Iterable[Any], **options: Any) -> Control:
    """A slider that can be played, paused and stepped."""
    return replace(slider(label, values, **options), kind="timeline")


def handle(values: Iterable[float], *, start: float) -> Control:
    """The explorer's own handle, for pictures that follow the threshold."""
    return replace(slider("", values, start=start), kind="handle")


def choice(label: str, names: Iterable[str]) -> Control:
    listed = list(names)
    return Control("choice", label, listed, listed)


@dataclass(frozen=True, eq=False)
class Frame:
    panels: Sequence[Plot | Listing] = ()
    says: str = ""
    explorer: dict[str, Any] | None = None
    numbers: Mapping[str, str] | None = None  # for the maths and the code


@dataclass(frozen=True, eq=False)
class Play:
    controls: Sequence[Control]
    frames: Sequence[Frame]
    answer: str
    columns: int
    beside: bool = False  # the panels are beside the explorer, and not under it
    answer_at: Sequence[int] = ()  # the position of each control that shows the answer
    kept: int = 0  # the panel that stays beside the maths or the code
    cloud: dict[str, Any] | None = None


def play(
    draw: Callable[..., Frame],
    *controls: Control,
    answer: str,
    at: Sequence[Any] = (),
    beside: bool = False,
    kept: int = 0,
) -> Play:
    """`draw` is given a value of each control. Its frames must all have the same kinds of panel.

    `at` is the value of each control where the answer is best seen.
    """
    frames = [draw(*values) for values in product(*(control.values for control in controls))]
    panels = len(frames[0].panels)
    positions = [list(control.values).index(value) for control, value in zip(controls, at, strict=False)]
    columns = panels if panels <= 4 else (panels + 1) // 2
    return Play(controls, frames, answer, columns, beside, positions, kept)
