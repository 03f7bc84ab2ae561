"""Subgroup discovery: the one or two conditions on columns under which a mistake is most common."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers, sample_rows
from ..scoring.choosing.thresholds import shortest_decimal
from ..wording import exact

BINS = 20
FEW_VALUES = 12
ODDS_RATIO = 3  # the effect that the search is most sensitive to
MOST_COLUMNS_PAIRED = 40


@dataclass(frozen=True)
class Condition:
    column: str
    relation: str  # "is", "is under", "is at least" or "is blank"
    value: str | float = ""
    shown: str = ""  # the value as the user would write it

    def __str__(self) -> str:
        return f"“{self.column}” {self.relation} {self.shown}".strip()

    def holds(self, cells: pd.Series) -> Flags:
        if self.relation == "is blank":
            return cells.isna().to_numpy()
        if cells.dtype == "category":
            return (cells == self.value).to_numpy()
        compare = {"is": np.equal, "is under": np.less, "is at least": np.greater_equal}[self.relation]
        return compare(_numbers(cells), self.value)


@dataclass(frozen=True, eq=False)
class BinnedColumn:
    """A column cut into at most BINS bins, with one more for the rest and one for blanks."""

    name: str
    edges: Floats | pd.Index  # where each bin after the first begins, or else the categories
    conditions: list[Condition]
    bins_of_conditions: Floats  # a row for each condition, with 1 for each bin that meets it

    def bins(self, cells: pd.Series) -> Integers:
        if isinstance(self.edges, pd.Index):
            places = self.edges.get_indexer(cells.cat.categories)
            return np.append(np.where(places < 0, BINS, places), BINS + 1)[cells.cat.codes]
        values = _numbers(cells)
        return np.where(np.isnan(values), BINS + 1, np.searchsorted(self.edges, values, side="right"))


def _numbers(cells: pd.Series) -> Floats:
    """The cells as floats, with dates as days since 1970."""
    if cells.dtype.kind == "M":
        return ((cells - pd.Timestamp(0, tz=cells.dt.tz)) / pd.Timedelta(days=1)).to_numpy(float)
    return cells.to_numpy(float)


def binned(name: str, cells: pd.Series) -> BinnedColumn:
    cells, bins = cells.take(sample_rows(np.arange(len(cells)))), np.arange(BINS + 2)
    found = {Condition(name, "is blank"): bins == BINS + 1}
    edges: Floats | pd.Index
    if cells.dtype == "category":
        edges = pd.Index(cells.value_counts().index[:BINS].astype(str))
        found |= {Condition(name, "is", label, f"“{label}”"): bins == k for k, label in enumerate(edges)}
    else:
        values = _numbers(cells)
        values = np.sort(values[np.isfinite(values)])
        levels, is_date = np.unique(values), cells.dtype.kind == "M"

        def condition(relation: str, value: float) -> Condition:
            shown = str(pd.Timestamp(value, unit="D").date()) if is_date else exact(value)
            return Condition(name, relation, float(value), shown)

        if len(levels) <= FEW_VALUES:
            edges = levels[1:]
            found |= {condition("is", level): bins == k for k, level in enumerate(levels)}
        else:
            edges = np.unique(np.floor(_round_quantiles(values)) if is_date else _round_quantiles(values))
        for k, edge in enumerate(edges):
            found[condition("is under", edge)] = bins <= k
            found[condition("is at least", edge)] = (bins > k) & (bins <= BINS)
    matrix = np.zeros((2 * BINS, BINS + 2), np.float32)
    matrix[: len(found)] = list(found.values())
    return BinnedColumn(name, edges, list(found), matrix)


def _round_quantiles(ordered: Floats) -> Floats:
    """A short decimal near each twentieth of the rows."""
    at = np.arange(1, BINS) / BINS
    lows, highs = (ordered[((at + side) * len(ordered)).astype(int)] for side in (-0.01, 0.01))
    above = ordered[np.searchsorted(ordered, highs, side="right").clip(max=len(ordered) - 1)]
    # Where many rows share a value, the edge goes just after them.
    pairs = zip(lows.tolist(), np.where(lows < highs, highs, above).tolist(), strict=True)
    return np.array([shortest_decimal(low, high) if low < high else low for low, high in pairs])


def best_conditions(
    columns: Sequence[BinnedColumn], bins: Integers, is_wrong: Flags, weights: Floats
) -> tuple[tuple[Condition, ...], float]:
    """The conditions with the most evidence of more mistakes, and that evidence.

    `bins` has a row for each column. Evidence is the log likelihood ratio of ODDS_RATIO against no effect,
    less the slice's description length: the log of the number of choices of columns and conditions.
    """
    share = np.average(is_wrong, weights=weights)
    of_rows = weights * (is_wrong * math.log(ODDS_RATIO) - math.log(1 + share * (ODDS_RATIO - 1)))
    size, matrices = BINS + 2, np.stack([column.bins_of_conditions for column in columns])
    lengths = np.log([len(columns) * len(column.conditions) for column in columns])

    def by_cell(codes: Integers, cells: int) -> Floats:
        return np.array([np.bincount(row, of_rows, cells) for row in codes], np.float32)

    alone = (matrices @ by_cell(bins, size)[:, :, None])[:, :, 0]
    alone -= lengths[:, None]
    best, evidence = [np.unravel_index(alone.argmax(), alone.shape)], alone.max()

    paired = np.argsort(-alone.max(axis=1), kind="stable")[:MOST_COLUMNS_PAIRED]
    for start, first in enumerate(paired):
        others = paired[start:]  # with itself too, for a range
        joint = by_cell(bins[first] * size + bins[others], size**2).reshape(-1, size, size)
        together = matrices[first] @ joint @ matrices[others].transpose(0, 2, 1)
        by_other = together.max(axis=(1, 2)) - lengths[first] - lengths[others] + math.log(2)
        if by_other.max() > evidence:
            other = by_other.argmax()
            own_place, other_place = np.unravel_index(together[other].argmax(), together[other].shape)
            best, evidence = [(first, own_place), (others[other], other_place)], by_other.max()
    if evidence <= -lengths.min() + 1e-6:  # as for a slice with no rows
        return (), -math.inf
    return tuple(columns[int(column)].conditions[place] for column, place in best), float(evidence)
