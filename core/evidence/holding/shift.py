"""How far the scores, and a model's columns, have moved: the population stability index."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from ...arrays import Floats
from ...cache import cached
from ...reading.table import ColumnRule, Table
from ...runs.run import Run
from ...scoring.intervals.sampling import effective_size
from ...scoring.scores import ScoredRows
from ...wording import percent, rough
from .batch import Batch, case_count

NOTABLE_PSI, LARGE_PSI = 0.1, 0.25
BANDS, BINS, MOST_CATEGORIES = 10, 40, 20  # bands for the index, and bins for the chart
FEWEST_IN_A_BAND = 5  # rows on average, without which the chi-squared test finds shifts that are not there
Compared = tuple[Floats, Floats, str]  # a column's weight in each band, now and before, and how it changed


@dataclass(frozen=True)
class Shift:
    psi: float
    p_value: float  # of the chi-squared test that both samples are from one population

    @property
    def size(self) -> str:
        if self.psi >= NOTABLE_PSI and self.p_value > 0.01:
            return "within chance"
        if self.psi < NOTABLE_PSI:
            return "small"
        return "large" if self.psi >= LARGE_PSI else "moderate"


@dataclass(frozen=True)
class ColumnShift:
    column: str
    shift: Shift
    change: str


class Distributions(NamedTuple):
    """The share of rows between each two edges. The end bins also hold the far tails."""

    edges: Floats
    found: Floats
    expected: Floats
    is_log: bool


def score_shift(found: Batch, expected: Batch) -> Shift:
    edges = cached(expected, "edges", lambda: _edges(expected.values, expected.scores.weights))
    before = cached(expected, "bands", lambda: _banded(expected.values, expected.scores.weights, edges))
    return _shift(_banded(found.values, found.scores.weights, edges), before, found.scores, expected.scores)


def distributions(found: Batch, expected: Batch) -> Distributions:
    both = (found, expected)
    lows, medians, highs = np.transpose(
        [_quantiles(batch.values, batch.scores.weights, [0.002, 0.5, 0.998]) for batch in both]
    )
    low, high = lows.min(), highs.max()
    # A rare event's scores would crowd into the first bin.
    is_log = bool(low > 0 and medians.max() < high / BINS)
    if is_log:
        edges = np.geomspace(max(low, medians.min() / 1000), high, BINS + 1)
    else:
        edges = np.histogram_bin_edges([low, high], BINS)
    now, before = (
        np.histogram(batch.values.clip(edges[0], edges[-1]), edges, weights=batch.scores.weights)[0]
        for batch in both
    )
    return Distributions(edges, now / now.sum(), before / before.sum(), is_log)


def column_shifts(run: Run, table: Table, found: ScoredRows, expected: ScoredRows) -> list[ColumnShift]:
    """Each feature's shift, largest first. Dates are left out, since later rows always have later ones."""
    shifts, by_kind = [], {"number": _numbers, "text": _lengths}
    for name, kind in run.facts.features.items():
        if kind != "date":
            now = table.frame[name].take(found.rows)
            before = run.dataset.table.frame[name].take(expected.rows)
            compare = by_kind.get(kind, partial(_categories, run.facts.columns[name]))
            new, old, change = compare(now, before, found, expected)
            shifts.append(ColumnShift(name, _shift(new, old, found, expected), change))
    return sorted(shifts, key=lambda each: -each.shift.psi)


def _numbers(now: pd.Series, before: pd.Series, found: ScoredRows, expected: ScoredRows) -> Compared:
    counts, medians, edges = [], [], None
    for cells, scores in ((before, expected), (now, found)):
        known = np.isfinite(cells.to_numpy())
        values, weights = cells.to_numpy()[known], scores.row_weights[known]
        edges = _edges(values, weights) if edges is None else edges
        counts.append(np.append(_banded(values, weights, edges), scores.row_weights[~known].sum()))
        medians.append(_quantiles(values, weights, [0.5])[0])
    blanks = [each[-1] / each.sum() for each in counts]
    said = [] if np.isnan(medians).any() else [f"median {rough(medians[1])}, from {rough(medians[0])}"]
    if abs(blanks[1] - blanks[0]) >= 0.01 or not said:
        said.append(f"blank in {percent(blanks[1])} of rows, from {percent(blanks[0])}")
    return counts[1], counts[0], "; ".join(said)


def _lengths(now: pd.Series, before: pd.Series, found: ScoredRows, expected: ScoredRows) -> Compared:
    """Nearly every text is new, so texts are compared by their number of characters."""
    new, old, change = _numbers(now.str.len().astype(float), before.str.len().astype(float), found, expected)
    return new, old, change.replace("median", "median length")


def _categories(
    rule: ColumnRule, now: pd.Series, before: pd.Series, found: ScoredRows, expected: ScoredRows
) -> Compared:
    totals, names = [], dict[str | None, str]()
    for cells, scores in ((now, found), (before, expected)):
        keys = [None, *map(rule.key, cells.cat.categories)]
        names |= dict(zip(keys, ["blank", *(f"“{name}”" for name in cells.cat.categories)], strict=True))
        sums = np.bincount(cells.cat.codes.to_numpy(int) + 1, scores.row_weights, len(keys))
        totals.append(pd.Series(sums, [names[key] if key is None else key for key in keys]))
    shares = pd.concat([each.groupby(level=0).sum() / each.sum() for each in totals], axis=1).fillna(0.0)
    most = (shares[0] - shares[1]).abs().idxmax()
    change = f"{names.get(most, most)} in {percent(shares[0][most])} of rows, from {percent(shares[1][most])}"
    common = shares.loc[shares.sum(axis=1).nlargest(MOST_CATEGORIES).index]
    rest = shares.drop(common.index).sum()
    return np.append(common[0], rest[0]), np.append(common[1], rest[1]), change


def _quantiles(values: Floats, weights: Floats | None, at: Any) -> Floats:
    if not len(values) or (weights is not None and not weights.any()):
        return np.full(len(at), np.nan)
    return np.quantile(values, at, weights=weights, method="inverted_cdf")


def _edges(values: Floats, weights: Floats | None) -> Floats:
    """The deciles. A value that fills a tenth of the rows or more gets a band to itself."""
    edges, times = np.unique(_quantiles(values, weights, np.arange(1, BANDS) / BANDS), return_counts=True)
    is_lowest = edges == values.min(initial=np.inf)
    return np.union1d(edges, np.nextafter(edges[(times > 1) | is_lowest], np.inf))


def _banded(values: Floats, weights: Floats | None, edges: Floats) -> Floats:
    """The weight in each band. For so few edges, a comparison with each is quicker than a search."""
    reached = [
        np.count_nonzero(values >= edge) if weights is None else weights @ (values >= edge) for edge in edges
    ]
    total = len(values) if weights is None else weights.sum()
    counts = -np.diff([total, *reached, 0.0])
    return np.where(counts > total * 1e-12, counts, 0.0)


def _shift(now: Floats, before: Floats, found: ScoredRows, expected: ScoredRows) -> Shift:
    used = (now > 0) | (before > 0)
    # An empty band counts as half a row, since its logarithm would be infinite.
    new, old = (
        np.where(counts > 0, counts / counts.sum(), 0.5 / case_count(scores))[used]
        for counts, scores in ((now, found), (before, expected))
    )
    psi = float(np.dot(new - old, np.log(new / old)))
    new, old = now[used] / now.sum(), before[used] / before.sum()
    size, other = _effective_size(found), _effective_size(expected)
    if min(size, other) < FEWEST_IN_A_BAND * used.sum():
        return Shift(psi, 1.0)
    pooled = (new * size + old * other) / (size + other)
    chi_squared = np.sum((new - old) ** 2 / pooled) / (1 / size + 1 / other)
    return Shift(psi, float(scipy.special.chdtrc(max(used.sum() - 1, 1), chi_squared)))


def _effective_size(scores: ScoredRows) -> float:
    if scores.rows_are_exchangeable:
        return case_count(scores)
    return cached(scores, "effective size", lambda: effective_size(scores, np.ones(len(scores.rows))))
