"""Find copied rows, and tell them from rows that are alike by nature."""

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..messages import Note
from ..wording import counted
from .columns import magnitudes, value_codes
from .task import Problem

# Repeats are natural once chance alone would give each row this many twins.
_TWINS_BY_CHANCE = 3


def copy_ids(problem: Problem) -> tuple[Integers | None, list[Note]]:
    """An id for each of `problem.rows` that copies share, or None where there are no copies."""
    ids = _pattern_ids(problem)
    sizes = np.bincount(ids)
    repeats = len(ids) - len(sizes)
    if not repeats:
        return None, []
    if problem.task.count:
        # With one label's cases held out and the other's trained on, a model would learn the opposite.
        text = (
            "Rows with the same features stay on one side of every split, with all their cases. The model is "
            "judged on combinations that it never saw, which understates it if there are few."
        )
        return ids, [Note("copied-rows", text)]
    if _repeats_by_chance(problem, ids):
        text = (
            f"The features take so few values that rows repeat by nature ({counted(repeats, 'repeat')}), "
            "so they are split like any others."
        )
        return None, [Note("natural-repeats", text)]
    notes = []
    in_block = _common_patterns(problem, ids, sizes)[ids]
    if in_block.any():
        text = (
            f"{counted(in_block.sum(), 'row')} repeat in blocks too large to be copies, "
            "such as a default reading, so they are split like any others."
        )
        notes.append(Note("natural-repeats", text))
        ids = pd.factorize(np.where(in_block, len(sizes) + np.arange(len(ids)), ids))[0]
    return (ids if ids.max() + 1 < len(ids) else None), notes


def _pattern_ids(problem: Problem) -> Integers:
    """Rows with equal features get one id. Rows known to be unique skip the remaining columns."""
    hashes = np.zeros(len(problem.rows), dtype=np.uint64)
    open_places = np.arange(len(problem.rows))
    names = list(problem.features)
    start = 0
    while start < len(names) and len(open_places):
        stop = 4 * start or 3
        rows, mixed = problem.rows[open_places], hashes[open_places]
        for name in names[start:stop]:
            mixed = pd.util.hash_array(mixed ^ _bits(problem, name, rows)) + np.uint64(1)
        hashes[open_places] = mixed
        open_places = open_places[pd.Index(mixed).duplicated(keep=False)]
        start = stop
    first = np.arange(len(hashes))
    _, leaders, pattern = np.unique(hashes[open_places], return_index=True, return_inverse=True)
    first[open_places] = open_places[leaders][pattern]
    return (np.cumsum(first == np.arange(len(first))) - 1)[first]


def _bits(problem: Problem, name: str, rows: Integers) -> Integers:
    column = problem.table.frame[name]
    if problem.features[name] == "category":
        return value_codes(column)[0][rows].astype(np.uint64)
    values = magnitudes(column)[rows]
    # One spelling for every kind of gap, and for 0 and -0.
    return np.where(np.isfinite(values), values + 0.0, np.inf).view(np.uint64)


def _repeats_by_chance(problem: Problem, ids: Integers) -> bool:
    """Each pattern counts once, so that copies cannot make their own values look common."""
    distinct_rows = problem.rows[~pd.Index(ids).duplicated()]
    twins = float(len(ids))
    for name in problem.features:
        shares = np.bincount(pd.factorize(_bits(problem, name, distinct_rows))[0]) / len(distinct_rows)
        twins *= float(shares @ shares)
        if twins <= _TWINS_BY_CHANCE:
            return False
    return True


def _common_patterns(problem: Problem, ids: Integers, sizes: Integers) -> Flags:
    """Large blocks in a class that is otherwise varied. An oversampled class has few distinct rows."""
    truth = problem.truth[problem.rows]
    label = np.empty(len(sizes), dtype=truth.dtype)
    label[ids] = truth
    is_mixed = np.bincount(ids, truth != label[ids]) > 0
    is_varied = np.bincount(label, sizes == 1, minlength=len(problem.classes)) >= 20
    return (sizes > max(20, len(ids) / 50)) & (is_mixed | is_varied[label])
