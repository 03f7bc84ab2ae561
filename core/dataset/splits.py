"""Hold out the test rows: at random, by the user's marks, by group or by time."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..messages import InputError, Note
from ..wording import as_argument, counted, listed, quoted
from .columns import identifier_part, magnitudes, owner_codes, value_codes
from .copies import copies_for_test, copy_ids
from .dataset import USUAL_TEST_SHARE, Dataset, part_name
from .folds import Fold, Splitter, nearest_end
from .label_strata import with_label_strata
from .labels import read_labels
from .split_marks import marked_sides, marks_of_test_file

FOLDS = 5
FEWEST_TESTED = 25  # of a class; with fewer, a rate on the test rows is uncertain by up to 20 points


@dataclass(frozen=True, eq=False)
class Split:
    tuning: Integers  # table positions, ascending
    test: Integers  # empty unless the dataset has test rows
    groups: Integers | None  # an id for each table row, where rows are not independent
    description: str
    notes: tuple[Note, ...]
    splitter: Splitter
    training: Integers  # the rows that the user's model was trained on, where there are others to tune on

    @property
    def sides(self) -> dict[str, Integers]:
        """The rows of each split that has any."""
        named = {"tuning": self.tuning, "test": self.test, "training": self.training}
        return {name: rows for name, rows in named.items() if len(rows)}

    def folds(self, rows: Integers, count: int = FOLDS) -> list[Fold]:
        """Up to `count` pairs of training and held-out rows, from any rows in use.

        Each training side holds every class that `rows` holds. Each row is held out once, except
        that the first block of a split by time never is.
        """
        return self.splitter.folds(np.asarray(rows), count)


def split(dataset: Dataset) -> Split:
    spec, rows = dataset.spec, dataset.rows
    groups = group_ids(dataset)
    copies, notes = copy_ids(dataset)
    splitter, splitter_notes = _splitter(dataset, groups, copies)
    notes += splitter_notes
    units = _copies_as_groups(dataset, splitter) if groups is None else groups
    if not spec.has_test_rows:
        notes += _unscored_notes(dataset, splitter, rows)
        return Split(rows, rows[:0], units, "", tuple(notes), splitter, rows[:0])
    if spec.label_set and (spec.split_column is None or spec.tune_on == "test"):
        held_out = _held_out_for_all_labels(dataset, groups)._replace(copies=copies)
    else:
        held_out = _held_out(dataset, splitter, groups, copies)
    is_test, is_training, description, copies, mark_notes = held_out
    notes += mark_notes
    tuning, test = rows[~is_test & ~is_training], rows[is_test]
    if not (learned := splitter.class_sizes(tuning) > 0).all():
        where = f"outside the test rows ({description})"
        if is_training.any():
            where = "among those that choose the threshold"
        raise splitter.refusal(~learned, f"no rows {where}")
    notes += _copy_notes(dataset, copies, is_test)
    if groups is not None:
        notes += _shared_group_notes(dataset, groups[rows], is_test)
    notes += _few_tested_notes(dataset, splitter, test) + _unscored_notes(dataset, splitter, tuning)
    return Split(tuning, test, units, description, tuple(notes), splitter, rows[is_training])


def _copies_as_groups(dataset: Dataset, splitter: Splitter) -> Integers | None:
    """Rows that are drawn together are not independent. A few copies hardly matter, and are ignored."""
    spec = dataset.spec
    if splitter.units is None or (spec.count and (spec.split_column or not spec.has_test_rows)):
        return None
    sizes = np.bincount(splitter.units[dataset.rows], splitter.cases[dataset.rows])
    return splitter.units if sizes @ sizes > 1.2 * sizes.sum() else None


class HeldOut(NamedTuple):
    is_test: Flags  # for each row in use
    is_training: Flags
    description: str
    copies: Integers | None  # the duplicates that were kept together
    notes: list[Note]


def _held_out(
    dataset: Dataset, splitter: Splitter, groups: Integers | None, copies: Integers | None
) -> HeldOut:
    spec, rows, notes = dataset.spec, dataset.rows, list[Note]()
    is_training, share = np.zeros(len(rows), dtype=bool), spec.test_share or USUAL_TEST_SHARE
    if spec.split_column is not None:
        is_test, is_training, notes = _by_marks(dataset, spec.split_column)
        description = f'the rows that "{spec.split_column}" marks for testing'
        if spec.tune_on == "test":
            is_test, is_training = _half_of(splitter, rows, is_test), ~is_test
            description = f"half of {description}"
    elif splitter.times is not None:
        is_test = _latest_share(dataset, splitter.times[rows], splitter.cases[rows], share)
        description = f'the latest {spec.share_name} by "{spec.split_time}"'
    else:
        copies, present = copies_for_test(dataset, copies), copies
        test_splitter = splitter if copies is present else _splitter(dataset, groups, copies)[0]
        is_test = _random_share(test_splitter, rows, _purposes(dataset), share)
        description = f"a random {spec.share_name}, stratified"
        if groups is not None:
            group = part_name(f'"{spec.split_group}"', spec.group_parts)
            description += f", with each {group} on one side"
    return HeldOut(is_test, is_training, description, copies, notes)


def _held_out_for_all_labels(dataset: Dataset, groups: Integers | None) -> HeldOut:
    """The same rows whichever of several labels is the target, and wherever that one is blank."""
    whole = with_label_strata(dataset, groups)
    copies = copy_ids(whole)[0]
    found = _held_out(whole, _splitter(whole, groups, copies)[0], groups, copies)
    is_test, is_training = (np.isin(dataset.rows, whole.rows[side]) for side in found[:2])
    return found._replace(is_test=is_test, is_training=is_training)


def _purposes(dataset: Dataset) -> list[str]:
    """What the rows are needed for. Own scores need no training."""
    return ["tune", "test"] if dataset.spec.has_own_scores else ["train", "tune", "test"]


def _by_marks(dataset: Dataset, column: str) -> tuple[Flags, Flags, list[Note]]:
    """Which rows are test rows, and which are kept apart because the user's model was trained on them."""
    sides = marked_sides(dataset.table, column, dataset.rows, dataset.spec.test_values)
    trained, validated = int(sides["train"].sum()), int(sides["validation"].sum())
    apart, notes = np.zeros(len(dataset.rows), dtype=bool), []
    if dataset.spec.tune_on == "test":
        text = (
            f'The threshold is chosen on half of the rows that "{column}" marks for testing, and judged on '
            "the other half."
        )
        notes.append(Note("training-rows", text))
    elif trained and validated and dataset.spec.has_own_scores:
        apart = sides["train"]
        text = (
            f'The threshold is chosen on the {counted(validated, "row")} that "{column}" marks for '
            f"validation, not on the {counted(trained, 'training row')}: scores flatter a model on the rows "
            "that it was trained on."
        )
        notes.append(Note("training-rows", text))
    elif trained and validated:
        text = f'The tuning rows include {counted(validated, "row")} that "{column}" marks for validation.'
        notes.append(Note("validation-rows", text))
    elif trained and dataset.spec.has_own_scores:
        text = (
            f"The threshold is chosen on the {counted(trained, 'row')} outside the test rows. If your model "
            "was trained on them, their figures flatter it, and the threshold may not suit new rows. Trust "
            "the test rows, or choose on rows that the model never saw."
        )
        notes.append(Note("tuned-on-training-rows", text, "warning"))
    return sides["test"], apart, notes


def _half_of(splitter: Splitter, rows: Integers, is_test: Flags) -> Flags:
    """Half of the test rows: the later half by time, or else a stratified one that keeps groups whole."""
    is_chosen = is_test.copy()
    if splitter.times is None:
        is_chosen[is_test] = splitter.stratify(rows[is_test], 2, stream=0) == 0
    else:
        times = splitter.times[rows[is_test]]
        is_chosen[is_test] = times >= np.median(times)
    return is_chosen


def group_ids(dataset: Dataset) -> Integers | None:
    """An id for each table row (-1 where a blank group leaves it out), or None without a group column."""
    spec = dataset.spec
    if spec.split_group is None:
        return None
    column = identifier_part(dataset.table.frame[spec.split_group], spec.group_parts)
    if spec.split_group not in spec.guessed:
        return value_codes(column)[0].astype(np.int64)
    codes = owner_codes(column)
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def build_splitter(dataset: Dataset) -> Splitter:
    """The splitter that `split` would give, without holding out the test rows again."""
    return _splitter(dataset, group_ids(dataset), copy_ids(dataset)[0])[0]


def _splitter(
    dataset: Dataset, groups: Integers | None, copies: Integers | None
) -> tuple[Splitter, list[Note]]:
    spec, size = dataset.spec, len(dataset.y_true)
    has_weight = np.ones(size, dtype=bool) if dataset.weights is None else dataset.weights > 0
    cases = np.ones(size) if dataset.case_counts is None else dataset.case_counts
    fixes = ("split_random",) if spec.guessed else ()
    splitter = Splitter(dataset.classes, dataset.y_true, has_weight, cases, spec.seed, fixes=fixes)
    splitter = _in_usual_order(dataset, splitter)
    if spec.split_time is not None:
        return replace(splitter, times=_times(dataset, spec.split_time)), []
    if groups is None and copies is None and not spec.count:
        return splitter, []
    units = np.arange(size)
    notes: list[Note] = []
    if groups is not None:
        units[dataset.rows], notes = _linked_groups(groups[dataset.rows], copies)
    elif copies is not None:
        units[dataset.rows] = copies
    unit_name = "distinct rows" if groups is None else f'separate groups of "{spec.split_group}"'
    return replace(splitter, units=units, unit_name=unit_name), notes


def _linked_groups(groups: Integers, copies: Integers | None) -> tuple[Integers, list[Note]]:
    """Join the groups that share a duplicate row, unless that chains most of the table into one."""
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


def _times(dataset: Dataset, column: str) -> Floats:
    cells = dataset.table.frame[column]
    if dataset.table.rules[column].kind == "category":
        raise InputError(
            f'The time column "{column}" is not read as dates or numbers: it holds '
            f"{quoted(cells.cat.categories[:3])}. Set its kind to date, or write its dates like 2024-03-31.",
            f"kind {as_argument(column, 'COLUMN')}=date",
            code="split-time",
        )
    return magnitudes(cells)


def _latest_share(dataset: Dataset, times: Floats, cases: Floats, share: float) -> Flags:
    moments, moment = np.unique(times, return_inverse=True)
    uses = _purposes(dataset)
    if len(moments) < len(uses):
        raise InputError(
            f'"{dataset.spec.split_time}" holds only {counted(len(moments), "distinct time")}. A split '
            f"by time needs {len(uses)}: to {listed(uses)} on. Choose a finer column, or split another way.",
            code="split-time",
        )
    elapsed = np.bincount(moment, cases).cumsum()
    return moment > max(len(uses) - 2, nearest_end(elapsed, elapsed[-1] * (1 - share)))


def _in_usual_order(dataset: Dataset, splitter: Splitter) -> Splitter:
    """The splitter with its classes in natural order, so that `class_order` moves no row to another fold."""
    if not dataset.spec.class_order:
        return splitter
    usual = read_labels(dataset.table, replace(dataset.spec, class_order=())).names
    classes = sorted(splitter.classes, key=lambda name: usual.index(name) if name in usual else len(usual))
    codes = np.array([*map(classes.index, splitter.classes), -1])
    return replace(splitter, classes=tuple(classes), y_true=codes[splitter.y_true])


def _random_share(splitter: Splitter, rows: Integers, uses: list[str], share: float) -> Flags:
    """The test rows are some of the stratified folds: one in five for a fifth, or three in ten for 30%."""
    if splitter.units is not None:
        has_weight = rows[splitter.has_weight[rows]]
        pairs = pd.unique(splitter.units[has_weight] * len(splitter.classes) + splitter.y_true[has_weight])
        too_few = np.bincount(pairs % len(splitter.classes)) < len(uses)
        if too_few.any():
            raise splitter.refusal(
                too_few, f"fewer than {len(uses)} {splitter.unit_name}, too few to {listed(uses)} on"
            )
    taken, count = Fraction(share).limit_denominator(100).as_integer_ratio()
    folds = splitter.stratify(rows, count, stream=0)
    # A row for each choice of evenly spaced folds.
    choices = (np.arange(count) - np.arange(count)[:, None]) * taken % count < taken
    # Whole groups can leave a choice empty, short of a class, or far from the share.
    held = splitter.classes_held(rows, folds, count)
    tested, learned = (np.count_nonzero(side @ held, axis=1) for side in (choices, ~choices))
    shares = choices @ np.bincount(folds, splitter.cases[rows], count) / splitter.cases[rows].sum()
    return choices[np.lexsort((np.abs(shares - share) > 0.05, -tested, -learned))[0]][folds]


def _copy_notes(dataset: Dataset, copies: Integers | None, is_test: Flags) -> list[Note]:
    if copies is None or dataset.spec.count:
        return []
    crossing = int(np.isin(copies[is_test], copies[~is_test]).sum())
    shared = "features or message" if dataset.spec.texts else "features"
    if crossing:
        text = (
            f"Your split puts {counted(crossing, 'test row')} apart from a tuning row with the same "
            f"{shared}. If those are copies, the test results are too good: remove them"
        )
        text += "." if marks_of_test_file(dataset.table) else ", or split at random."
        return [Note("copies-across-split", text, "warning")]
    if dataset.spec.split_time is not None:
        return []
    repeats = counted(len(copies) - copies.max() - 1, "repeat")
    text = f"Rows with the same {shared} ({repeats}) stay on one side of every split."
    return [Note("copied-rows", text)]


def _shared_group_notes(dataset: Dataset, groups: Integers, is_test: Flags) -> list[Note]:
    if dataset.spec.split_column is None:
        return []
    shared = len(np.intersect1d(groups[is_test], groups[~is_test]))
    text = (
        f'"{dataset.spec.split_column}" puts {counted(shared, "group")} of "{dataset.spec.split_group}" on '
        "both sides, so the test results may be too good for groups that are new."
    )
    return [Note("groups-across-split", text, "warning")] if shared else []


def _few_tested_notes(dataset: Dataset, splitter: Splitter, test: Integers) -> list[Note]:
    cases = splitter.cases[test] * splitter.has_weight[test]
    sizes = np.bincount(splitter.y_true[test], cases, len(splitter.classes))
    offer = () if dataset.spec.split_column else ("test_share 0",)
    if absent := [splitter.classes[index] for index in np.flatnonzero(sizes == 0)]:
        text = f"The test rows hold no case of {quoted(absent)}, so some test results are undefined."
        return [Note("class-not-tested", text, "warning", offer)]
    if not offer or sizes.min() >= FEWEST_TESTED:
        return []
    text = (
        f"The test rows hold only {counted(sizes.min(), 'case')} of"
        f" {quoted(splitter.classes[sizes.argmin()])}, so their figures owe much to the luck of the split."
        " With none held out, all the rows would judge the rule."
    )
    return [Note("few-test-rows", text, options=offer)]


def _unscored_notes(dataset: Dataset, splitter: Splitter, tuning: Integers) -> list[Note]:
    if splitter.times is None or dataset.spec.has_own_scores:
        return []
    first_block = splitter.folds(tuning, FOLDS)[0][0]
    never_scored = splitter.class_sizes(first_block) == splitter.class_sizes(tuning)
    if never_scored.any():
        raise splitter.refusal(
            never_scored, "no tuning rows after the earliest ones, which are only trained on"
        )
    text = (
        f"Folds run forward in time. Nothing comes before the earliest {counted(len(first_block), 'row')}, "
        "which are trained on but not scored."
    )
    return [Note("unscored-rows", text)]
