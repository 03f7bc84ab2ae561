"""Which rows should be the test rows: those that a column marks, or the latest."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..arrays import SAMPLE_ROWS, Flags, Floats, Integers, sample_rows
from ..dataset import split_marks
from ..dataset.columns import magnitudes, name_words
from ..dataset.dataset import Dataset
from ..dataset.score_values import own_class_values
from ..dataset.split_marks import SIDES, mark_word, marked_sides, marks_in, sides_by_word, unmarked
from ..dataset.splits import group_ids
from ..reading.spellings import answer
from ..wording import as_argument, decimal, quoted
from . import words
from .guess import Answer, Guess, Verdict
from .measures import BEYOND_DOUBT, CLEAR, has_trend, is_sorted, ranking

_LONGEST_CYCLE = 53  # an hour, a day of the month or a week of the year comes round again
_LEAST_AUTOCORRELATION = 0.05
_FEWEST_TO_HALVE = 10  # test cases of each class
_AT_RANDOM = Answer("Split at random", {"split_random": True})


def marks(dataset: Dataset) -> Iterator[Guess]:
    """A column of train and test marks."""
    spec = dataset.spec
    if spec.split_random or spec.split_column or spec.test_share is not None:
        return
    verdicts = {
        name: _marks_verdict(dataset, name) for name in dataset.spare_columns if name not in spec.keep
    }
    confirmed = [name for name, verdict in verdicts.items() if verdict == "confirmed"]
    if spec.test_values:
        confirmed = [split_marks.column_holding(dataset.table, spec.test_values, verdicts)]
    if not confirmed:
        asked = [name for name, verdict in verdicts.items() if verdict and name not in spec.drop]
        yield from (_marks_question(dataset, name) for name in asked if not spec.split_time)
        return
    column = max(confirmed, key=words.is_split_name)
    if spec.split_time and not spec.test_values:
        text = f'"{column}" marks test rows, but the split is by time.'
        yield Guess("warning", "unused-marks", text, (Answer("Split by it", {"split_column": column}),))
        return
    text = f'"{column}" marks the test rows, so the split follows it.'
    answers: tuple[Answer, ...] = (Answer("Hold no rows out", _AT_RANDOM.options),)
    if not spec.has_own_scores:
        answers = (_AT_RANDOM, Answer("It is a feature", {"keep": column}))
    sets = {"split_column": column, "guessed": (column,)}
    yield Guess("confirmed", "split-by-marks", text, () if spec.test_values else answers, sets)


def _marks_verdict(dataset: Dataset, name: str) -> Verdict:
    table, is_under_heading = dataset.table, words.has_any(name, words.SPLIT_HEADING)
    texts = table.frame[name].cat.categories if table.rules[name].kind == "category" else []
    if len(texts) > 8:
        return None
    mark_words = set(map(mark_word, texts))
    has_marks = {"t", "v"} <= mark_words or bool(mark_words & SIDES.keys())
    if not (has_marks or mark_word(name) in SIDES or words.is_split_name(name)):
        return None
    found = list(marks_in(table, name, dataset.rows)[1].values())
    written = [mark for mark in found if not split_marks.is_blank_mark(mark)]
    are_mark_words = split_marks.looks_like_marks(written)
    if sides_by_word(name, written if unmarked(table, name).any() else found) is None:
        is_proposed = words.is_split_name(name) or (is_under_heading and has_marks)
        return "question" if is_proposed and 2 <= len(found) <= 4 and not are_mark_words else None
    if words.are_plain_marks(name, written):
        return "confirmed"
    if not are_mark_words:
        return _flag_verdict(dataset, name)
    if is_under_heading:
        return "confirmed" if _is_unrelated_to_label(dataset, _test_flags(dataset, name)) else "question"
    return None


def _flag_verdict(dataset: Dataset, name: str) -> Verdict:
    """For yes and no under a heading such as "is_test". Test rows are the fewer."""
    heading = mark_word(name)
    is_explicit = heading in words.HELD_OUT or (len(name_words(name)) > 1 and SIDES[heading] != "validation")
    if not (is_explicit or heading in words.BARE_MARK) or _is_one_hot(dataset, name):
        return None
    is_test = _test_flags(dataset, name)
    is_like_a_split = np.nanmean(is_test) <= 0.55 and _is_unrelated_to_label(dataset, is_test)
    if is_explicit:
        return "confirmed" if is_like_a_split else "question"
    return "question" if is_like_a_split else None


def _test_flags(dataset: Dataset, name: str) -> Floats:
    """For each table row, 1 if the column marks it for testing, 0 if not, and NaN where it has no mark."""
    rows = dataset.rows[~unmarked(dataset.table, name)[dataset.rows]]
    is_test = np.full(len(dataset.y_true), np.nan)
    is_test[rows] = marked_sides(dataset.table, name, rows)["test"]
    return is_test


def _is_unrelated_to_label(dataset: Dataset, is_test: Floats) -> bool:
    """Whether the marked rows look drawn at random, or are one block of the file, as test rows are."""
    return is_sorted(is_test[~np.isnan(is_test)]) or not has_trend(dataset, is_test)


def _is_one_hot(dataset: Dataset, name: str) -> bool:
    """Whether a column beside it is never yes where it is, as "is_bus" is not beside "is_train"."""
    frame = dataset.table.frame.iloc[:SAMPLE_ROWS]
    place = frame.columns.get_loc(name)
    beside = frame.columns[max(place - 1, 0) : place + 2].drop(dataset.spec.target, errors="ignore")
    is_yes = {other: frame[other].map(answer).isin([True]) for other in beside if frame[other].nunique() == 2}
    own = is_yes.get(name, np.zeros(len(frame), bool))
    others = (flags for other, flags in is_yes.items() if mark_word(other) not in SIDES)
    return any(not (own & flags).any() and own.mean() * flags.sum() >= 10 for flags in others)


def _marks_question(dataset: Dataset, name: str) -> Guess:
    codes, found = marks_in(dataset.table, name, dataset.rows)
    by_size = [found[code] for code in sorted(found, key=np.bincount(codes).__getitem__) if found[code]]
    if sides_by_word(name, list(found.values())):
        answers = [Answer("Split by it", {"split_column": name})]
    else:
        # Other marks would have to be escaped on a button. The Data page's own controls take them.
        plain = [mark for mark in by_size if as_argument(mark, "")]
        answers = [Answer(f"Test on {mark}", {"split_column": name, "test_value": mark}) for mark in plain]
    answers.append(Answer("It marks nothing", {"drop" if dataset.spec.has_own_scores else "keep": name}))
    text = f'"{name}" holds {quoted(by_size)}. Does it mark your test rows?'
    return Guess("question", "which-marks", text, tuple(answers))


def bursts(dataset: Dataset) -> Iterator[Guess]:
    """A time column along which the classes come in bursts. A random split would let a model learn them."""
    spec, table = dataset.spec, dataset.table
    has_named_group = spec.split_group not in (None, *spec.guessed)
    if spec.has_own_scores or spec.split_random or spec.split_column or spec.split_time or has_named_group:
        return
    rows = sample_rows(dataset.rows)
    for name in (name for name in table.frame if _may_be_time(dataset, name)):
        is_date, times = table.rules[name].kind == "date", magnitudes(table.frame[name].take(rows))
        if not _has_bursts(dataset, rows, times):
            continue
        text = f'The classes of "{spec.target}" come in bursts along "{name}"'
        # A file in the order of a date shows that it is the date of the rows, and not of a birth.
        if is_date and is_sorted(times) and not spec.split_group and not table.frame[name].hasnans:
            text += ", so the latest rows are the test rows."
            sets = {"split_time": name, "guessed": (name,)}
            yield Guess("confirmed", "split-by-time", text, (_AT_RANDOM,), sets)
            return
        if name in dataset.features and name not in spec.keep:
            text += ", which a model can learn under a random split. Will it be used on later rows?"
            by_time = Answer("Test on the latest rows", {"split_time": name})
            yield Guess("question", "which-time", text, (by_time, Answer("Keep the split", {"keep": name})))
            return


def _may_be_time(dataset: Dataset, name: str) -> bool:
    """A date, or a number that the file is in the order of, or that is named like a time."""
    column = dataset.table.frame[name]
    if dataset.features.get(name) != "number":
        return column.dtype.kind == "M" and name != dataset.spec.target
    signs = time_signs(name, column)
    return all(signs) or (any(signs) and column.iloc[:SAMPLE_ROWS].nunique() > _LONGEST_CYCLE)


def time_signs(name: str, column: pd.Series) -> tuple[bool, bool]:
    """Whether the file is in the order of these numbers, and whether they are named like a time."""
    return column.is_monotonic_increasing or column.is_monotonic_decreasing, words.has_any(name, words.TIME)


def _has_bursts(dataset: Dataset, rows: Integers, times: Floats) -> bool:
    """Whether labels are autocorrelated in time order, beyond any steady rise or fall."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(times)))
    rows = rows[shuffled[np.argsort(times[shuffled], kind="stable")]]
    y_true = dataset.y_true[rows]
    if len(rows) < 50 or not np.ptp(y_true):
        return False
    is_common = (y_true == np.bincount(y_true).argmax()).astype(float)
    groups = group_ids(dataset)
    is_pair: Flags = np.ones(len(rows) - 1, bool) if groups is None else np.diff(groups[rows]) != 0

    def is_autocorrelated(residuals: Floats) -> bool:
        products = (residuals[1:] * residuals[:-1])[is_pair] / is_common.var()
        # With a rare class one chance pair is many standard errors, so the products' own spread counts too.
        error = max(1, products.std()) / np.sqrt(len(products))
        return bool(products.mean() > max(_LEAST_AUTOCORRELATION, BEYOND_DOUBT * error))

    if is_pair.sum() < 50 or not is_autocorrelated(is_common - is_common.mean()):
        return False
    from scipy.optimize import isotonic_regression  # slow to import

    trends = (isotonic_regression(is_common, increasing=is_rising).x for is_rising in (True, False))
    return all(is_autocorrelated(is_common - trend) for trend in trends)


def overfitted_scores(dataset: Dataset) -> Iterator[Guess]:
    """Own scores that rank the rows marked for training clearly better than the test rows."""
    spec, rows = dataset.spec, dataset.rows
    if not (spec.has_own_scores and spec.split_column) or spec.tune_on:
        return
    sides = marked_sides(dataset.table, spec.split_column, rows, spec.test_values)
    y_true, counts = dataset.y_true[rows], None if dataset.case_counts is None else dataset.case_counts[rows]
    if sides["validation"].any() or len(np.unique(y_true[sides["train"]])) < 2:
        return
    labels = range(1 if len(dataset.classes) == 2 else len(dataset.classes))
    candidates = [(dataset.scores[name][rows], label) for name in spec.scores for label in labels]
    if spec.class_scores:
        candidates = list(zip(own_class_values(dataset)[0].T, labels, strict=False))
    for values, label in candidates[:10]:
        train, test = (
            ranking(values[side], y_true[side] == label, None if counts is None else counts[side])
            for side in (sides["train"], sides["test"])
        )
        if min(test.positives, test.negatives) < _FEWEST_TO_HALVE or not train.positives:
            continue
        train_auc, test_auc = (max(found.auc, 1 - found.auc) for found in (train, test))
        if train_auc - test_auc > max(0.01, CLEAR * np.sqrt(train.variance + test.variance)):
            text = (
                f"The model has learnt its training rows (AUC {decimal(train_auc)} there, and "
                f"{decimal(test_auc)} on the test rows), so a threshold chosen on them would not hold."
            )
            overrule = Answer("Choose on them anyway", {"tune_on": "train"})
            yield Guess("confirmed", "flattering-rows", text, (overrule,), {"tune_on": "test"})
            return
