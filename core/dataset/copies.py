"""Find duplicate rows, and tell them from rows that are equal by chance."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..messages import Note
from ..wording import counted
from .columns import feature_roles, magnitudes, value_codes
from .dataset import Dataset

# Repeats are natural once chance alone would give each row this many twins.
_REPEATS_BY_CHANCE = 3
# Where chance would give this many equal rows different labels, it gives none only 5% of the time.
_MISMATCHES_BY_CHANCE = 3


def copy_ids(dataset: Dataset) -> tuple[Integers | None, list[Note]]:
    """An id for each of `dataset.rows` that copies share, or None where there are no copies.

    Rows that hold one message are copies whatever their other cells. Prose counts even where it is left out,
    so that using it does not move the test rows.
    """
    spec, frame = dataset.spec, dataset.table.frame
    if spec.has_own_scores:
        return None, []
    texts = dataset.text_features if spec.count else [*spec.texts, *dataset.text_features]
    ids, notes = _row_copies(replace(dataset, features=dataset.features | dict.fromkeys(texts, "text")))
    if not texts:
        return ids, notes
    # Of a subject and a body, the body is the message.
    codes, messages = max((value_codes(frame[name]) for name in texts), key=lambda each: len(each[1]))
    codes = codes[dataset.rows].astype(int)
    # A blank is no message, and nor is a stock phrase that fills a block of rows.
    is_message = (codes >= 0) & (np.bincount(codes + 1)[codes + 1] <= _largest_block(len(codes)))
    others = np.arange(len(codes)) if ids is None else ids
    ids = pd.factorize(np.where(is_message, codes, len(messages) + others))[0]
    return (ids if ids.max() + 1 < len(ids) else None), notes


def _largest_block(rows: int) -> float:
    """The most equal rows that are still taken for copies."""
    return max(20, rows / 50)


def _row_copies(dataset: Dataset) -> tuple[Integers | None, list[Note]]:
    """The ids of rows whose features are all equal."""
    ids = _pattern_ids(dataset)
    sizes = np.bincount(ids)
    repeats = len(ids) - len(sizes)
    if not repeats:
        return None, []
    if dataset.spec.count:
        # With one label's cases held out and the other's trained on, a model would learn the opposite.
        text = (
            "Rows with the same features stay on one side of every split, with all their cases. The model is "
            "judged on combinations that it never saw, so with few of them the figures are rough."
        )
        return ids, [Note("copied-rows", text)]
    if _repeats_by_chance(dataset, ids):
        text = (
            f"The features take so few values that rows repeat by nature ({counted(repeats, 'repeat')}), "
            "so they are split like any others."
        )
        return None, [Note("natural-repeats", text)]
    notes = []
    in_block = _common_patterns(dataset, ids, sizes)[ids]
    if in_block.any():
        text = (
            f"{counted(in_block.sum(), 'row')} repeat in blocks too large to be copies, "
            "such as a default reading, so they are split like any others."
        )
        notes.append(Note("natural-repeats", text))
        ids = pd.factorize(np.where(in_block, len(sizes) + np.arange(len(ids)), ids))[0]
    return (ids if ids.max() + 1 < len(ids) else None), notes


def copies_for_test(dataset: Dataset, copies: Integers | None) -> Integers | None:
    """The duplicates that the test rows keep together.

    They are found by the table's usual features, so that dropping a column does not move the test rows. The
    current `copies` are used in a grouped table, and where a dropped column had hidden real duplicates.
    """
    spec = dataset.spec
    usual_spec = replace(spec, drop=spec.usual_drop, keep=(), compare=())
    if spec == usual_spec or spec.count or spec.has_own_scores:
        return copies
    usual = feature_roles(dataset.table, usual_spec)[0]
    found = copy_ids(replace(dataset, features=usual))[0] if usual else copies
    return copies if copies is not None and _were_hidden(dataset, copies, found) else found


def _were_hidden(dataset: Dataset, copies: Integers, known: Integers | None) -> bool:
    """Whether the duplicates that `known` lacks share their label far more often than by chance."""
    y_true = dataset.y_true[dataset.rows]
    is_new = pd.Index(copies).duplicated()
    if known is not None:
        is_new &= ~pd.Index(known).duplicated()
    original = y_true[np.unique(copies, return_index=True)[1]][copies[is_new]]
    by_chance = (1 - np.bincount(y_true)[original] / len(y_true)).sum()
    return bool(
        by_chance >= _MISMATCHES_BY_CHANCE and np.count_nonzero(original != y_true[is_new]) <= by_chance / 10
    )


def _pattern_ids(dataset: Dataset) -> Integers:
    """An id for each row, shared by rows with equal features. A row that is already unique drops out."""
    hashes = np.zeros(len(dataset.rows), dtype=np.uint64)
    undecided = np.arange(len(dataset.rows))
    names = list(dataset.features)
    start = 0
    while start < len(names) and len(undecided):
        stop = 4 * start or 3
        rows, mixed = dataset.rows[undecided], hashes[undecided]
        for name in names[start:stop]:
            mixed = pd.util.hash_array(mixed ^ _bits(dataset, name, rows)) + np.uint64(1)
        hashes[undecided] = mixed
        undecided = undecided[pd.Index(mixed).duplicated(keep=False)]
        start = stop
    first = np.arange(len(hashes))
    _, leaders, pattern = np.unique(hashes[undecided], return_index=True, return_inverse=True)
    first[undecided] = undecided[leaders][pattern]
    return (np.cumsum(first == np.arange(len(first))) - 1)[first]


def _bits(dataset: Dataset, name: str, rows: Integers) -> Integers:
    column = dataset.table.frame[name]
    if column.dtype == "category":
        return value_codes(column)[0][rows].astype(np.uint64)
    values = magnitudes(column)[rows]
    # One spelling for every kind of gap, and for 0 and -0.
    return np.where(np.isfinite(values), values + 0.0, np.inf).view(np.uint64)


def _repeats_by_chance(dataset: Dataset, ids: Integers) -> bool:
    """Whether independent features would give each row several equal ones. Duplicates count once."""
    distinct_rows = dataset.rows[~pd.Index(ids).duplicated()]
    twins = float(len(ids))
    for name in dataset.features:
        shares = np.bincount(pd.factorize(_bits(dataset, name, distinct_rows))[0]) / len(distinct_rows)
        twins *= float(shares @ shares)
        if twins <= _REPEATS_BY_CHANCE:
            return False
    return True


def _common_patterns(dataset: Dataset, ids: Integers, sizes: Integers) -> Flags:
    """Which patterns fill a large block of a class that is otherwise varied, as a default reading does."""
    y_true = dataset.y_true[dataset.rows]
    label = np.empty(len(sizes), dtype=y_true.dtype)
    label[ids] = y_true
    is_mixed = np.bincount(ids, y_true != label[ids]) > 0
    is_varied = np.bincount(label, sizes == 1, minlength=len(dataset.classes)) >= 20
    return (sizes > _largest_block(len(ids))) & (is_mixed | is_varied[label])
