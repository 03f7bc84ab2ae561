"""The user's own scores in SQL, in each of the ways that they can be written."""

import numpy as np

from ...dataset.dataset import ScoreFormat
from ...dataset.score_values import class_columns
from ...reading.spellings import answer
from ...runs.run import Run
from .column_values import SqlColumns


def score_columns(run: Run) -> list[list[str]]:
    """For each of a run's own scores, the columns that add up to it."""
    return [[run.label]] if run.spec.scores else list(class_columns(run.spec, run.classes).values())


def own_score(columns: SqlColumns, summed: list[str], cast: str = "as_printed") -> str:
    """NULL where it is missing."""
    return " + ".join(_read(columns, columns.run.spec.score_format(name), cast) for name in summed)


def survives_single_precision(run: Run) -> bool:
    """Whether a column of single-precision numbers could be what these scores were read from."""
    scores = np.unique(run.splits["tuning"].y_score[:100_000])
    with np.errstate(over="ignore"):
        return bool((scores.astype(np.float32).astype(str).astype(float) == scores).all())


def _read(columns: SqlColumns, found: ScoreFormat, cast: str) -> str:
    if found.kind == "grades":
        return _by_word(columns, found.column, {word: str(k) for k, word in enumerate(found.words, 1)})
    if found.predicted:
        sure = "1" if found.kind == "prediction" else columns.number(found.column, cast="as_printed")
        sure = _rounded(f"{sure} / 100") if found.kind == "percent confidence" else sure
        unsure = "0" if found.kind == "prediction" else _rounded(f"1 - {sure}")
        values = {word: sure if word == found.label else unsure for word in found.words}
        return _by_word(columns, found.predicted, values)
    if found.kind == "text" and (answers := _answers(columns.run, found.column)):
        return _by_word(columns, found.column, answers)
    return columns.number(found.column, cast=cast)


def _rounded(value: str) -> str:
    """To 15 places, so that 1 - 0.93 reaches a threshold of 0.07."""
    return f"FLOOR(({value}) * 1e15 + 0.5) / 1e15"


def _answers(run: Run, column: str) -> dict[str, str]:
    """1 and 0 for its words, where the score is a yes or a no."""
    if not all(np.isin(np.abs(scores.y_score), (0, 1)).all() for scores in run.splits.values()):
        return {}
    levels = run.table.frame[column].cat.categories if run.table else ("y", "n", "t", "f")
    words = [word for word in (*levels, "yes", "no", "true", "false", "1", "0") if answer(word) is not None]
    return {word.lower(): str(int(bool(answer(word)))) for word in words}


def _by_word(columns: SqlColumns, column: str, values: dict[str, str]) -> str:
    blanks = dict.fromkeys(columns.missing_levels(column, values), "NULL")
    return columns.by_level(column, values | blanks, columns.error(column, "has an unknown value"))
