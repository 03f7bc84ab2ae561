"""Assign rows to folds that each hold a like share of every class."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from .columns import tally

# A unit that holds more than this share of a class is placed by itself, where it fits best.
_LARGE_SHARE = 0.01


def stratify_rows(y_true: Integers, count: int, random: np.random.Generator) -> Integers:
    """A fold for each row: shuffled, sorted by class, then assigned in turn."""
    order = random.permutation(len(y_true))
    order = order[np.argsort(y_true[order].astype(np.int16), kind="stable")]
    folds = np.empty(len(y_true), dtype=np.int64)
    folds[order] = np.arange(len(y_true)) % count
    return folds


def stratify_units(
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
    for unit, held_shares in zip(
        large, _class_shares(large, units, y_true, shares, len(totals)), strict=True
    ):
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


def _class_shares(
    chosen: Integers, units: Integers, y_true: Integers, shares: Floats, classes: int
) -> Floats:
    """The share of each class that each chosen unit holds."""
    place = np.full(units.max() + 1, len(chosen))
    place[chosen] = np.arange(len(chosen))
    return tally(place[units], y_true, (len(chosen) + 1, classes), shares)[:-1]
