"""Exercises, each drawn several times with new numbers. web/exercises.js asks and checks them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from .panels import Listing, Plot
from .play import Frame, Play, play

RIGHT = ""
VARIANTS = 10
MOST_DRAWS = 300
CELLS = ("Caught, TP", "Missed, FN", "False alarms, FP", "Cleared, TN")
USES_BASE_TEN = "That uses the log to base 10. Use the natural log, which is ln on a calculator."


@dataclass(frozen=True, eq=False)
class Problem:
    """Answered by typing in `blanks`, by picking one of `options`, or else by moving the play's control."""

    asks: str
    working: str
    play: Play | None = None
    blanks: Sequence[str] = ()
    values: Sequence[float] = ()
    decimals: int = 0
    slips: Mapping[str, Sequence[float]] = field(default_factory=dict)
    options: Sequence[str] = ()
    verdicts: Sequence[str] = ()  # for each option or each setting of the control: RIGHT, or the slip

    @property
    def is_clear(self) -> bool:
        """Whether the right answer differs from every slip's, and is not where the control starts."""
        if self.blanks:
            pairs = combinations([self.values, *self.slips.values()], 2)
            apart = 2.5 * 10**-self.decimals if self.decimals else 0.5
            return all(np.abs(np.subtract(*pair)).max() > apart for pair in pairs)
        is_given_away = self.play and not self.options and self.verdicts[self.play.controls[0].start] == RIGHT
        return RIGHT in self.verdicts and not is_given_away


Exercise = Callable[[np.random.Generator], Problem]


def one_of(random: np.random.Generator, values: Sequence[Any]) -> Any:
    """Like `random.choice`, but the value keeps its Python type."""
    return values[int(random.integers(len(values)))]


def _still(panel: Plot | Listing | None) -> Play | None:
    return play(lambda: Frame([panel]), answer="") if panel else None


def fill_in(
    asks: str,
    values: Mapping[str, float],
    working: str,
    slips: Mapping[str, Sequence[float]],
    *,
    decimals: int = 2,
    shows: Plot | Listing | None = None,
) -> Problem:
    """A problem with a box for each value. `slips` maps each hint to the wrong values that prompt it."""
    return Problem(asks, working, _still(shows), list(values), list(values.values()), decimals, slips)


def figure(
    asks: str, name: str, value: float, working: str, slips: Mapping[str, float], **more: Any
) -> Problem:
    return fill_in(asks, {name: value}, working, {says: [wrong] for says, wrong in slips.items()}, **more)


def matrix(
    asks: str, counts: Sequence[int], working: str, slips: Mapping[str, Sequence[int]], **more: Any
) -> Problem:
    """A confusion matrix to fill in. Counts are in the order of CELLS."""
    return fill_in(asks, dict(zip(CELLS, counts, strict=True)), working, slips, decimals=0, **more)


def pick(asks: str, options: Mapping[str, str], working: str, shows: Plot | Listing | None = None) -> Problem:
    """A multiple-choice problem. Each option maps to RIGHT, or to what is wrong with it."""
    return Problem(asks, working, _still(shows), options=list(options), verdicts=list(options.values()))


def drag(asks: str, moved: Play, judge: Callable[[Any], str], working: str) -> Problem:
    """A problem answered by moving one control. `judge` gives RIGHT or a hint for each of its values."""
    return Problem(asks, working, moved, verdicts=[judge(value) for value in moved.controls[0].values])


def variants(exercise: Exercise) -> list[Problem]:
    random, found = np.random.default_rng(0), dict[str, Problem]()
    for _ in range(MOST_DRAWS):
        if (problem := exercise(random)).is_clear:
            found.setdefault(problem.asks + problem.working, problem)
        if len(found) == VARIANTS:
            break
    return list(found.values())
