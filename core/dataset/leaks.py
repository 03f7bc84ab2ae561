"""Features that give the label away."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..reading import MISSING_WORDS
from ..wording import quoted
from .columns import balanced_sample, magnitudes, tally, value_codes
from .dataset import Dataset

# The balanced accuracy of a rule on one column. Strong, honest laboratory tests stay just under this.
_GIVES_AWAY = 0.975
_NEAR_COPY = 0.9  # the same, for a column with about as many values as there are classes
_FILLED_SHARE, _FEWEST_FILLED, _STRAY_SHARE = 0.1, 10, 0.03
_ROWS_TO_TRY = 5000
_BINS = 100


def find_leaks(dataset: Dataset, names: list[str]) -> dict[str, str]:
    """Those of these features that give the label away, each with words for how."""
    if not names:
        return {}
    classes = len(dataset.classes)
    rows = balanced_sample(dataset.y_true, classes, max(_ROWS_TO_TRY // classes, 200))
    frame, y_true = dataset.table.frame[names].take(rows), dataset.y_true[rows]
    found = {name: _how_it_leaks(dataset, frame[name], y_true) for name in names}
    return {name: how for name, how in found.items() if how}


def _how_it_leaks(dataset: Dataset, column: pd.Series, y_true: Integers) -> str | None:
    target, classes, is_category = dataset.spec.target, dataset.classes, column.dtype == "category"
    values: np.ndarray = value_codes(column)[0] if is_category else magnitudes(column)
    distinct, codes = np.unique(values, return_inverse=True)  # a number's blanks come last, as one value
    cells = _tally(codes, y_true)
    recall = _recall_by_lookup(cells) if is_category else _recall_of_numbers(distinct, codes, cells, y_true)
    if recall >= _GIVES_AWAY:
        return f'alone nearly gives "{target}" away'
    if recall >= _NEAR_COPY and len(distinct) <= len(classes) + 2:
        return f'is nearly a copy of "{target}"'
    sizes = cells.sum(axis=0)
    if is_category:
        words = np.flatnonzero(column.cat.categories[:1000].str.lower().isin(MISSING_WORDS))
        is_blank = np.isin(distinct, [-1, *words])
    else:
        is_blank = np.isnan(distinct)
    if (label := _only_class(cells[~is_blank].sum(axis=0), sizes, _STRAY_SHARE)) is not None:
        return f'is filled in almost only where "{target}" is {quoted(classes[label])}'
    # An honest rare flag is seldom set on the other class too, so the usual value must be without exception.
    usual = distinct[np.where(is_blank, 0, cells.sum(axis=1)).argmax()]
    label = _only_class(cells[~is_blank & (distinct != usual)].sum(axis=0), sizes, 0)
    if label is None:
        return None
    value = quoted(column.cat.categories[usual]) if is_category else f"{usual:g}"
    value = "the same" if column.dtype.kind == "M" else value
    others = quoted(classes[1 - label]) if len(classes) == 2 else f"not {quoted(classes[label])}"
    return f'is {value} wherever "{target}" is {others}'


def _only_class(filled: Floats, sizes: Floats, stray_share: float) -> int | None:
    """The class that holds the filled cells, where the others have far too few for chance."""
    label = int((filled / sizes).argmax())
    share = filled[label] / sizes[label]
    expected = share * (sizes.sum() - sizes[label])
    is_enough = share >= _FILLED_SHARE and min(filled[label], expected) >= _FEWEST_FILLED
    return label if is_enough and filled.sum() - filled[label] <= stray_share * expected else None


def _recall_of_numbers(distinct: Floats, codes: Integers, cells: Floats, y_true: Integers) -> float:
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
    """The best balanced accuracy of one cut, with the blanks on either side."""
    lead = (cells / cells.sum(axis=0)) @ np.array([1, -1])
    gaps = lead.cumsum()
    blanks_first = gaps[:-1] + lead[-1] if has_blanks else gaps
    return (1 + float(np.abs(np.append(gaps, blanks_first)).max())) / 2


def _recall_by_lookup(cells: Floats) -> float:
    """The balanced accuracy of a lookup table, by leave-one-out: a value seen once gives nothing away."""
    totals = cells.sum(axis=0)
    shares = cells / totals
    ranked = np.sort(shares, axis=1)
    rival = np.where(shares == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    is_right = (cells - 1) / (totals - 1) > rival
    return float((shares * is_right).sum(axis=0).mean())
