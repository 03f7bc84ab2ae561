"""A score that is the confidence in a predicted class, and not the score of one class."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Integers, sample_rows
from ..dataset.columns import name_words
from ..dataset.dataset import Dataset, ScoreFormat, ScoreKind
from ..dataset.score_formats import class_codes, distinct_texts
from ..messages import InputError
from ..reading.spellings import match_label
from ..reading.table import Table
from ..wording import quoted
from . import words
from .guess import Answer, Guess, Verdict
from .measures import CLEAR, ranking
from .positive_class import class_named_by, default_positive, positive_by_name


def class_spellings(table: Table, column: str, classes: Sequence[str]) -> tuple[str, ...]:
    """What a column of predictions calls each class: its name, or as True or LABEL_1 stands for 1.

    It is empty where the column holds anything else.
    """
    if table.rules[column].kind == "date" or table.frame[column].iloc[:1000].nunique() > len(classes) + 1:
        return ()
    texts = distinct_texts(table, column)
    if len(texts) >= 2 and all(match_label(classes, text) for text in texts):
        return tuple(classes)
    if len(texts) != 2 or len(classes) != 2:
        return ()
    yes, positive = positive_by_name(texts), positive_by_name(classes)
    if not (yes and positive):
        return ()
    return tuple(texts if texts.index(yes) == classes.index(positive) else texts[::-1])


def confidences(dataset: Dataset) -> Iterator[Guess]:
    """A score that is the confidence in whichever class another column predicts."""
    spec, table = dataset.spec, dataset.table
    is_binary = len(dataset.classes) == 2
    if spec.predicted and not (is_binary and class_spellings(table, spec.predicted, dataset.classes)):
        text = f'"{spec.predicted}" must hold the predicted one of two classes, but the classes are '
        raise InputError(f"{text}{quoted(dataset.classes)}.", "predicted")
    for score in spec.scores:
        values = dataset.scores[score][dataset.rows]
        if spec.score_format(score).kind != "number" or values.min() <= 0 or values.max() > 100:
            continue
        is_percent = values.max() > 1
        is_open = score not in spec.keep and not class_named_by(score, dataset.classes)
        if spec.predicted:
            yield _confidence_guess(dataset, score, spec.predicted, is_percent)
        elif is_open and (guess := _find_predicted(dataset, score, is_percent)):
            yield guess


def _find_predicted(dataset: Dataset, score: str, is_percent: bool) -> Guess | None:
    """The guess about the first column of predicted classes that this score may be the confidence in."""
    spec, table, classes = dataset.spec, dataset.table, dataset.classes
    rows = sample_rows(dataset.rows)
    values = dataset.scores[score][rows] / (100 if is_percent else 1)
    others = [name for name in dataset.spare_columns if name not in spec.drop]
    shared = set(name_words(score))
    others.sort(key=lambda name: (-len(shared & set(name_words(name))), "pred" not in name.casefold()))
    y_true = dataset.y_true[rows]
    reaches_chance = values.min() >= 1 / len(classes) - 0.01  # as the top class's probability must
    for name in others:
        is_named = words.is_prediction_name(name)
        if not (is_named or reaches_chance) or not (spellings := class_spellings(table, name, classes)):
            continue
        predicted = class_codes(table.frame[name].take(rows), spellings)
        as_it_stands = Answer("Take the score as it stands", {"drop": name})
        if len(classes) > 2:
            # One class's probability could pass a half only where that class is predicted.
            is_any_class = reaches_chance and len(set(predicted[values > 0.5])) > 1
            if is_any_class and (is_named or ranking(values, predicted == y_true).z > CLEAR):
                text = (
                    f'"{score}" seems to be the confidence in whichever class "{name}" names, which is not '
                    "the score of any one class. Export a probability for each class instead."
                )
                return Guess("question", "which-score", text, (as_it_stands,))
        elif (verdict := confidence_verdict(values, predicted, y_true, is_named)) == "confirmed":
            return _confidence_guess(dataset, score, name, is_percent)
        elif verdict == "question":
            text = f'Is "{score}" the confidence in whichever class "{name}" names?'
            return Guess(verdict, "which-score", text, (Answer("It is", {"predicted": name}), as_it_stands))
    return None


def confidence_verdict(values: Floats, predicted: Integers, y_true: Integers, is_named: bool) -> Verdict:
    """A confidence is higher where the prediction is right, whichever class was predicted."""
    sides = [predicted == 0, predicted == 1]
    if not all(side.any() for side in sides):
        return None
    lows, highs = ([end(values[side]) for side in sides] for end in (np.min, np.max))
    # Cut at c, the confidences start at c and at 1 - c. A probability would leave the two sides apart.
    if sum(lows) < 1 - 1e-9 or max(lows) >= min(highs):
        return None
    weakest = min(ranking(values[side], y_true[side] == label).z for label, side in enumerate(sides))
    if weakest > (-1 if is_named else CLEAR):
        return "confirmed"
    return "question" if is_named and weakest > -CLEAR else None


def _confidence_guess(dataset: Dataset, score: str, predicted: str, is_percent: bool) -> Guess:
    positive = default_positive(dataset) or ""
    spellings = class_spellings(dataset.table, predicted, dataset.classes)
    kind: ScoreKind = "percent confidence" if is_percent else "confidence"
    label = spellings[dataset.classes.index(positive)]
    found = ScoreFormat(score, kind, spellings, label, predicted, dataset.table.rules[score].decimal)
    text = (
        f'"{score}" is the confidence in the class that "{predicted}" names, so the two are read as the '
        f"probability of {quoted(label)}."
    )
    answers = () if dataset.spec.predicted else (Answer("Take the score as it stands", {"drop": predicted}),)
    return Guess("confirmed", "score-format", text, answers, {"score_formats": (found,)})
