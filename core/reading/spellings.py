"""How labels and categories are spelt: which are the same, which mean yes or no, and their order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..wording import exact
from .cells import MISSING_WORDS, PADDING, QUOTED

_ANSWERS = dict.fromkeys(["yes", "y", "true", "t", "1", "+1"], True)
_ANSWERS |= dict.fromkeys(["no", "n", "false", "f", "0", "-1"], False)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
WHOLE_NUMBER = r"^([+-]?[0-9]+)(?:\.0+|,0)$"
_STRAIGHT = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}  # curly quotes


def category_key(text: str) -> str:
    """Equal for two spellings that differ only in case, padding, enclosing quotes, or 1 against 1.0."""
    return fold_spelling(re.sub(QUOTED, r"\1\2", text.strip(PADDING)).strip(PADDING))


def fold_spelling(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().translate(_STRAIGHT)
    return re.sub(WHOLE_NUMBER, r"\1", text)


def label_text(value: object) -> str:
    """A cell as a label: 1.0 shows as "1"."""
    if isinstance(value, float | np.floating):
        return exact(float(value) + 0.0)
    return str(value).strip()


def label_key(label: object) -> str:
    """`category_key` of any cell."""
    return category_key(label_text(label))


def label_number(label: object) -> float | None:
    key = label_key(label)
    return float(key) if _NUMBER.fullmatch(key) else None


def answer(label: object) -> bool | None:
    """True for a label that reads as yes, False for one that reads as no."""
    return _ANSWERS.get(label_key(label))


def is_missing_word(label: object) -> bool:
    return label_key(label) in MISSING_WORDS


def match_label(labels: Sequence[str], wanted: object) -> str | None:
    """The one of `labels` that `wanted` is another spelling of, if any."""
    if isinstance(wanted, str) and wanted in labels:
        return wanted
    if isinstance(wanted, bool | np.bool_):
        alike = [label for label in labels if answer(label) == wanted]
    elif (number := label_number(wanted)) is not None:
        alike = [label for label in labels if label_number(label) == number]
    else:
        alike = [label for label in labels if label_key(label) == label_key(wanted)]
    return alike[0] if alike else None


def natural_order(label: str) -> tuple[bool, float, list[str]]:
    """A sort key: numbers by size, then words, with "grade 2" before "grade 10"."""
    number = label_number(label)
    parts = [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", label.casefold())]
    return number is None, number or 0.0, parts


def accented_words(text: str) -> list[str]:
    """The words that go beyond ASCII, commonest first. A wrong encoding garbles these and no others."""
    words = re.findall(r"[A-Za-z\x80-\U0010ffff]+", text)
    return [word for word, _ in Counter(word for word in words if not word.isascii()).most_common()]
