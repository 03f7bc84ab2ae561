"""Which column is the label, and whether the table is a file of predictions with its own scores.

In such a file the predicted class follows from the scores. That shows which column is not the label, and
which class each score is for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import SAMPLE_ROWS, sample_rows
from ..cache import cached
from ..dataset.columns import name_words, value_codes
from ..dataset.dataset import Dataset, DataSpec
from ..dataset.labels import label_counts
from ..dataset.score_formats import class_codes, holds_shares, may_be_scores
from ..dataset.score_values import own_class_values
from ..dataset.split_marks import looks_like_marks
from ..reading.size_limits import MAX_CLASSES
from ..reading.spellings import answer
from ..reading.table import Table
from ..wording import quoted
from . import words
from .confidences import class_spellings, confidence_verdict
from .guess import Answer, Guess, Verdict
from .measures import CLEAR, ranking
from .missing_codes import find_label_codes
from .non_features import FEW_VALUES, Naming, identifier_naming, reason_to_leave_out
from .positive_class import class_named_by, columns_named_for, likely_positive

_FEWEST_FOR_PERFECT = 10  # rows of each class, below which a perfect AUC is no surprise


def _sample(table: Table) -> Table:
    def draw() -> Table:
        rows = sample_rows(np.arange(len(table.frame)))
        return replace(table, frame=table.frame.take(rows).reset_index(drop=True))

    return table if len(table.frame) < SAMPLE_ROWS else cached(table, "sample", draw)


def label_guess(table: Table) -> Guess:
    """The likeliest label. It is confirmed only as what a column of predicted classes predicts."""
    frame, sample = table.frame, _sample(table)
    names = [name for name in frame if frame[name].count() and not _is_bookkeeping(name)] or list(frame)
    ranked = sorted(names, key=lambda name: -_label_merit(table, name, is_last=name == names[-1]))
    pairs = [(target, found) for target in ranked[:5] if (found := _predictions_of(sample, target))]
    if pairs:
        # Beside the label there may be another yes-or-no column, which the predictions know nothing of.
        target, predicted = max(pairs, key=lambda pair: _agrees_with_label(sample, *pair))
        text = f'"{target}" is the label, since "{predicted}" is the predicted class.'
        return Guess("confirmed", "label", text, (), {"target": target})
    answers = (Answer("That is the label", {"target": ranked[0]}),)
    return Guess("question", "label", "Name the column that holds the label.", answers, {"target": ranked[0]})


def _predictions_of(table: Table, target: str) -> str | None:
    """The column that predicts this label. One that follows from the scores is itself the prediction."""
    found = _predicted_classes(table, target) or _confidence(table, target)
    return found[0] if found and not _follows_from_scores(table, target, [*_classes(table, target)]) else None


def _agrees_with_label(table: Table, target: str, predicted: str) -> bool:
    classes = list(_classes(table, target))
    answers = class_codes(table.frame[predicted], class_spellings(table, predicted, classes))
    return ranking(1.0 * (answers == 0), class_codes(table.frame[target], classes) == 0).z > CLEAR


def _label_merit(table: Table, name: str, is_last: bool) -> float:
    """Points for a column's name, place and values."""
    if _sample(table).frame[name].nunique() > 50 or table.rules[name].kind == "date":
        return -10 + _name_merit(name) + is_last
    codes, values = value_codes(table.frame[name])
    blank_share = (codes < 0).mean()
    distinct = 2 if len(values) == 1 and blank_share else len(values)  # one label, or a blank
    if distinct < 2 or distinct > max(2, len(codes) / 2) or looks_like_marks(values):
        return -10 + _name_merit(name)
    points = (
        (1.5, distinct == 2),
        (0.25, table.rules[name].kind == "category"),
        (0.5, len(values) <= 2 and all(answer(value) is not None for value in values)),
        (2.25, is_last),
        (-1, distinct > 20),
        (-2, len(values) > 1 and blank_share > 0.05),
    )
    return _name_merit(name) + sum(worth for worth, applies in points if applies)


def _name_merit(name: str) -> float:
    if words.has_any(name, words.SCORE) or words.has_only(name, words.VERDICT, words.SCORE_FILLER):
        return -5
    if words.has_only(name, words.LABEL | words.TRUTH | words.TRUTH_QUALIFIER):
        return 7 if words.has_any(name, words.TRUTH) else 4.5  # beside "true label", "label" is predicted
    outcomes = words.LABEL | words.OUTCOME
    if len(name_words(name)) > 1:
        outcomes -= words.OUTCOME_ONLY_ALONE
    return 2.5 if words.has_any(name, outcomes) else 0


def _is_bookkeeping(name: str) -> bool:
    """Whether the name is that of a fold, a split or a weight."""
    is_flag = len(name_words(name)) > 1 and looks_like_marks([name])
    is_fold = words.has_only(name, words.FOLD, words.FOLD_FILLER)
    return is_flag or is_fold or words.is_split_name(name) or words.is_weight_name(name)


def likely_scores(table: Table, target: str) -> list[str]:
    """Columns that are named like a score, or hold shares or vectors, the likeliest first."""
    return [name for name in cached(table, "likely scores", lambda: _likely_scores(table)) if name != target]


def numeric_scores(table: Table, target: str) -> list[str]:
    return [name for name in likely_scores(table, target) if table.rules[name].kind == "number"]


def _likely_scores(table: Table) -> list[str]:
    frame = _sample(table).frame
    names = [name for name in frame if not _is_bookkeeping(name) and identifier_naming(name) < Naming.PLAIN]
    names = [name for name in names if may_be_scores(frame[name])]
    merits = {name: 2 * words.is_score_name(name) + holds_shares(frame[name]) for name in names}
    return sorted(filter(merits.get, merits), key=lambda name: -merits[name])


def _classes(table: Table, target: str) -> dict[str, int]:
    """The rows of each label, or nothing where the table could not be a file of predictions."""
    if len(table.frame.columns) > 2 * MAX_CLASSES or _sample(table).frame[target].nunique() > MAX_CLASSES:
        return {}
    sizes = cached(table, ("classes", target), lambda: label_counts(table, target))
    # A code such as -1 is no class, unless there are scores enough for it to have its own.
    codes = find_label_codes(table, target) if len(likely_scores(table, target)) < len(sizes) else []
    return {label: size for label, size in sizes.items() if label not in codes}


def _predicted_classes(table: Table, target: str) -> tuple[str, dict[str, str]] | None:
    """The column of predicted classes, and the score column of each class that has one."""
    classes = list(_classes(table, target))
    if len(classes) < 2 or not likely_scores(table, target):
        return None
    for name in table.frame.columns.drop(target):
        if not _is_bookkeeping(name) and (columns := _follows_from_scores(table, name, classes)):
            scores = list(columns.values())
            is_probability = all(holds_shares(table.frame[score]) for score in scores)
            # An ordinary table can have a flag that was cut from a score, such as a loan's approval.
            is_named = is_probability and words.is_prediction_name(name)
            if is_named or _sum_to_one(table, scores) or only_scores(table, [target, name, *scores]):
                return name, columns
    return None


def _confidence(table: Table, target: str) -> tuple[str, str] | None:
    """A column of predicted classes, and a score that is the confidence in whichever of two it names.

    Such a score is high where the two columns agree, so only their names can tell which is the label.
    """
    frame, classes = table.frame, list(_classes(table, target))
    scores = [name for name in numeric_scores(table, target) if holds_shares(frame[name])]
    if len(classes) != 2 or not scores:
        return None
    for name in filter(words.is_prediction_name, frame.columns.drop(target)):
        spellings = class_spellings(table, name, classes)
        if spellings and ("pred" in name.casefold() or not words.is_prediction_name(target)):
            predicted, y_true = class_codes(frame[name], spellings), class_codes(frame[target], classes)
            for score in scores:
                is_named = words.is_score_name(score) and _agrees_with_label(table, target, name)
                if confidence_verdict(frame[score].to_numpy(), predicted, y_true, is_named) == "confirmed":
                    return name, score
    return None


def _follows_from_scores(table: Table, column: str, classes: Sequence[str]) -> dict[str, str]:
    """Each class's score column, if this column is a cut on a score or the highest of several."""
    spellings = class_spellings(table, column, classes)
    if not spellings:
        return {}
    frame, codes = table.frame, class_codes(table.frame[column], spellings)
    scores = [name for name in numeric_scores(table, column) if frame[name].nunique() > len(classes) + 1]
    found: dict[str, str] = {}
    for name in scores if len(classes) == 2 else ():
        for code, label in enumerate(classes):
            if frame[name][codes == code].min() >= frame[name][codes == 1 - code].max():
                found.setdefault(label, name)
    if found:
        return found
    named = list(columns_named_for(classes, scores).values())
    scores = named if len(named) == len(classes) else scores[: len(classes)]
    if len(set(scores)) != len(classes):
        return {}
    matrix = frame[scores].to_numpy()
    is_top = matrix == matrix.max(axis=1, keepdims=True)
    always_top = [np.flatnonzero(is_top[codes == code].all(axis=0)) for code in range(len(classes))]
    found = {label: scores[top[0]] for label, top in zip(classes, always_top, strict=True) if len(top) == 1}
    return found if len(set(found.values())) == len(classes) else {}


def _sum_to_one(table: Table, columns: Sequence[str]) -> bool:
    sums = table.frame[list(columns)].dropna().sum(axis=1)
    return len(set(columns)) > 1 and bool(np.allclose(sums, 1, atol=0.05))


def only_scores(table: Table, taken: Sequence[str]) -> Verdict:
    """Whether the other columns are only what a file of predictions carries along, and so no features."""
    verdict: Verdict = "confirmed"
    for name in table.frame.columns.drop(list(taken)):
        column = table.frame[name]
        if table.rules[name].kind == "date" or reason_to_leave_out(name, column):
            continue
        is_result = words.has_only(name, words.VERDICT | words.PREDICTION, words.SCORE_FILLER)
        is_named = is_result or words.is_score_name(name) or _is_bookkeeping(name)
        if not (is_named or words.is_count_name(name) or identifier_naming(name) >= Naming.NOUN):
            return None
        # A fold or a predicted class has few values. A weight, a count or an owner could be a feature.
        if not is_named or column.nunique() > FEW_VALUES:
            verdict = "question"
    return verdict


def scores_by_class(table: Table, target: str) -> dict[str, str]:
    """The score column of each class that has one: by the predicted class, or else by its name."""
    if predicted := _predicted_classes(_sample(table), target):
        return predicted[1]
    classes = list(_classes(table, target))
    named = columns_named_for(classes, numeric_scores(table, target))
    if len(set(named.values())) == len(classes):
        return named
    return {label: name for label, name in named.items() if class_named_by(name, classes) == label}


def scores_guess(table: Table, target: str) -> Guess | None:
    """Own scores for this label: probabilities of each class, or scores and nothing else to learn from."""
    return cached(table, ("scores guess", target), lambda: _scores_guess(table, target))


def _scores_guess(table: Table, target: str) -> Guess | None:
    sample = _sample(table)
    likely = likely_scores(sample, target) if len(table.frame.columns) <= 2 * MAX_CLASSES else []
    sizes = _classes(table, target) if likely else {}
    if len(sizes) < 2:
        return None
    by_class, predicted = scores_by_class(table, target), _predicted_classes(sample, target)
    is_distribution = len(by_class) == len(sizes) and _sum_to_one(sample, list(by_class.values()))
    sets = _score_fields(sample, target, sizes, by_class, is_by_class=bool(predicted or is_distribution))
    confidence = None if predicted or is_distribution else _confidence(sample, target)
    sets = {"scores": (confidence[1],)} if confidence else sets
    if not sets:
        return None
    columns = DataSpec(target, **sets).score_columns
    verdict: Verdict = "confirmed"
    if predicted:
        evidence = f'"{predicted[0]}" follows from them'
    elif confidence:
        evidence = f'"{confidence[0]}" is a predicted class with its confidence'
    elif is_distribution:
        evidence = "the classes' columns sum to 1"
    else:
        evidence, verdict = "there is nothing else to learn from", only_scores(table, [target, *likely])
        if not (verdict and all(words.is_score_name(name) or name in by_class.values() for name in likely)):
            return None
        if not all(holds_shares(sample.frame[name]) for name in columns):
            verdict = "question"
    train = Answer("Train a model instead", {"model": "logistic"})
    if verdict == "confirmed":
        text = f"The file holds your own scores, since {evidence}. Nothing is trained."
        return Guess(verdict, "own-scores", text, (train,), sets)
    named = {"class_score": sets["class_scores"][0]} if "class_scores" in sets else {"score": columns[0]}
    text = f"Is {quoted(columns[0])} your own score, or a feature to train a model on?"
    return Guess("question", "own-scores", text, (Answer("It is my score", named), train), sets)


def _score_fields(
    table: Table, target: str, sizes: dict[str, int], by_class: dict[str, str], *, is_by_class: bool
) -> dict[str, Any]:
    """The DataSpec's fields for the own scores, or nothing where no column will do."""
    scores = _plain_scores(table, target)
    if len(sizes) > 2:
        if len(by_class) == len(sizes):
            return {"class_scores": tuple(by_class.items())}
        vectors = [name for name in scores if table.rules[name].kind != "number"]
        scores = [name for name in vectors if holds_shares(table.frame[name])][:1]
    elif is_by_class:
        positive = likely_positive(DataSpec(target), sizes)[0]
        score = by_class.get(positive) or next(iter(by_class.values()))
        rivals = [name for name in scores if len(by_class) == 1 and name != score]
        is_for_other = positive not in by_class and not class_named_by(score, list(sizes))
        return {"scores": (score, *rivals), "directions": ((score, "low"),) if is_for_other else ()}
    return {"scores": tuple(scores)} if scores else {}


def _plain_scores(table: Table, target: str) -> list[str]:
    """Of several, only probabilities are taken: "math score" and "reading score" are features."""
    likely = likely_scores(table, target)
    if len(likely) > 1:
        likely = [name for name in likely if words.is_score_name(name) and holds_shares(table.frame[name])]
    return [name for name in likely if target.casefold() in name.casefold() and len(target) > 2] or likely


def perfect_scores(dataset: Dataset) -> Iterator[Guess]:
    """Own scores that make no mistake. The label is then often the model's own predicted class."""
    spec, classes = dataset.spec, dataset.classes
    if not spec.has_own_scores or spec.target in spec.keep:
        return
    y_true = dataset.y_true[dataset.rows]
    if spec.class_scores:
        matrix = own_class_values(dataset)[0]
        values, is_perfect = matrix[:, 0], (matrix.argmax(axis=1) == y_true).all()
    else:
        values = dataset.scores[spec.scores[0]][dataset.rows]
        first, others = values[y_true == 0], values[y_true != 0]
        is_perfect = len(classes) == 2 and (first.max() < others.min() or others.max() < first.min())
    if not is_perfect or np.bincount(y_true).min() < _FEWEST_FOR_PERFECT:
        return
    text = f'The scores separate the classes of "{spec.target}" perfectly, as they would a predicted class.'
    for name in dataset.table.frame.columns.drop([spec.target, *spec.score_columns], errors="ignore"):
        if spellings := class_spellings(dataset.table, name, classes):
            codes = class_codes(dataset.table.frame[name], spellings)[dataset.rows]
            if (codes != y_true).any() and abs(ranking(values, codes == 0).z) > CLEAR:
                answers = Answer("It is", {"target": name}), Answer("It is not", {"keep": spec.target})
                text += f" Is {quoted(name)} the true label?"
                yield Guess("question", "perfect-scores", text, answers)
                return
    text += " Check that it is the true outcome, and that the model never saw these rows."
    yield Guess("warning", "perfect-scores", text)
