"""The confusion counts at every cut that a threshold can make."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Integers

OUTCOMES = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Counts:
    """The four cells: numbers for one cut, or equal-shaped arrays for many."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    def __getitem__(self, outcome: str) -> Any:
        return getattr(self, outcome)

    @property
    def rows(self) -> Any:
        return self.tp + self.fp + self.fn + self.tn

    def as_dict(self) -> dict[str, Any]:
        return {outcome: self[outcome] for outcome in OUTCOMES}


@dataclass(frozen=True, eq=False)
class Sweep:
    """`tp[i]` and `fp[i]` count the rows with score >= `cuts[i]`.

    The cuts are the distinct scores, ascending, and then infinity, which flags nobody.
    """

    cuts: Floats
    tp: Floats
    fp: Floats

    @property
    def positives(self) -> float:
        return float(self.tp[0])

    @property
    def negatives(self) -> float:
        return float(self.fp[0])

    @property
    def rows(self) -> float:
        return self.positives + self.negatives

    def index(self, threshold: Any) -> Any:
        """The cut that makes the same decisions as this threshold, or as each of many."""
        return np.searchsorted(self.cuts, threshold, side="left")

    def cell(self, outcome: str, at: Any = slice(None)) -> Any:
        of_class = self.tp if outcome in ("tp", "fn") else self.fp
        return of_class[at] if outcome in ("tp", "fp") else of_class[0] - of_class[at]

    def counts(self, at: Any = slice(None)) -> Counts:
        return Counts(*(self.cell(outcome, at) for outcome in OUTCOMES))

    def thinned(self, most: int) -> Integers:
        """About `most` cuts, even over each class's ranks and denser in the tails; both ends included."""
        last = len(self.cuts) - 1
        if last < most:
            return np.arange(last + 1)
        tail = np.unique(np.geomspace(1, last / 20, most // 10).astype(int))
        picks = [np.array([0, last]), tail, last - tail]
        for flagged in (self.tp, self.fp):
            shares = np.linspace(0, flagged[0], most * 2 // 5)
            picks.append(last - np.searchsorted(flagged[::-1], shares).clip(0, last))
        return np.unique(np.concatenate(picks))


def sweep(y_true: Flags, values: Floats) -> Sweep:
    """Sorts the values themselves, which is several times as fast as sorting their indices."""
    size = len(values)
    cuts = np.empty(size + 1)
    cuts[:size] = values
    cuts[:size].sort()
    cuts[size] = np.inf
    is_first = np.ones(size + 1, dtype=bool)
    np.not_equal(cuts[1:], cuts[:-1], out=is_first[1:])
    if is_first.all():
        flagged = np.arange(size, -1, -1, dtype=float)
    else:
        starts = np.flatnonzero(is_first)
        cuts, flagged = cuts[starts], np.subtract(size, starts, dtype=float)

    positives_are_rarer = 2 * np.count_nonzero(y_true) <= size
    rarer = values.compress(y_true if positives_are_rarer else ~y_true)
    rarer.sort()
    # The rarer class's count falls by one just past each of its scores, and is level between them.
    run_lengths = np.diff(np.searchsorted(cuts, rarer), prepend=-1, append=len(cuts) - 1)
    rare = np.repeat(np.arange(len(rarer), -1, -1, dtype=float), run_lengths)
    common = np.subtract(flagged, rare, out=flagged)
    return Sweep(cuts, rare, common) if positives_are_rarer else Sweep(cuts, common, rare)


def weighted_sweep(cuts: Floats, cut_of_row: Integers, y_true: Flags, weights: Floats) -> Sweep:
    totals = np.bincount(2 * cut_of_row + y_true, weights, minlength=2 * len(cuts))
    return Sweep(cuts, at_or_above(totals[1::2]), at_or_above(totals[0::2]))


def at_or_above(per_cut: Any) -> Floats:
    return np.cumsum(per_cut[..., ::-1], axis=-1, dtype=float)[..., ::-1]
