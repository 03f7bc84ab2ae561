"""Which of two classes is the positive one, and which class a score column is named after."""

import re
from collections.abc import Sequence

from ..dataset.columns import name_words
from ..reading.spellings import answer, label_key, label_number

_OPPOSITES = {
    *(("positive", "negative"), ("pos", "neg"), ("+", "-"), ("plus", "minus"), ("yes", "no")),
    *(("present", "absent"), ("presence", "absence"), ("case", "control"), ("cases", "controls")),
    *(("abnormal", "normal"), ("malignant", "benign"), ("detected", "undetected")),
    *(("pos", "negative"), ("positive", "neg"), ("p", "n"), ("seropositive", "seronegative"), ("1", "0")),
    *(("has", "no"), ("is", "not"), ("with", "without")),
    *(("ja", "nein"), ("oui", "non"), ("sí", "no"), ("si", "no")),
}
_NEGATIONS = ("not", "non", "no", "without", "didnot")
_PROBABILITY_WORDS = {"p", "pr", "prob", "probs", "proba", "probability", "probabilities", "confidence"}
_SCORE_WORDS = _PROBABILITY_WORDS | {"score", "scores", "scored", "pred", "predicted", "logit", "conf"}
_SCORE_WORDS |= {"prediction"}
_JOINING_WORDS = {"of", "for", "is", "class", "label", "y"}


def _words(text: str) -> list[str]:
    """As `name_words`, with the sign of "RX+", "RX(-)", "-ve" or "-1" as a last word."""
    plain = text.strip().replace("−", "-").replace("–", "-")
    sign = re.search(r"([+-])(?:ve)?\)?$|(?:^|[_ (])(-)(?=\d)", plain, re.IGNORECASE)
    if sign is None:
        return name_words(plain)
    return [*name_words(plain[: sign.start()] + plain[sign.end() :]), sign[1] or sign[2]]


def positive_by_name(classes: Sequence[str]) -> str | None:
    """Of two classes, the one whose name says yes beside the other's."""
    pairs = (classes, classes[::-1])
    for says_yes in (_is_negated_by, _is_yes_beside):
        for label, other in pairs:
            if says_yes(label, other):
                return label
    return None


def _is_negated_by(label: str, other: str) -> bool:
    if label_key(other) == label_key(f"not {label}"):
        return True
    own, others = (_words(re.sub(r"^\d+:", "", name)) for name in (label, other))  # Weka numbers them
    return bool(own) and any(
        "".join(others) == "".join([*own[:place], negation, *own[place:]])
        for negation in _NEGATIONS
        for place in range(len(own))
    )


def _is_yes_beside(label: str, other: str) -> bool:
    if label_key(label) in ("yes", "true", "positive") or (answer(label) and answer(other) is False):
        return True
    own, others = (_words(re.sub(r"^\d+:", "", name)) for name in (label, other))
    differing = {pair for pair in zip(own, others, strict=False) if pair[0] != pair[1]}
    return len(own) == len(others) and bool(differing) and differing <= _OPPOSITES


def class_named_by(column: str, classes: Sequence[str]) -> str | None:
    """The class in a name such as "Oak", "P(Oak)", "oak_score", "forest_prob_oak" or "Forest (Oak)"."""
    named = [label for label in classes if _is_named_after(column, label)]
    return max(named, key=len, default=None)


def _is_named_after(column: str, label: str) -> bool:
    words, own = _words(column), _words(label)
    # "score_1" and "score_b" more often tell two models apart than two classes.
    is_short = label_number(label) is not None or len(label) == 1
    if not is_short and column.endswith(f"({label})"):
        return True
    telling = _PROBABILITY_WORDS | {"pred", "class"} if is_short else _SCORE_WORDS
    for start in range(len(words) - len(own) + 1):
        if own and words[start : start + len(own)] == own:
            before, after = words[:start], words[start + len(own) :]
            if not after and telling.intersection(before[-1:]):
                return True
            rest = {*before, *after}
            if rest <= _SCORE_WORDS | _JOINING_WORDS and (not is_short or not rest or rest & telling):
                return True
    return False
