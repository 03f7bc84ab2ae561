"""Find features that alone nearly give the label away."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..messages import Note
from .columns import magnitudes, tally, value_codes
from .dataset import Dataset
from .quoting import quoted

# The mean recall of a rule on one column. Strong, honest laboratory tests stay just under this.
_GIVES_AWAY = 0.975
_ROWS_TO_TRY = 5000
_BINS = 100


def leak_notes(dataset: Dataset) -> list[Note]:
    rows = _balanced_sample(dataset)
    frame, y_true = dataset.table.frame.take(rows), dataset.y_true[rows]
    leaks = [
        name
        for name, kind in dataset.features.items()
        if _best_recall(frame[name], kind == "category", y_true) >= _GIVES_AWAY
    ]
    if not leaks:
        return []
    subject = (
        f"{quoted(leaks)} alone nearly gives" if len(leaks) == 1 else f"Each of {quoted(leaks)} nearly gives"
    )
    text = (
        f'{subject} "{dataset.spec.target}" away. If it is known only after the outcome, '
        "leave it out (--drop), or the results will not hold on new cases."
    )
    return [Note("leak", text, "warning")]


def _balanced_sample(dataset: Dataset) -> Integers:
    each = max(_ROWS_TO_TRY // len(dataset.classes), 200)
    random = np.random.default_rng(0)
    members = (np.flatnonzero(dataset.y_true == index) for index in range(len(dataset.classes)))
    return np.concatenate([random.choice(rows, min(each, len(rows)), replace=False) for rows in members])


def _best_recall(column: pd.Series, is_category: bool, y_true: Integers) -> float:
    if is_category:
        return _recall_by_lookup(_tally(np.unique(value_codes(column)[0], return_inverse=True)[1], y_true))
    values = magnitudes(column)
    distinct, codes = np.unique(values, return_inverse=True)  # blanks come last, as one value
    cells = _tally(codes, y_true)
    has_blanks = bool(np.isnan(distinct[-1]))
    by_cut = _recall_by_cut(cells, has_blanks) if cells.shape[1] == 2 else 0.0
    if len(distinct) > _BINS:
        sizes = cells.sum(axis=1)
        bins = ((sizes.cumsum() - sizes) * min(_BINS, len(y_true) // 5) / len(y_true)).astype(np.int64)
        bins[-1] += has_blanks
        cells = _tally(bins[codes], y_true)
    return max(by_cut, _recall_by_lookup(cells))


def _tally(codes: Integers, y_true: Integers) -> Floats:
    return tally(codes, y_true, (int(codes.max()) + 1, int(y_true.max()) + 1))


def _recall_by_cut(cells: Floats, has_blanks: bool) -> float:
    lead = (cells / cells.sum(axis=0)) @ np.array([1, -1])
    gaps = lead.cumsum()
    blanks_first = gaps[:-1] + lead[-1] if has_blanks else gaps
    return (1 + float(np.abs(np.append(gaps, blanks_first)).max())) / 2


def _recall_by_lookup(cells: Floats) -> float:
    """Each row is judged by the other rows of its value, so a value seen once gives nothing away."""
    totals = cells.sum(axis=0)
    shares = cells / totals
    ranked = np.sort(shares, axis=1)
    rival = np.where(shares == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    is_right = (cells - 1) / (totals - 1) > rival
    return float((shares * is_right).sum(axis=0).mean())
