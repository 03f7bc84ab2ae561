"""Values that stand for no value: -100 among labels, 999999999 in a feature, or -1 among scores."""

import re
from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..dataset.dataset import Dataset, DataSpec
from ..reading.spellings import label_text, match_label
from ..reading.table import Table
from ..wording import counted
from .guess import Answer, Guess

_NINES = re.compile(r"-?9+[6-9](\.9+)?")
_USUAL_CODE = re.compile(rf"-[1-9]|-10+|0|{_NINES.pattern}")
_LABEL_CODE = re.compile(rf"{_USUAL_CODE.pattern}|7+|8+|9|255")
_MOST_CODES = 4
_COMMON = 5  # rows, from which any far value may be a code


def find_label_codes(table: Table, target: str) -> list[str]:
    """Labels that may be codes, beside classes that are numbered 0, 1, 2 or 1, 2, 3."""
    column = table.frame[target]
    if table.rules[target].kind != "number" or not (column.min() < 0 or column.max() >= 7):
        return []
    values = np.sort(column.dropna().unique())
    unsigned = values[values >= 0]
    classes = unsigned[unsigned == unsigned[:1] + np.arange(len(unsigned))]
    if len(classes) < 2 or classes[0] > 1 or len(values) - len(classes) > _MOST_CODES:
        return []
    codes = [label_text(value) for value in np.setdiff1d(values, classes)]
    # Beside 0, 1 and 2, the labels -2 and -1 are the rest of a scale; and 7 is a class beside 1 to 5.
    is_scale = "-2" in codes and classes[-1] >= 2
    is_scale |= any(0 < float(code) < classes[-1] + 4 for code in codes)
    return codes if all(map(_LABEL_CODE.fullmatch, codes)) and not is_scale else []


def label_codes(table: Table, spec: DataSpec) -> Iterator[Guess]:
    """A label such as -100 or 999, which stands for a row that was not labelled."""
    target, keep = spec.target, Answer("It is a class", {"keep": spec.target})
    named = [*spec.skip_classes, *spec.class_order, *dict((*spec.merge, *spec.class_scores))]
    codes = [] if spec.cut_at is not None or target in spec.keep else find_label_codes(table, target)
    for code in (code for code in codes if not match_label(named, code)):
        rows = counted(int((table.frame[target] == float(code)).sum()), "row")
        text = f'"{target}" is {code} in {rows}, apart from its other classes'
        if _USUAL_CODE.fullmatch(code) and abs(float(code)) >= 9:
            text += ", so those rows count as not labelled."
            yield Guess("confirmed", "label-code", text, (keep,), {"missing": ((target, code),)})
        else:
            skip = Answer("Leave those rows out", {"skip_class": code})
            yield Guess("question", "label-code", f"{text}. Does that mean not labelled?", (skip, keep))


def sentinel_values(dataset: Dataset) -> Iterator[Guess]:
    """A code that stands apart from the other values of a score or a numeric feature."""
    spec, frame = dataset.spec, dataset.table.frame
    scores = [name for name in dataset.scores if spec.score_format(name).kind in ("number", "text")]
    features = [name for name, kind in dataset.features.items() if kind == "number"]
    for name in (name for name in (*scores, *features) if name not in spec.keep):
        values = dataset.scores[name] if name in scores else frame[name].to_numpy()
        ends = [label_text(float(end.reduce(values))) for end in (np.fmin, np.fmax)]
        if name in scores or any(_may_be_feature_code(end, values) for end in ends):
            yield from _code_guesses(name, values[np.isfinite(values)].astype(float), name in scores)


def _may_be_feature_code(end: str, values: Floats) -> bool:
    is_large = abs(float(end)) >= 1000
    return bool(_NINES.fullmatch(end) or (is_large and (values == float(end)).sum() >= _COMMON))


def _code_guesses(column: str, values: Floats, is_score: bool) -> Iterator[Guess]:
    codes = suspected_codes(values)
    if not codes:
        return
    rest = values[~np.isin(values, list(map(float, codes)))]
    least, most = rest.min(), rest.max()
    keep = Answer("It is a real value", {"keep": column})
    for code in codes:
        rows = int(np.count_nonzero(values == float(code)))
        spans_away = max(least - float(code), float(code) - most) / (most - least)
        # The value of most rows is a feature's baseline, unless it is so far off that it hides the others.
        if not is_score and rows > len(values) / 2 and spans_away < 100:
            continue
        text = f'"{column}" is {code} in {counted(rows, "row")}, and otherwise {least:g} to {most:g}'
        if _NINES.fullmatch(code) and spans_away > 3:
            text += ", so that counts as missing."
            yield Guess("confirmed", "missing-guessed", text, (keep,), {"missing": ((column, code),)})
        elif is_score or (spans_away > 10 and _may_be_feature_code(code, values)):
            answers = (Answer("Treat it as missing", {"missing": (column, code)}), keep)
            text += ". Is that a code for missing?"
            is_cap = is_score and not _USUAL_CODE.fullmatch(code)  # scores often stop at a limit
            kind = "score-code" if is_score else "feature-code"
            yield Guess("warning" if is_cap else "question", kind, text, answers)


def suspected_codes(values: Floats) -> list[str]:
    """Values that stand apart at either end: a usual code such as -1 or 9999, or a far and common value."""
    low = _codes_at_low_end(values, 1)
    high = _codes_at_low_end(-values[~np.isin(values, low)], -1)
    return [label_text(code) for code in sorted([*low, *high])]


def _codes_at_low_end(values: Floats, sign: int) -> list[float]:
    """`values` are the column's own times `sign`, so that one search covers both ends."""
    codes: list[float] = []
    rest = values
    while len(rest) and len(codes) < _MOST_CODES:
        least = float(rest.min())
        is_usual = _USUAL_CODE.fullmatch(label_text(sign * least))
        if not is_usual and np.count_nonzero(rest == least) < _COMMON:
            break
        codes.append(sign * least)
        rest = rest[rest > least]
        levels = np.unique(rest[:: len(rest) // 10_000 + 1])
        if len(levels) < (2 if is_usual else 3):
            break
        gap, span = rest.min() - least, np.ptp(rest)
        # The only negative value is a code, unless it is a step on a short scale such as -1 to 3.
        is_lone_negative = sign > 0 and least < 0 <= rest.min() and (gap > 1 or len(levels) > 5)
        spans_needed = 0.2 if len(values) - len(rest) > 1 else 1
        is_far = gap > max((spans_needed if is_usual else 3) * span, 3 * np.median(np.diff(levels)), 1)
        if is_far or (is_usual and is_lone_negative and (len(codes) == 1 or gap > 1)):
            return codes
    return []
