"""The statistics by which values confirm or contradict a guess. Each works on a sample of a long table."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import SAMPLE_ROWS, Flags, Floats, Integers, sample_rows
from ..dataset.columns import balanced_sample, magnitudes, tally, value_codes
from ..dataset.dataset import Dataset

# In standard errors. Chance passes the first once in 100 times, and the second once in 30,000.
CLEAR, BEYOND_DOUBT = 2.33, 4.0
_COLUMNS_COMPARED = 30
_LIKENESS = 0.15  # the share of the usual distance between rows that one subject's rows must be closer by


class Ranking(NamedTuple):
    """An AUC, and the numbers of positive and negative cases behind it."""

    auc: float
    positives: float
    negatives: float

    @property
    def z(self) -> float:
        """The Mann-Whitney statistic: how many standard errors the AUC lies above 0.5."""
        pairs = self.positives * self.negatives
        return (self.auc - 0.5) * math.sqrt(12 * pairs / (self.positives + self.negatives + 1))

    @property
    def variance(self) -> float:
        """By Hanley and McNeil's formula."""
        auc = self.auc
        ties = (self.positives - 1) * auc / (2 - auc) + (self.negatives - 1) * 2 * auc**2 / (1 + auc)
        total = auc * (1 - auc) + ties - (self.positives + self.negatives - 2) * auc**2
        return total / (self.positives * self.negatives)


def ranking(values: Floats, is_positive: Flags, counts: Floats | None = None) -> Ranking:
    """How well the values rank the positive rows first. It is 0.5 where either side has none."""
    known = np.flatnonzero(~np.isnan(values))
    y_true = is_positive.astype(np.int8)
    rows = known[balanced_sample(y_true[known], 2, SAMPLE_ROWS // 2)]
    distinct, codes = np.unique(values[rows], return_inverse=True)
    cases = None if counts is None else counts[rows]
    negatives, positives = tally(codes, y_true[rows], (len(distinct), 2), cases).T
    pairs = positives.sum() * negatives.sum()
    auc = positives @ (negatives.cumsum() - negatives / 2) / pairs if pairs else 0.5
    return Ranking(float(auc), float(positives.sum()), float(negatives.sum()))


def has_trend(dataset: Dataset, values: Floats) -> bool:
    """Whether some class grows more or less common as the values rise. They have one for each table row."""
    rows = sample_rows(dataset.rows)
    values, y_true = values[rows], dataset.y_true[rows]
    return any(abs(ranking(values, y_true == label).z) > 3 for label in np.unique(y_true)[:10])


def are_alike(
    dataset: Dataset, column: str, rows: Integers, codes: Integers, *, by_label_alone: bool = False
) -> bool:
    """Whether rows that share a code resemble each other more than rows with the next code do.

    That tells an identifier from a measurement: patient 17 is no more like patient 18 than like any other,
    but people aged 17 are much like those aged 18. `codes` number the sorted values of `rows`, from 0.
    """
    random = np.random.default_rng(0)
    sizes = np.bincount(codes)
    sizes = sizes[: np.searchsorted(sizes.cumsum(), SAMPLE_ROWS) + 2]
    shuffled = random.permutation(np.flatnonzero(codes < len(sizes)))
    order = shuffled[np.argsort(codes[shuffled], kind="stable")]
    code = codes[order]
    place = np.arange(len(order)) - (sizes.cumsum() - sizes)[code]
    # Each row is paired with the next row of its own code, and with a row of the next code.
    first = np.flatnonzero((place + 1 < sizes[code]) & (place < np.append(sizes[1:], 0)[code]))
    if len(first) < 10:
        return False
    others = [name for name in dataset.table.frame.columns if name not in (column, dataset.spec.target)]
    compared = [] if by_label_alone else others[:: len(others) // _COLUMNS_COMPARED + 1]
    for name in [dataset.spec.target, *compared]:
        cells = dataset.table.frame[name].take(rows[order])
        partners = [first + 1, first + sizes[code[first]], random.integers(len(order), size=len(first))]
        own, neighbour, anyone = _distances(cells, first, partners)
        gain = neighbour - own
        if gain.mean() > max(_LIKENESS * anyone.mean(), BEYOND_DOUBT * gain.std() / math.sqrt(len(gain))):
            return True
    return False


def _distances(cells: pd.Series, first: Integers, partners: list[Integers]) -> list[Floats]:
    """From each of `first` to its partner: 0 or 1 between categories, and otherwise in percentile rank."""
    if cells.dtype == "category":
        codes = value_codes(cells)[0]
        return [(codes[first] != codes[other]).astype(float) for other in partners]
    ranks = pd.Series(magnitudes(cells)).rank(pct=True, na_option="top").to_numpy()
    return [np.abs(ranks[first] - ranks[other]) for other in partners]


def is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())
