"""Hold out the test rows: at random, by the user's marks, by group or by time."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..messages import InputError, Note
from ..wording import counted
from .columns import magnitudes, value_codes
from .copies import copy_ids
from .folds import Fold, Scheme, nearest_end
from .marks import marked_as_test
from .quoting import quoted
from .task import Problem

FOLDS = 5
_TEST_PARTS = 5


@dataclass(frozen=True, eq=False)
class Split:
    tuning: Integers  # table positions, ascending
    test: Integers
    groups: Integers | None  # an id for each table row, where the user splits by group
    description: str
    notes: tuple[Note, ...]
    scheme: Scheme

    def folds(self, rows: Integers, count: int = FOLDS) -> list[Fold]:
        """Up to `count` pairs of training and held-out rows, from any rows in use.

        Each training side holds every class that `rows` holds. Each row is held out once, except
        that the first block of a split by time never is.
        """
        return self.scheme.folds(np.asarray(rows), count)


def split(problem: Problem) -> Split:
    task, rows = problem.task, problem.rows
    groups = group_ids(problem)
    copies, notes = copy_ids(problem)
    scheme, scheme_notes = _scheme(problem, groups, copies)
    notes += scheme_notes
    if task.split_column is not None:
        is_test, mark_notes = marked_as_test(problem.table, task.split_column, rows)
        notes += mark_notes
        description = f'the rows that "{task.split_column}" marks for testing'
    elif scheme.times is not None:
        is_test = _latest_fifth(problem, scheme.times[rows], scheme.cases[rows])
        description = f'the latest fifth by "{task.split_time}"'
    else:
        is_test = _random_fifth(scheme, rows)
        description = "a random fifth, stratified"
        if groups is not None:
            description += f', with each "{task.split_group}" on one side'

    tuning, test = rows[~is_test], rows[is_test]
    if not (learned := scheme.class_sizes(tuning) > 0).all():
        raise scheme.refusal(~learned, f"no rows outside the test rows ({description})")
    notes += _copy_notes(problem, copies, is_test)
    if groups is not None:
        notes += _shared_group_notes(problem, groups[rows], is_test)
    notes += [*_untested_notes(scheme, test), *_unscored_notes(scheme, tuning)]
    return Split(tuning, test, groups, description, tuple(notes), scheme)


def group_ids(problem: Problem) -> Integers | None:
    """An id for each table row (-1 where the group is blank), or None without a group column."""
    if problem.task.split_group is None:
        return None
    return value_codes(problem.table.frame[problem.task.split_group])[0].astype(np.int64)


def _scheme(problem: Problem, groups: Integers | None, copies: Integers | None) -> tuple[Scheme, list[Note]]:
    task, size = problem.task, len(problem.truth)
    weighty = np.ones(size, dtype=bool) if problem.weights is None else problem.weights > 0
    cases = np.ones(size) if problem.case_counts is None else problem.case_counts
    scheme = Scheme(problem.classes, problem.truth, weighty, cases, task.seed)
    if task.split_time is not None:
        return replace(scheme, times=_times(problem, task.split_time)), []
    if groups is None and copies is None and not task.count:
        return scheme, []
    units = np.arange(size)
    notes: list[Note] = []
    if groups is not None:
        units[problem.rows], notes = _joined(groups[problem.rows], copies)
    elif copies is not None:
        units[problem.rows] = copies
    unit_name = "distinct rows" if groups is None else f'separate groups of "{task.split_group}"'
    return replace(scheme, units=units, unit_name=unit_name), notes


def _joined(groups: Integers, copies: Integers | None) -> tuple[Integers, list[Note]]:
    """Groups that share a copied row go together, unless that chains most of the table into one."""
    if copies is None:
        return groups, []
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    group_of_copy = np.empty(copies.max() + 1, dtype=groups.dtype)
    group_of_copy[copies] = groups
    links = coo_array((np.ones(len(groups)), (groups, group_of_copy[copies])), shape=(groups.max() + 1,) * 2)
    joined = connected_components(links, directed=False)[1][groups]
    if np.bincount(joined).max() <= max(len(groups) / 2, np.bincount(groups).max()):
        return joined, []
    text = "Equal rows link most of the groups, so only the groups themselves are kept on one side."
    return groups, [Note("linked-groups", text, "warning")]


def _times(problem: Problem, column: str) -> Floats:
    cells = problem.table.frame[column]
    if problem.table.rules[column].kind == "category":
        raise InputError(
            f'The time column "{column}" is not read as dates or numbers: it holds '
            f"{quoted(cells.cat.categories[:3])}. Set its kind to date, or write its dates like 2024-03-31.",
            code="split-time",
        )
    return magnitudes(cells)


def _latest_fifth(problem: Problem, times: Floats, cases: Floats) -> Flags:
    moments, moment = np.unique(times, return_inverse=True)
    if len(moments) < 3:
        raise InputError(
            f'"{problem.task.split_time}" holds only {counted(len(moments), "distinct time")}. A split '
            "by time needs 3: to train, tune and test on. Choose a finer column, or split another way.",
            code="split-time",
        )
    elapsed = np.bincount(moment, cases).cumsum()
    return moment > max(1, nearest_end(elapsed, elapsed[-1] * (1 - 1 / _TEST_PARTS)))


def _random_fifth(scheme: Scheme, rows: Integers) -> Flags:
    if scheme.units is not None:
        weighty = rows[scheme.weighty[rows]]
        pairs = pd.unique(scheme.units[weighty] * len(scheme.classes) + scheme.truth[weighty])
        too_few = np.bincount(pairs % len(scheme.classes)) < 3
        if too_few.any():
            raise scheme.refusal(
                too_few, f"fewer than 3 {scheme.unit_name}, too few to train, tune and test on"
            )
    parts = scheme.parts(rows, _TEST_PARTS, stream=0)
    # Whole groups can leave a part empty, short of a class, or far from a fifth.
    classes_held = np.count_nonzero(scheme.holdings(rows, parts, _TEST_PARTS), axis=1)
    shares = np.bincount(parts, scheme.cases[rows], _TEST_PARTS) / scheme.cases[rows].sum()
    return parts == np.lexsort((np.abs(shares - 1 / _TEST_PARTS) > 0.05, -classes_held))[0]


def _copy_notes(problem: Problem, copies: Integers | None, is_test: Flags) -> list[Note]:
    if copies is None or problem.task.count:
        return []
    crossing = int(np.isin(copies[is_test], copies[~is_test]).sum())
    if crossing:
        text = (
            f"Your split puts {counted(crossing, 'test row')} apart from a tuning row with the same "
            "features. If those are copies, the test results are too good: remove them, or split at random."
        )
        return [Note("copies-across-split", text, "warning")]
    if problem.task.split_time is not None:
        return []
    repeats = counted(len(copies) - copies.max() - 1, "repeat")
    text = f"Rows with the same features ({repeats}) stay on one side of every split."
    return [Note("copied-rows", text)]


def _shared_group_notes(problem: Problem, groups: Integers, is_test: Flags) -> list[Note]:
    if problem.task.split_column is None:
        return []
    shared = len(np.intersect1d(groups[is_test], groups[~is_test]))
    text = (
        f'"{problem.task.split_column}" puts {counted(shared, "group")} of "{problem.task.split_group}" on '
        "both sides, so the test results may be too good. Without it, each group stays on one side."
    )
    return [Note("groups-across-split", text, "warning")] if shared else []


def _untested_notes(scheme: Scheme, test: Integers) -> list[Note]:
    absent = [name for name, size in zip(scheme.classes, scheme.class_sizes(test), strict=True) if not size]
    text = f"The test rows hold no case of {quoted(absent)}, so some test results are undefined."
    return [Note("class-not-tested", text, "warning")] if absent else []


def _unscored_notes(scheme: Scheme, tuning: Integers) -> list[Note]:
    if scheme.times is None:
        return []
    first_block = scheme.folds(tuning, FOLDS)[0][0]
    never_scored = scheme.class_sizes(first_block) == scheme.class_sizes(tuning)
    if never_scored.any():
        raise scheme.refusal(
            never_scored, "no tuning rows after the earliest ones, which are only trained on"
        )
    text = (
        f"Folds run forward in time. Nothing comes before the earliest {counted(len(first_block), 'row')}, "
        "which are trained on but not scored."
    )
    return [Note("unscored-rows", text)]
