"""Find copied rows, and tell them from rows that are alike by nature."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..data.samples import SAMPLES
from ..guesses.roles import feature_roles
from ..messages import Note
from ..wording import counted
from .columns import magnitudes, value_codes
from .dataset import Dataset

# Repeats are natural once chance alone would give each row this many twins.
_TWINS_BY_CHANCE = 3
# Where chance would give this many twins different labels, it leaves none about once in twenty times.
_TELLING = 3


def copy_ids(dataset: Dataset) -> tuple[Integers | None, list[Note]]:
    """An id for each of `dataset.rows` that copies share, or None where there are no copies."""
    if dataset.spec.has_own_scores:
        return None, []
    ids = _pattern_ids(dataset)
    sizes = np.bincount(ids)
    repeats = len(ids) - len(sizes)
    if not repeats:
        return None, []
    if dataset.spec.count:
        # With one label's cases held out and the other's trained on, a model would learn the opposite.
        text = (
            "Rows with the same features stay on one side of every split, with all their cases. The model is "
            "judged on combinations that it never saw, which understates it if there are few."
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
    """The copies by the table's usual features, so that leaving one out does not move the test rows.

    Those by the present features stand where they matter: in a grouped table, and where the column that she
    left out had hidden real copies.
    """
    spec, sample = dataset.spec, SAMPLES.get(dataset.table.name)
    usual_spec = replace(spec, drop=sample.spec.drop if sample else (), keep=())
    if spec == usual_spec or spec.count or spec.has_own_scores:
        return copies
    leaking = set(spec.cost_columns) - {*dataset.features, *spec.drop}
    usual = {
        name: kind
        for name, kind in feature_roles(dataset.table, usual_spec)[0].items()
        if name not in leaking
    }
    found = copy_ids(replace(dataset, features=usual))[0] if usual else copies
    return copies if copies is not None and _were_hidden(dataset, copies, found) else found


def _were_hidden(dataset: Dataset, copies: Integers, known: Integers | None) -> bool:
    """Real copies share their label, where rows that are alike by chance often do not."""
    y_true = dataset.y_true[dataset.rows]
    is_new = pd.Index(copies).duplicated() & (True if known is None else ~pd.Index(known).duplicated())
    original = y_true[np.unique(copies, return_index=True)[1]][copies[is_new]]
    by_chance = (1 - np.bincount(y_true)[original] / len(y_true)).sum()
    return bool(by_chance >= _TELLING and np.count_nonzero(original != y_true[is_new]) <= by_chance / 10)


def _pattern_ids(dataset: Dataset) -> Integers:
    """Rows with equal features get one id. Rows known to be unique skip the remaining columns."""
    hashes = np.zeros(len(dataset.rows), dtype=np.uint64)
    open_places = np.arange(len(dataset.rows))
    names = list(dataset.features)
    start = 0
    while start < len(names) and len(open_places):
        stop = 4 * start or 3
        rows, mixed = dataset.rows[open_places], hashes[open_places]
        for name in names[start:stop]:
            mixed = pd.util.hash_array(mixed ^ _bits(dataset, name, rows)) + np.uint64(1)
        hashes[open_places] = mixed
        open_places = open_places[pd.Index(mixed).duplicated(keep=False)]
        start = stop
    first = np.arange(len(hashes))
    _, leaders, pattern = np.unique(hashes[open_places], return_index=True, return_inverse=True)
    first[open_places] = open_places[leaders][pattern]
    return (np.cumsum(first == np.arange(len(first))) - 1)[first]


def _bits(dataset: Dataset, name: str, rows: Integers) -> Integers:
    column = dataset.table.frame[name]
    if dataset.features[name] == "category":
        return value_codes(column)[0][rows].astype(np.uint64)
    values = magnitudes(column)[rows]
    # One spelling for every kind of gap, and for 0 and -0.
    return np.where(np.isfinite(values), values + 0.0, np.inf).view(np.uint64)


def _repeats_by_chance(dataset: Dataset, ids: Integers) -> bool:
    """Each pattern counts once, so that copies cannot make their own values look common."""
    distinct_rows = dataset.rows[~pd.Index(ids).duplicated()]
    twins = float(len(ids))
    for name in dataset.features:
        shares = np.bincount(pd.factorize(_bits(dataset, name, distinct_rows))[0]) / len(distinct_rows)
        twins *= float(shares @ shares)
        if twins <= _TWINS_BY_CHANCE:
            return False
    return True


def _common_patterns(dataset: Dataset, ids: Integers, sizes: Integers) -> Flags:
    """Large blocks in a class that is otherwise varied. An oversampled class has few distinct rows."""
    y_true = dataset.y_true[dataset.rows]
    label = np.empty(len(sizes), dtype=y_true.dtype)
    label[ids] = y_true
    is_mixed = np.bincount(ids, y_true != label[ids]) > 0
    is_varied = np.bincount(label, sizes == 1, minlength=len(dataset.classes)) >= 20
    return (sizes > max(20, len(ids) / 50)) & (is_mixed | is_varied[label])
