"""Whose each row is. The rows of one customer, patient or machine must stay on one side of a split."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..cache import cached
from ..dataset.columns import identifier_part, owner_codes
from ..dataset.dataset import Dataset, part_name
from ..wording import counted, quoted
from . import non_features, words
from .guess import Answer, Guess, Verdict
from .measures import are_alike, has_trend
from .non_features import FEW_VALUES, Naming, identifier_naming, subject_noun

_FEWEST_SUBJECTS = 5
_LARGEST_SHARE = 0.05  # of the rows, for one subject; an ordinary category usually has a commoner value
_ROWS_FOR_PARTS = 5000
_MOST_PARTS = 10
_CODE = r"(?:\S+ ){0,3}\S*\d\S*(?: \S+)?$"  # a few words at most, with a digit


def subjects(dataset: Dataset) -> Iterator[Guess]:
    """The first confirmed identifier is the group: a person's, and then the one with the fewest values."""
    spec, frame = dataset.spec, dataset.table.frame
    verdicts = {name: _verdict(dataset, name) for name in dataset.spare_columns}
    confirmed = [name for name, verdict in verdicts.items() if verdict == "confirmed"]
    groups = [name for name in confirmed if subject_noun(name) not in words.RECURRING]
    groups.sort(key=lambda name: (subject_noun(name) not in words.PERSON, frame[name].nunique()))
    needs_group = spec.split_group is None and not spec.split_random
    if needs_group and groups:
        yield _group_guess(dataset, groups[0], None)
        confirmed.remove(groups[0])
    elif not spec.split_random and spec.group_parts is None:
        yield from _subject_in_identifier(dataset)
    if spec.has_own_scores:
        return
    for name in confirmed:
        if name not in dict(spec.non_features):
            yield non_features.left_out(name, non_features.IDENTIFIER)
    for name in dataset.features:
        if verdicts.get(name) == "question" and name not in spec.keep:
            text = f'"{name}" may be an identifier, and its values repeat. Do they name whose each row is?'
            answers = [Answer("It is a feature", {"keep": name}), Answer("Leave it out", {"drop": name})]
            if needs_group and not groups and not spec.split_time:
                answers.insert(0, Answer("Keep each one's rows together", {"split_group": name}))
            yield Guess("question", "which-group", text, tuple(answers))


def _verdict(dataset: Dataset, name: str) -> Verdict:
    """Whether a column is a repeating identifier. Values can confirm a name, but alone they only ask."""
    naming, column = identifier_naming(name), dataset.table.frame[name]
    if naming <= Naming.SERIAL:
        return "question" if _has_small_groups_with_alike_labels(dataset, name) else None
    if not _repeats_whole_values(column):
        return None
    rows, codes, values = _sorted_codes(column, dataset.rows)
    sizes = np.bincount(codes, minlength=1)
    is_plain, has_many = naming == Naming.PLAIN, len(values) > FEW_VALUES
    if sizes.max() < 2 or not (has_many or (is_plain and len(values) >= _FEWEST_SUBJECTS)):
        return None
    if sizes.mean() < 1.05 and non_features.may_be_measurements(dataset, name):
        return None  # `non_features` asks about these
    is_text = column.dtype == "category"
    if is_text and subject_noun(name) in words.RECURRING:
        return None  # as a category, a shop or a product is a fair feature
    is_code = is_text and values[:200].str.contains(r"[\d@]").mean() >= 0.9
    is_in_blocks = np.count_nonzero(np.diff(codes)) < 1.1 * len(values)
    if is_plain and (is_code or is_in_blocks or (has_many and _repeat_like_ids(values, sizes))):
        return "confirmed"
    if is_text and not has_many:
        return None
    is_measurement = not is_text and has_trend(dataset, column.to_numpy())
    if naming == Naming.NOUN and is_in_blocks and not is_measurement:
        return "confirmed"
    if subject_noun(name) in words.RECURRING:
        return None
    if are_alike(dataset, name, rows, codes):
        # The rows of an ordinary category are alike too, and so may be those of one day.
        is_sure = has_many and naming >= Naming.NOUN and (is_code or not is_text)
        return "confirmed" if is_sure else "question"
    has_one_label_each = len(pd.unique(codes * len(dataset.classes) + dataset.y_true[rows])) == len(values)
    return "question" if is_plain and has_many and (has_one_label_each or not is_measurement) else None


def _has_small_groups_with_alike_labels(dataset: Dataset, name: str) -> bool:
    """Whether a model could learn a test row's label from the training rows that share its text."""
    column = dataset.table.frame[name]
    is_category = column.dtype == "category" and name in dataset.features and name not in dataset.spec.texts
    if not is_category or len(column.cat.categories) <= FEW_VALUES or subject_noun(name) in words.RECURRING:
        return False
    rows, codes, _ = _sorted_codes(column, dataset.rows)
    are_small = np.bincount(codes, minlength=1).max() < _LARGEST_SHARE * len(rows)
    return are_small and are_alike(dataset, name, rows, codes, by_label_alone=True)


def _repeats_whole_values(column: pd.Series) -> bool:
    if column.dtype == "category":
        return len(column.cat.categories) < column.count()
    if column.dtype.kind == "M":
        return False
    ordered = np.sort(column.to_numpy())  # much quicker than hashing, for an identifier that never repeats
    return bool((ordered[1:] == ordered[:-1]).any() and not (ordered > np.floor(ordered)).any())


def _sorted_codes(column: pd.Series, rows: Integers) -> tuple[Integers, Integers, pd.Index]:
    """Those of `rows` that have an owner, a code for each in the order of the values, and the values."""
    rows = rows[owner_codes(column)[rows] >= 0]
    codes, values = pd.factorize(column.take(rows), sort=True)
    return rows, codes, values.astype(str) if column.dtype == "category" else values


def _repeat_like_ids(values: pd.Index, sizes: Integers) -> bool:
    """Whether the values repeat as no measurement does: hardly ever, all equally, or though far apart."""
    if sizes.mean() < 1.05 or (sizes.mean() >= 2 and sizes.var() < sizes.mean() / 3):
        return True
    if values.dtype.kind != "f" or not np.isfinite(values).all():
        return False
    gaps = np.diff(values).astype(np.int64)
    return bool(sizes.mean() >= 1.5 and np.median(gaps) >= 5 * np.gcd.reduce(gaps))


def _subject_in_identifier(dataset: Dataset) -> Iterator[Guess]:
    """Identifiers such as 301_1 and 301_2, whose rows are alike where they start alike, or else end alike."""
    spec, frame = dataset.spec, dataset.table.frame
    rows = dataset.rows[:_ROWS_FOR_PARTS]  # a sample of spaced rows could hold only one of each subject
    names = [spec.split_group] if spec.split_group else frame.columns.drop([spec.target, *spec.score_columns])
    for name in names:
        if frame[name].dtype != "category" and identifier_naming(name) != Naming.PLAIN:
            continue
        sample = frame[name].take(rows).dropna().astype("str")
        if sample.nunique() < 0.95 * len(rows) or not sample[:200].str.match(_CODE).all():
            continue
        for end in (1, -1):
            for parts in range(end, end * _MOST_PARTS, end):
                key = ("parts", name, parts, hash(rows.tobytes()))  # each of several labels asks again
                codes, owners = cached(dataset.table, key, partial(_part_codes, sample, parts))
                if len(owners) > 0.95 * len(rows):
                    break
                if len(owners) >= 10 and are_alike(dataset, name, sample.index.to_numpy(), codes):
                    yield _group_guess(dataset, name, parts)
                    return


def _part_codes(identifiers: pd.Series, parts: int) -> tuple[Integers, pd.Index]:
    return pd.factorize(identifier_part(identifiers, parts), sort=True)


def _group_guess(dataset: Dataset, name: str, parts: int | None) -> Guess:
    spec, column = dataset.spec, identifier_part(dataset.table.frame[name], parts)
    codes = owner_codes(column)[dataset.rows]
    owned = codes[codes >= 0]
    repeats = f"{counted(int(np.count_nonzero(np.bincount(owned))), 'value')} in {counted(len(owned), 'row')}"
    subject = part_name(f'"{name}"', parts)
    subject = f"The {subject}, such as {quoted(column.dropna().iloc[0])}," if parts else subject
    if spec.has_own_scores or spec.split_time:
        effect = "the intervals treat each one's rows as one group"
    else:
        effect = f"each one's rows stay on one side of every {'fold' if spec.split_column else 'split'}"
    sets = {"group_parts": parts, **({} if spec.split_group else {"split_group": name, "guessed": (name,)})}
    # A split that is in force is named again, or `split_random` would turn it off too.
    in_force = {"split_column": spec.split_column, "split_time": spec.split_time}
    named = {option: column for option, column in in_force.items() if column}
    overrule = Answer("Do not group", {"split_random": True, **named})
    text = f"{subject} repeats ({repeats}), so {effect}."
    return Guess("confirmed", "split-by-group", text, (overrule,), sets)
