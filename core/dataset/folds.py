"""Cut any rows of a dataset into folds, by the same splitter that held out its test rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..messages import InputError
from ..wording import quoted
from .columns import tally
from .stratification import stratify_rows, stratify_units

Fold = tuple[Integers, Integers]  # the rows to train on, and the rows held out

_DRAWS = 10


@dataclass(frozen=True, eq=False)
class Splitter:
    """The arrays have an entry for every table row."""

    classes: tuple[str, ...]
    y_true: Integers
    weighty: Flags  # a row of weight 0 teaches nothing, so it does not stand for its class
    cases: Floats
    seed: int
    units: Integers | None = None  # rows of one unit stay on one side
    unit_name: str = "rows"
    times: Floats | None = None
    ways_out: tuple[str, ...] = ()  # options that a refusal offers first

    def folds(self, rows: Integers, count: int) -> list[Fold]:
        if count < 2:
            raise InputError(f"Cross-validation needs at least 2 folds, not {count}.")
        if self.times is not None:
            return self._forward_folds(rows, self.times[rows], count)
        folds = self.stratify(rows, count, stream=1)
        return [(rows[folds != fold], rows[folds == fold]) for fold in np.flatnonzero(np.bincount(folds))]

    def stratify(self, rows: Integers, count: int, stream: int) -> Integers:
        """A fold for each row, such that no fold holds the whole of a class."""
        random = np.random.default_rng([self.seed, stream])
        y_true = self.y_true[rows]
        for _ in range(_DRAWS):
            if self.units is None:
                # Weightless rows are stratified as classes of their own, to spread the others evenly.
                folds = stratify_rows(y_true + len(self.classes) * ~self.weighty[rows], count, random)
            else:
                folds = stratify_units(
                    y_true, self.units[rows], self.cases[rows] * self.weighty[rows], count, random
                )
            confined = np.count_nonzero(self.classes_held(rows, folds, count), axis=0) == 1
            if not confined.any():
                return folds
        raise self.refusal(confined, f"too few {self.unit_name} to be both learned and tested")

    def classes_held(self, rows: Integers, folds: Integers, count: int) -> Flags:
        """For each fold and class, whether the fold holds the class."""
        return (
            tally(folds, self.y_true[rows], (count, len(self.classes)), self.weighty[rows].astype(float)) > 0
        )

    def class_sizes(self, rows: Integers) -> Integers:
        return np.bincount(self.y_true[rows[self.weighty[rows]]], minlength=len(self.classes))

    def refusal(self, faulty: Flags, lack: str) -> InputError:
        names = [name for name, is_faulty in zip(self.classes, faulty, strict=True) if is_faulty]
        subject = f"The class {quoted(names)} has" if len(names) == 1 else f"The classes {quoted(names)} have"
        return InputError(
            f"{subject} {lack}. Split another way, merge classes, or leave one out.",
            *self.ways_out,
            "merge A=B",
            "skip_class LABEL",
            code="small-class",
        )

    def _forward_folds(self, rows: Integers, times: Floats, count: int) -> list[Fold]:
        """Each block of time is scored by all that came before it; the first is only trained on."""
        moments, moment = np.unique(times, return_inverse=True)
        elapsed = np.bincount(moment, self.cases[rows]).cumsum()
        first = max(
            nearest_end(elapsed, elapsed[-1] / (count + 1)), self._first_with_every_class(rows, moment)
        )
        goals = np.linspace(elapsed[first], elapsed[-1], count + 1)[1:-1]
        ends = sorted({first, *(max(first, nearest_end(elapsed, goal)) for goal in goals), len(moments) - 1})
        return [
            (rows[moment <= start], rows[(moment > start) & (moment <= end)]) for start, end in pairwise(ends)
        ]

    def _first_with_every_class(self, rows: Integers, moment: Integers) -> int:
        """The moment by which each class has been seen, five times if it has rows to spare."""
        seen, enough = np.zeros((2, len(self.classes)), dtype=np.int64)
        last = moment.max()
        for label in np.flatnonzero(self.class_sizes(rows)):
            own = np.sort(moment[(self.y_true[rows] == label) & self.weighty[rows]])
            early = own[: min(5, (len(own) + 1) // 2)]
            seen[label], enough[label] = own[0], early[early < last].max(initial=0)
        if (seen == last).any():
            raise self.refusal(
                (seen == last) & (self.class_sizes(rows) > 0), "no rows early enough to learn from"
            )
        return int(enough.max())


def nearest_end(elapsed: Floats, goal: float) -> int:
    """The moment, short of the last, after which the cases so far come nearest the goal."""
    return int(np.abs(elapsed[:-1] - goal).argmin()) if len(elapsed) > 1 else 0
