"""How many more labels it would take: to hold limits with a confidence, or to have enough of a class."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...wording import more_text
from ..intervals.sampling import class_sizes
from ..scores import Scores
from .limits import OF_ONE_SIDE, Bound
from .smoothing import smoothed

Feasible = Callable[[list[Bound], Scores], bool]
MULTIPLES = 2 ** (np.arange(1, 8 * 256 + 1) / 256)  # of the current rows, up to 256 times
# Real rows may pass the fallback test at any of its starts, and so need fewer than their expected counts do.
SEVERAL_TRIES = 1.5
LEAST_TO_UNDO_LUCK = 1.25  # where the expected counts pass already, and the real ones were unlucky


def positives_to_promise(bounds: list[Bound], scores: Scores, is_feasible: Feasible) -> float | None:
    """How many more positives, with negatives in proportion, give even odds. None if none would.

    It multiplies the expected counts, since the luck of the real ones would not be repeated.
    """
    expected = smoothed(scores)

    def imagined(bound: Bound, times: float) -> Bound:
        assert bound.promise
        luck = SEVERAL_TRIES if bound.metric in OF_ONE_SIDE else 1
        return bound.promising(replace(bound.promise, times=times * luck), expected)

    def is_enough(times: float) -> bool:
        return is_feasible([imagined(bound, times) for bound in bounds], expected)

    if not is_enough(MULTIPLES[-1]):
        return None
    times = MULTIPLES[bisect_left(MULTIPLES, True, key=is_enough)]
    if any(bound.metric in OF_ONE_SIDE for bound in bounds):
        times = max(times, LEAST_TO_UNDO_LUCK)
    return float((times - 1) * class_sizes(scores)[0])


def advice_to_promise(bounds: list[Bound], scores: Scores, is_feasible: Feasible) -> str:
    if (more := positives_to_promise(bounds, scores, is_feasible)) is None:
        return "More rows are unlikely to change that. Loosen a limit, or drop the confidence."
    where = "" if scores.groups is None else ", in new groups"
    return f"It would take {more_text(more)}{where}. Or loosen a limit, or drop the confidence."


def more_of_the_rarer(scores: Scores, fewest: int) -> str:
    """What it takes to have so many rows of each class, as in "about 12 more positives"."""
    positives, negatives = class_sizes(scores)
    return more_text(fewest - min(positives, negatives), "positive" if positives <= negatives else "negative")
