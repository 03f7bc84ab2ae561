"""Which of two classes is the positive one, and which class a score column is named after."""

import re
from collections.abc import Mapping, Sequence

from ..dataset.columns import name_words
from ..dataset.dataset import Dataset, DataSpec
from ..reading.spellings import answer, is_missing_word, label_key, label_number, match_label
from ..wording import quoted
from . import words
from .guess import Answer, Guess
from .measures import CLEAR, ranking


def default_positive(dataset: Dataset) -> str | None:
    """The class to flag where none is named. None with three or more classes."""
    return _positive_and_reason(dataset)[0] if len(dataset.classes) == 2 else None


def positive_guess(dataset: Dataset) -> Guess:
    """`default_positive` of two classes, with its evidence."""
    positive, reason = _positive_and_reason(dataset)
    other = next(label for label in dataset.classes if label != positive)
    text = f"{quoted(positive)} is the class to flag, since {reason}."
    return Guess("confirmed", "positive", text, (Answer("Flag the other class", {"positive": other}),))


def _positive_and_reason(dataset: Dataset) -> tuple[str, str]:
    spec, classes = dataset.spec, dataset.classes
    if spec.scores and (scored := _scored_class(dataset, spec.scores[0])):
        if spec.is_low(spec.scores[0]):
            return classes[1 - classes.index(scored)], "low scores mean the positive class"
        return scored, f"{quoted(spec.scores[0])} is its score"
    return likely_positive(spec, dict(zip(classes, dataset.class_sizes(dataset.weights), strict=True)))


def likely_positive(spec: DataSpec, sizes: Mapping[str, float]) -> tuple[str, str]:
    """Of two classes with these sizes, the one that reads as yes, or else the rarer; and the reason."""
    first, second = sizes
    if named := positive_by_name([first, second]):
        return named, "it reads as yes"
    for label, other in ((first, second), (second, first)):
        if spec.blank_is_no and (answer(other) is False or is_missing_word(other)):
            return label, "a blank means no"
        if words.is_all_clear(other) and not words.is_all_clear(label):
            return label, f"{quoted(other)} means that all is well"
    return first if sizes[first] < sizes[second] else second, "it is the rarer"


def _scored_class(dataset: Dataset, column: str) -> str | None:
    """`score_class`, unless it rests on a name and the scores are lower in that class."""
    spec, classes, rows = dataset.spec, dataset.classes, dataset.rows
    label = score_class(spec, classes, column)
    if label is None or spec.score_format(column).label or column not in dataset.scores:
        return label
    counts = None if dataset.case_counts is None else dataset.case_counts[rows]
    z = ranking(dataset.scores[column][rows], dataset.y_true[rows] == classes.index(label), counts).z
    # A bare number is also how pandas names any column, so it needs more support than "P(Oak)" does.
    least = CLEAR if column.isdecimal() else -CLEAR
    return label if z > least else None


def score_class(spec: DataSpec, classes: Sequence[str], column: str) -> str | None:
    """The class whose score this column holds, by its format or its name."""
    return match_label(classes, spec.score_format(column).label or "") or class_named_by(column, classes)


def positive_by_name(classes: Sequence[str]) -> str | None:
    """Of two classes, the one whose name says yes beside the other's."""
    for says_yes in (_is_negated_by, _is_yes_beside):
        for label, other in (classes, classes[::-1]):
            if says_yes(label, other):
                return label
    return None


def _signed_words(text: str) -> list[str]:
    """As `name_words`, with the sign of "RX+", "RX(-)", "-ve" or "-1" as a last word."""
    plain = re.sub(r"^\d+:", "", text.strip()).replace("−", "-").replace("–", "-")  # Weka numbers its classes
    sign = re.search(r"([+-])(?:ve)?\)?$|(?:^|[_ (])(-)(?=\d)", plain, re.IGNORECASE)
    if sign is None:
        return name_words(plain)
    return [*name_words(plain[: sign.start()] + plain[sign.end() :]), sign[1] or sign[2]]


def _is_negated_by(label: str, other: str) -> bool:
    own = _signed_words(label)
    negations = {"".join([*own[:at], word, *own[at:]]) for word in words.NEGATION for at in range(len(own))}
    return label_key(other) == label_key(f"not {label}") or "".join(_signed_words(other)) in negations


def _is_yes_beside(label: str, other: str) -> bool:
    if label_key(label) in ("yes", "true", "positive") or (answer(label) and answer(other) is False):
        return True
    own, others = _signed_words(label), _signed_words(other)
    differing = {pair for pair in zip(own, others, strict=False) if pair[0] != pair[1]}
    return len(own) == len(others) and bool(differing) and differing <= words.OPPOSITES


def class_named_by(column: str, classes: Sequence[str]) -> str | None:
    """The class in a name such as "Oak", "P(Oak)", "oak_score", "forest_prob_oak" or "Forest (Oak)"."""
    return max((label for label in classes if _is_named_after(column, label)), key=len, default=None)


def _is_named_after(column: str, label: str) -> bool:
    name, own = _signed_words(column), _signed_words(label)
    # "score_1" and "score_b" more often tell two models apart than two classes.
    is_short = label_number(label) is not None or len(label) == 1
    if column.endswith(f"={label})") or (not is_short and column.endswith(f"({label})")):
        return True
    score_words = words.PROBABILITY | {"pred", "class"} if is_short else words.SCORE
    for start in range(len(name) - len(own) + 1):
        if own and name[start : start + len(own)] == own:
            before, after = name[:start], name[start + len(own) :]
            if not after and score_words.intersection(before[-1:]):
                return True
            rest = {*before, *after}
            if rest <= words.SCORE | words.SCORE_FILLER and (not is_short or not rest or rest & score_words):
                return True
    return False


def columns_named_for(classes: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """For each class that has one, the column named after it, as "p_cat" is after "cat"."""
    named_class = {column: class_named_by(column, classes) for column in columns}
    found = {}
    for label in classes:
        ending = name_words(label)
        named = [column for column in columns if named_class[column] == label]
        named = named or [name for name in columns if ending and name_words(name)[-len(ending) :] == ending]
        if named:
            found[label] = min(named, key=len)
    return found
