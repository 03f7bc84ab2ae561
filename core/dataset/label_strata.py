"""Strata for one split that serves several labels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..cache import cached
from ..reading.table import Table
from .columns import value_codes
from .dataset import Dataset
from .split_marks import unmarked

FEWEST_IN_STRATUM = 5  # rows or groups


def with_label_strata(dataset: Dataset, groups: Integers | None) -> Dataset:
    """The rows that have any label, each classed by the rarest label that it has. The target has no say."""
    table, spec = dataset.table, dataset.spec
    labels = tuple(sorted({spec.target, *spec.label_set}))
    strata, is_labelled = cached(table, ("strata", labels), lambda: _rarest_labels(table, labels))
    needed = {spec.weight, spec.count, spec.split_group, spec.split_time} - {None, *spec.guessed}
    is_usable = (is_labelled | spec.blank_is_no) & table.frame[list(needed)].notna().to_numpy().all(axis=1)
    if spec.split_column:
        is_usable &= ~unmarked(table, spec.split_column, spec.test_values)
    rows = np.flatnonzero(is_usable)
    units = rows if groups is None else groups[rows]
    count = len(labels) + 1
    sizes = np.bincount(pd.unique(units * count + strata[rows]) % count, minlength=count)
    strata = np.where(sizes[strata] < FEWEST_IN_STRATUM, sizes.argmax(), strata)
    y_true = np.full(len(strata), -1)
    present, y_true[rows] = np.unique(strata[rows], return_inverse=True)
    classes = tuple((*labels, "no label")[stratum] for stratum in present)
    return replace(dataset, spec=replace(spec, class_order=()), rows=rows, classes=classes, y_true=y_true)


def _rarest_labels(table: Table, labels: tuple[str, ...]) -> tuple[Integers, Flags]:
    """For each row: the place of its rarest label, or one past the last; and whether any is filled in."""
    rare_rows = []
    for label in labels:
        codes = value_codes(table.frame[label])[0]
        sizes = np.bincount(codes[codes >= 0], minlength=1)
        rare_rows.append(np.flatnonzero(codes == np.where(sizes, sizes, np.inf).argmin()))
    strata = np.full(len(table.frame), len(labels))
    for place in sorted(range(len(labels)), key=lambda place: -len(rare_rows[place])):
        strata[rare_rows[place]] = place
    return strata, table.frame[list(labels)].notna().to_numpy().any(axis=1)
