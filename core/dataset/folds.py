"""Cut rows into folds: stratified, by whole groups, or forward in time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..messages import InputError
from ..wording import quoted
from .columns import tally

Fold = tuple[Integers, Integers]  # the rows to train on, and the rows held out

_DRAWS = 10
# A unit that holds more than this share of a class is placed by itself, where it fits best.
_LARGE_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Splitter:
    """Cuts any rows of a dataset into folds. Its arrays have an entry for every table row."""

    classes: tuple[str, ...]
    y_true: Integers
    has_weight: Flags  # a row of weight 0 does not count towards its class
    cases: Floats
    seed: int
    units: Integers | None = None  # a unit is a group or a set of duplicates, and stays on one side
    unit_name: str = "rows"
    times: Floats | None = None
    fixes: tuple[str, ...] = ()  # options that a refusal offers first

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
                strata = np.where(self.has_weight[rows], y_true, y_true + len(self.classes))
                folds = stratify_rows(strata, count, random)
            else:
                cases = np.where(self.has_weight[rows], self.cases[rows], 0)
                folds = _stratify_units(y_true, self.units[rows], cases, count, random)
            confined = np.count_nonzero(self.classes_held(rows, folds, count), axis=0) == 1
            if not confined.any():
                return folds
        raise self.refusal(confined, f"too few {self.unit_name} to be both learned and tested")

    def classes_held(self, rows: Integers, folds: Integers, count: int) -> Flags:
        """For each fold and class, whether the fold holds the class."""
        weights = self.has_weight[rows].astype(float)
        return tally(folds, self.y_true[rows], (count, len(self.classes)), weights) > 0

    def class_sizes(self, rows: Integers) -> Integers:
        return np.bincount(self.y_true[rows[self.has_weight[rows]]], minlength=len(self.classes))

    def refusal(self, faulty: Flags, lack: str) -> InputError:
        names = [name for name, is_faulty in zip(self.classes, faulty, strict=True) if is_faulty]
        subject = f"The class {quoted(names)} has" if len(names) == 1 else f"The classes {quoted(names)} have"
        return InputError(
            f"{subject} {lack}. Split another way, merge classes, or leave one out.",
            *self.fixes,
            "merge A=B",
            "skip_class LABEL",
            code="small-class",
        )

    def _forward_folds(self, rows: Integers, times: Floats, count: int) -> list[Fold]:
        """Each block of time is scored by all that came before it; the first is only trained on."""
        moments, moment = np.unique(times, return_inverse=True)
        elapsed = np.bincount(moment, self.cases[rows]).cumsum()
        even_first = nearest_end(elapsed, elapsed[-1] / (count + 1))
        first = max(even_first, self._first_with_every_class(rows, moment))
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
            own = np.sort(moment[(self.y_true[rows] == label) & self.has_weight[rows]])
            early = own[: min(5, (len(own) + 1) // 2)]
            seen[label], enough[label] = own[0], early[early < last].max(initial=0)
        if (is_late := seen == last).any():
            raise self.refusal(is_late & (self.class_sizes(rows) > 0), "no rows early enough to learn from")
        return int(enough.max())


def nearest_end(elapsed: Floats, goal: float) -> int:
    """The time step, before the last, at which the cumulative cases come nearest the goal."""
    return int(np.abs(elapsed[:-1] - goal).argmin()) if len(elapsed) > 1 else 0


def stratify_rows(y_true: Integers, count: int, random: np.random.Generator) -> Integers:
    """A fold for each row: shuffled, sorted by class, then assigned in turn."""
    order = random.permutation(len(y_true))
    order = order[np.argsort(y_true[order].astype(np.int16), kind="stable")]
    folds = np.empty(len(y_true), dtype=np.int64)
    folds[order] = np.arange(len(y_true)) % count
    return folds


def _stratify_units(
    y_true: Integers, units: Integers, cases: Floats, count: int, random: np.random.Generator
) -> Integers:
    """A fold for each row, the same for all rows of a unit."""
    units = pd.factorize(units)[0]
    totals = np.bincount(y_true, cases)
    shares = cases / np.maximum(totals, 1)[y_true]
    bulk = np.bincount(units, shares)
    unit_folds = np.zeros(len(bulk), dtype=np.int64)
    loads = np.zeros((count, len(totals)))

    # Largest first, but loosely, or every seed would give the same folds.
    large = np.flatnonzero(bulk > _LARGE_SHARE)
    large = large[np.argsort(-bulk[large] * random.uniform(0.5, 1.5, len(large)))]
    place = np.full(len(bulk), len(large))
    place[large] = np.arange(len(large))
    class_shares = tally(place[units], y_true, (len(large) + 1, len(totals)), shares)[:-1]
    for unit, held_shares in zip(large, class_shares, strict=True):
        unit_folds[unit] = np.argmin(loads @ held_shares + 1e-9 * loads.sum(axis=1))
        loads[unit_folds[unit]] += held_shares

    # The rest fill up the folds a class at a time, the rarest first.
    waiting = np.flatnonzero(bulk[units] <= _LARGE_SHARE)
    for label in np.argsort(totals):
        own = waiting[y_true[waiting] == label]
        held = np.bincount(units[own], shares[own], minlength=len(bulk))
        members = random.permutation(np.flatnonzero(held))
        if not len(members):
            continue
        room = np.maximum(1 / count - loads[:, label], 1e-12).cumsum()
        middles = (held[members].cumsum() - held[members] / 2) / held[members].sum()
        unit_folds[members] = np.searchsorted(room[:-1] / room[-1], middles)
        is_placed = held[units[waiting]] > 0
        placed, waiting = waiting[is_placed], waiting[~is_placed]
        np.add.at(loads, (unit_folds[units[placed]], y_true[placed]), shares[placed])
    return random.permutation(count)[unit_folds][units]
