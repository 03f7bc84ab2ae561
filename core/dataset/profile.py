"""Each feature by class, in a form to show as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from .columns import magnitudes, tally, value_codes
from .dataset import Dataset

_BARS = 10
_NO_VALUE = "no values"


def feature_profile(dataset: Dataset) -> pd.DataFrame:
    """A row for each feature: "Feature", "Kind", "Missing", "Shows", a column for each class, and the chart.

    A class's column is headed "<target> = <class>". The last column holds a list: the share of the
    last class in each bin from low to high, or in each of the commonest categories.
    """
    y_true = dataset.y_true[dataset.rows]
    weights = np.ones(len(y_true)) if dataset.weights is None else dataset.weights[dataset.rows]
    classes = len(dataset.classes)
    lines = []
    for name, kind in dataset.features.items():
        column = dataset.table.frame[name]
        if kind == "category":
            codes, values = value_codes(column)
            line = _by_category(codes[dataset.rows], values, y_true, weights, classes)
        else:
            line = _by_size(magnitudes(column)[dataset.rows], kind == "date", y_true, weights, classes)
        lines.append([name, kind, *line])
    headings = [f"{dataset.spec.target} = {name}" for name in dataset.classes]
    chart = f"Share of {dataset.classes[-1]}, by value"
    return pd.DataFrame(lines, columns=["Feature", "Kind", "Missing", "Shows", *headings, chart])


def _by_size(values: Floats, is_date: bool, y_true: Integers, weights: Floats, classes: int) -> list[object]:
    known = np.isfinite(values)
    if not known.all():
        values, y_true, weights = values[known], y_true[known], weights[known]
    totals, sums = (np.bincount(y_true, part, classes) for part in (weights, weights * values))
    write = _date_text if is_date else _number_text
    means = [
        write(amount / total) if total else _NO_VALUE for amount, total in zip(sums, totals, strict=True)
    ]
    bins = np.zeros(len(values), dtype=np.uint8)
    for edge in _bin_edges(values):
        bins += values > edge
    return [len(known) - len(values), "mean", *means, _bars(tally(bins, y_true, (_BARS, classes), weights))]


def _bin_edges(values: Floats) -> Floats:
    """The edges of equal-frequency bins. A column with few values gets a bin for each."""
    sample = np.sort(values[:: len(values) // 20_000 + 1])
    distinct = np.unique(sample)
    if len(distinct) <= _BARS:
        return distinct[:-1]
    return np.unique(sample[len(sample) * np.arange(1, _BARS) // _BARS])


def _by_category(
    codes: Integers, names: Sequence[str], y_true: Integers, weights: Floats, classes: int
) -> list[object]:
    known = codes >= 0
    missing = int(np.count_nonzero(~known))
    sizes = np.bincount(codes[known], weights[known], len(names))
    common = np.argsort(-sizes, kind="stable")[:200]
    if not sizes.any():
        return [missing, "share", *[_NO_VALUE] * classes, []]
    place = np.full(len(names) + 1, len(common))
    place[common] = np.arange(len(common))
    cells = tally(place[codes], y_true, (len(common) + 1, classes), weights)
    shares = cells[:-1] / np.maximum(cells.sum(axis=0), np.finfo(float).tiny)
    # Show the category whose share differs most by class. Of two, the one that goes with the last class.
    best = np.lexsort((shares[:, 0] - shares[:, -1], -np.ptp(shares, axis=1).round(9)))[0]
    texts = [f"{share:.1%}" for share in shares[best]]
    return [missing, f"share of {names[common[best]]}", *texts, _bars(cells[:-1][:_BARS])]


def _bars(cells: Floats) -> list[float]:
    filled = cells[cells.sum(axis=1) > 0]
    return (filled[:, -1] / filled.sum(axis=1)).tolist()


def _number_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def _date_text(seconds: float) -> str:
    return str(np.datetime64(round(seconds), "s").astype("datetime64[D]"))
