"""Which cuts hold a limit on new rows with a stated confidence. docs/methods.md has the guarantee.

Every limit is taken here as a floor on a share of successes: a cap of 5% on the false positive rate is a
floor of 95% on the negatives that are cleared.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ...arrays import Flags, Floats
from ..intervals.sampling import effective_size, unseen_weight
from ..scores import Scores

FIRST_START = 1 / 20  # of the risk: the first start has rows enough to pass at that level if all succeed
NEGLIGIBLE = 25  # a p-value under e to the minus this is taken as 0


@dataclass(frozen=True)
class Promise:
    """That all the limits on a rule hold together, with this confidence."""

    confidence: float
    limits: int = 1  # how many share the risk, by Bonferroni's correction
    times: float = 1.0  # how many times as many rows to imagine, to learn how many it would take

    @property
    def risk(self) -> float:
        return (1 - self.confidence) / self.limits


def independent_rows(scores: Scores, among: Flags, could_fail: Flags) -> float:
    """The effective number of the rows in `among`, which groups and uneven weights make smaller."""
    total = scores.total(among)
    if scores.rows_are_exchangeable or not total:
        return total
    return min(effective_size(scores, among), total / unseen_weight(scores, could_fail))


def independent_rows_at_cuts(scores: Scores, is_flagged: bool) -> Floats:
    """The same for the rows that each cut flags, or clears. It never falls as rows are added."""
    sweep = scores.sweep
    totals = sweep.tp + sweep.fp if is_flagged else sweep.cell("fn") + sweep.cell("tn")
    if scores.rows_are_exchangeable:
        return totals
    direction = -1 if is_flagged else 1
    order = np.argsort(direction * scores.cut_of_row)
    weights = scores.row_weights[order]
    so_far = weights if scores.groups is None else pd.Series(weights).groupby(scores.groups[order]).cumsum()
    # Each row raises the square of its group's total from (so_far - weight)² to so_far².
    added = np.bincount(scores.cut_of_row[order], weights * (2 * np.asarray(so_far) - weights))
    squares, totals = np.cumsum(added[::direction]), totals[::direction][1:]
    kish = np.divide(totals**2, squares, out=np.zeros(len(squares)), where=squares > 0)
    sizes = np.minimum(kish, totals / unseen_weight(scores, scores.y_true != is_flagged))
    return np.maximum.accumulate(np.append(0.0, sizes))[::direction]


def p_value(share: Any, size: Any, floor: float) -> Any:
    """The exact binomial test: the chance of this share of successes or more, if the true one is `floor`."""
    successes = np.maximum(share * size, 1e-300)
    return scipy.special.betainc(successes, size - successes + 1, floor)


def confident_floor(floor: float, risk: float, rows: float) -> float:
    """The share to demand of a fixed set of rows, such as the positives. Infinite where they are too few."""
    if floor <= 0:
        return 0.0
    size = math.floor(rows + 1e-9)
    # A threshold at the kth highest of them has that share unless k or more reach it by luck.
    needed = 1 + bisect_left(range(size), True, key=lambda k: p_value((k + 1) / size, size, floor) <= risk)
    return needed / size if needed <= size else math.inf


def fallback_test(shares: Floats, sizes: Floats, floor: float, risk: float) -> Flags:
    """Wiens's fallback procedure, on ever larger sets of rows whose share need not fall steadily.

    The sets are tested in turn. The risk is dealt out among starts, each twice as large as the last. A set
    that passes hands its level on to the next, and one that fails loses it.
    """
    passed = np.zeros(len(sizes), dtype=bool)
    if not 0 < floor < 1:
        return passed | ((floor <= 0) & (sizes > 0))
    first = min(math.ceil(math.log(risk * FIRST_START) / math.log(floor)), sizes[-1])
    if not first > 0:
        return passed
    starts = np.searchsorted(sizes, first * 2.0 ** np.arange(int(math.log2(sizes[-1] / first)) + 1))
    parts = 1 / np.arange(1, len(starts) + 1)
    level = 0.0
    for start, end, part in zip(starts, [*starts[1:], len(sizes)], parts / parts.sum(), strict=True):
        level += risk * part
        run = _passing_run(shares[start:end], sizes[start:end], floor, level)
        passed[start : start + run] = True
        if start + run < end:
            level = 0.0
    return passed


def _passing_run(shares: Floats, sizes: Floats, floor: float, level: float) -> int:
    """How many sets pass before the first that fails."""
    surplus = (shares - floor) * sizes
    end = int(np.argmin(np.append(surplus > 0, False)))
    surplus, variance = surplus[:end], sizes[:end] * floor * (1 - floor)
    # Bernstein's inequality settles most sets, and the exact test is slow on a million.
    doubtful = np.flatnonzero(surplus**2 < 2 * NEGLIGIBLE * (variance + surplus / 3))
    failed = doubtful[p_value(shares[doubtful], sizes[doubtful], floor) > level]
    return int(failed[0]) if len(failed) else end
