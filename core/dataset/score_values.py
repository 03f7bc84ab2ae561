"""The user's own scores as numbers, never clipped or rescaled. Later tables are read as the first was."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..cache import cached
from ..messages import InputError, Note
from ..reading import MISSING_WORDS
from ..reading.spellings import answer, label_text, match_label
from ..reading.table import ColumnRule, Table
from ..scoring.scores import Scale
from ..wording import as_argument, quoted
from .columns import find_column, numbers, value_codes
from .dataset import Dataset, DataSpec, ScoreFormat
from .labels import find_class, merged_names
from .missing import as_read, with_codes_blank
from .score_text import text_numbers, text_vectors

_SLACK = 0.5  # how far later scores may stray outside 0 to 1, where the first ones lay inside
_UNLIKELY = 1e-6


def score_rules(spec: DataSpec) -> dict[str, ColumnRule]:
    """The columns that a new table needs for its scores, with the rule to read each by."""
    rules = {}
    for found in map(spec.score_format, spec.score_columns):
        is_number = found.kind in ("number", "confidence", "percent confidence")
        rules[found.column] = ColumnRule("number", found.decimal) if is_number else ColumnRule("category")
        if found.predicted:
            rules[found.predicted] = ColumnRule("category")
    return rules


def read_scores(table: Table, spec: DataSpec, classes: Sequence[str], column: str | None = None) -> Floats:
    """A score for every row, in its own units and direction; NaN where it is blank or a code for missing.

    `column` is one of `spec.scores`, by default the first. With a score for each class, the result has a
    column for each of `classes`.
    """
    table = with_codes_blank(table, spec.missing)
    names = dict.fromkeys([column] if column else spec.score_columns)
    cells = {name: column_scores(table, spec, name) for name in names}
    return _class_matrix(cells, spec, classes) if spec.class_scores else next(iter(cells.values()))


def column_scores(table: Table, spec: DataSpec, column: str) -> Floats:
    """One column's scores. Vectors that are the class scores keep all their entries."""
    found = spec.score_format(column)
    if found.kind == "number":
        return _parsed_scores(table, spec, found)
    # Text is slow to parse, and each confirmed guess assembles the dataset again.
    key = (found, spec.missing, bool(spec.class_scores))
    return cached(as_read(table), key, lambda: _parsed_scores(table, spec, found))


def _parsed_scores(table: Table, spec: DataSpec, found: ScoreFormat) -> Floats:
    column = found.column
    if found.kind == "vector":
        width = len(found.words) or 1
        expected = f"a list of {width} numbers" if width > 1 else "a number in brackets"
        matrix = _read_distinct(table, column, lambda texts: text_vectors(texts, width), expected)
        if width > 1 and spec.class_scores:
            return matrix
        return matrix[:, found.words.index(found.label) if found.label else 0]
    if found.kind == "grades":
        expected = f"one of {quoted(found.words)}"
        return _read_distinct(
            table, column, lambda texts: _places(texts, found.words) + 1, expected, "score_order LABEL"
        )
    if found.predicted:
        return _from_prediction(table, found, found.predicted)
    if table.rules[column].kind == "category":
        return _read_distinct(table, column, _numbers_or_answers, "a number")
    return numbers(table, column, "score")


def _from_prediction(table: Table, found: ScoreFormat, predicted: str) -> Floats:
    places = _read_distinct(
        table, predicted, lambda texts: _places(texts, found.words), f"one of {quoted(found.words)}"
    )
    confidence = np.ones(len(places)) if found.kind == "prediction" else numbers(table, found.column, "score")
    if found.kind == "percent confidence":
        confidence = np.round(confidence / 100, 15)
    # Rounded, so that 1 - 0.93 reaches a threshold of 0.07.
    scores = np.where(places == found.words.index(found.label), confidence, np.round(1 - confidence, 15))
    return np.where(np.isnan(places), np.nan, scores)


def _places(texts: pd.Index, words: Sequence[str]) -> Floats:
    matches = (match_label(words, text) for text in texts)
    return np.array([np.nan if word is None else words.index(word) for word in matches], dtype=float)


def _numbers_or_answers(texts: pd.Index) -> Floats:
    values = text_numbers(texts)
    if len(texts) <= 10:
        answers = np.array([answer(text) for text in texts], dtype=float)
        return np.where(np.isnan(values), answers, values)
    return values


def _read_distinct(
    table: Table, column: str, read: Callable[[pd.Index], Floats], expected: str, *options: str
) -> Floats:
    """Read each distinct value once, and refuse one that gives no score unless it stands for none."""
    codes, values = value_codes(table.frame[column])
    texts = values if table.rules[column].kind == "category" else pd.Index(map(label_text, values), dtype=str)
    scores = read(texts)
    is_odd = np.isnan(scores if scores.ndim == 1 else scores[:, 0])
    unread = texts[is_odd].str.lower()
    is_odd[is_odd] = ~(unread.isin(MISSING_WORDS) | unread.str.fullmatch(r"\[(nan|null|[, ])*\]"))
    if is_odd.any():
        row = int(np.append(is_odd, False)[codes].argmax())
        fix = "Add it to the order" if options else "Correct the cell"
        raise InputError(
            f'The score column "{column}" cannot be read: data row {row + 1:,} holds '
            f"{quoted(texts[codes[row]])}, which is not {expected}. {fix}, or mark it as missing.",
            *options,
            f"missing {as_argument(column, 'COLUMN')}={as_argument(texts[codes[row]], 'VALUE')}",
            code="not-numbers",
        )
    return np.concatenate([scores, np.full((1, *scores.shape[1:]), np.nan)])[codes]


def _class_matrix(cells: dict[str, Floats], spec: DataSpec, classes: Sequence[str]) -> Floats:
    """A column for each class, from each score column's `column_scores`. Merged classes add up."""

    def part(label: str, column: str) -> Floats:
        if cells[column].ndim == 1:
            return cells[column]
        words = spec.score_format(column).words
        return cells[column][:, words.index(find_class(words, label))]

    sums = []
    for name, pairs in _class_pairs(spec, classes).items():
        parts = np.array([part(*pair) for pair in pairs])
        if len(pairs) > 1 and not (spec.merge and not ((parts < 0) | (parts > 1)).any()):
            columns = [column for _, column in pairs]
            raise InputError(
                f'The class "{name}" has more than one score column: {quoted(columns)}. '
                "Give it one; only the probabilities of merged classes can be added up."
            )
        sums.append(parts.sum(axis=0))
    return np.column_stack(sums)


def class_columns(spec: DataSpec, classes: Sequence[str]) -> dict[str, list[str]]:
    return {name: [column for _, column in pairs] for name, pairs in _class_pairs(spec, classes).items()}


def _class_pairs(spec: DataSpec, classes: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    edited = [*spec.skip_classes, *(label for pair in spec.merge for label in pair)]
    known = list(classes)
    for label in edited:
        if not match_label(known, label):
            known.append(label)
    new_names = dict(zip(known, merged_names(known, spec), strict=True))
    pairs: dict[str, list[tuple[str, str]]] = {name: [] for name in classes}
    for label, column in spec.class_scores:
        new_name = new_names[match_label(known, label) or find_class(classes, label)]
        if isinstance(new_name, str) and new_name in pairs:
            pairs[new_name].append((label, column))
    if lacking := [name for name, found in pairs.items() if not found]:
        raise InputError(
            f"There is no score column for {quoted(lacking)}. Give each class one, or leave the class out.",
            "class_score LABEL=COLUMN",
            "skip_class LABEL",
            code="class-without-score",
        )
    return pairs


def _in_use(dataset: Dataset, cells: Floats) -> Floats:
    return cells if len(cells) == len(dataset.rows) else cells[dataset.rows]


def scale_of(values: Floats) -> Scale:
    return "probability" if values.min() >= 0 and values.max() <= 1 else "raw"


def own_values(dataset: Dataset, column: str) -> tuple[Floats, Scale]:
    """The scores of `dataset.rows`, in their own units and direction."""
    values = _in_use(dataset, dataset.scores[find_column(dataset.table, column)])
    return values, scale_of(values)


def own_class_values(dataset: Dataset) -> tuple[Floats, Scale]:
    """A row for each of `dataset.rows` and a column for each class."""
    cells = {name: _in_use(dataset, scores) for name, scores in dataset.scores.items()}
    matrix = _class_matrix(cells, dataset.spec, dataset.classes)
    # Probabilities saved to two places miss 1 by up to half a hundredth a class.
    slack = min(0.005 * len(dataset.classes), 0.05) + 1e-9
    is_probability = scale_of(matrix) == "probability" and np.abs(matrix.sum(axis=1) - 1).max() <= slack
    return matrix, "probability" if is_probability else "raw"


def score_notes(dataset: Dataset, column: str) -> list[Note]:
    values = own_values(dataset, column)[0]
    least, most = values.min(), values.max()
    if least == most:
        code = "constant-score"
        text = f'Every score in "{column}" is {least:g}, so a threshold can only flag everyone or nobody.'
    elif dataset.spec.score_format(column).kind != "grades" and ((values == least) | (values == most)).all():
        code = "hard-predictions"
        text = (
            f'"{column}" holds only {least:g} and {most:g}. These look like finished predictions, which '
            "leave one useful threshold. Export the model's probabilities to have a choice."
        )
    elif least >= 0.5 and most <= 1:
        code = "predicted-class-confidence"
        text = (
            f'Every score in "{column}" is 0.5 or more. If it is the confidence in whichever class was '
            "predicted, these results are wrong: add a column of the predicted classes, or export the "
            "probability of the positive class instead."
        )
    else:
        return []
    return [Note(code, text, "warning")]


def check_scale(old: Floats, new: Floats, columns: Iterable[str], called: str = "these rows") -> None:
    """Refuse `new` scores that are plainly in other units than the `old`, such as 0 to 100 for 0 to 1."""
    new = new[np.isfinite(new)]
    if not len(new):
        return
    share_in_unit = np.count_nonzero((old >= 0) & (old <= 1)) / old.size
    if share_in_unit == 1:
        is_other = new.min() < -_SLACK or new.max() > 1 + _SLACK
    else:
        fractions = np.unique(new[(new > 0) & (new < 1)][:1000])
        by_chance = min(1, share_in_unit + 1 / old.size) ** len(fractions)
        is_other = new.min() >= 0 and new.max() <= 1 and by_chance < _UNLIKELY
    if is_other:
        names = quoted(dict.fromkeys(columns))
        raise InputError(
            f"In {called} {names} runs from {new.min():g} to {new.max():g}, but the rule is chosen on scores"
            f" from {old.min():g} to {old.max():g}. Put them on that scale, and blank any code for missing.",
            code="other-scale",
        )
