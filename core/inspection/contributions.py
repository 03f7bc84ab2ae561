"""Why a row got its score: what each column adds, and the columns that add most, in words."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..cache import cached
from ..models.fitting import average_row
from ..reading.table import Table
from ..runs.run import Run
from ..wording import exact, quoted
from .word_weights import pushing_words

# A smaller contribution is rounding, and no reason.
LEAST_REASON = 1e-9
WORDS_IN_A_REASON = 3


def average_of(run: Run) -> Floats:
    """The mean encoded training row. A study of an earlier format has it only in its table."""
    model, rows = run.model, run.splits["training"].rows
    return np.array(
        model.average or cached(run, "average", lambda: average_row(model.encoder, run.dataset, rows))
    )


def contributions(run: Run, frame: pd.DataFrame, rows: Integers, index: int) -> tuple[float, pd.DataFrame]:
    """The final model's baseline for one class, and what each of the table's columns adds in each row.

    They add up to the row's log-odds or score before calibration, as `unit_of` says.
    """
    encoder, predictor, average = run.model.encoder, run.model.predictor, average_of(run)
    groups, columns = pd.factorize(np.array(encoder.source_columns, object))
    pieces = [
        predictor.contributions(each, average, index, groups) for each in encoder.in_pieces(frame, rows)
    ]
    return pieces[0][0], pd.DataFrame(np.concatenate([parts for _, parts in pieces]), rows, columns)


def unit_of(run: Run) -> str:
    if run.model.gives_votes:
        return "mean log-odds"
    return "log-odds" if run.model.predictor.sums_log_odds else "score"


def reasons(run: Run, table: Table, rows: Integers, index: int, count: int) -> pd.DataFrame:
    """For each row, the `count` columns that push it furthest towards a class. Fewer may push it at all."""
    _, parts = contributions(run, table.frame, rows, index)
    ranked = np.argsort(-parts.to_numpy(), axis=1, kind="stable")[:, :count]
    ranked[np.take_along_axis(parts.to_numpy(), ranked, axis=1) < LEAST_REASON] = -1
    words = np.full((len(rows), count), None)
    for position in np.unique(ranked[ranked >= 0]):
        members, ranks = np.nonzero(ranked == position)
        words[members, ranks] = in_words(run, table, parts.columns[position], rows[members], index)
    return pd.DataFrame(words, rows, dtype="str")


def in_words(run: Run, table: Table, column: str, rows: Integers, index: int) -> list[str]:
    """Each row's cell as a clause, such as "months late is 3". Text gives its words that favour the class."""
    codes, cells = pd.factorize(table.frame[column].iloc[rows])
    if run.facts.features[column] == "text":
        pushing = pushing_words(run, table.frame, column, rows, index)
        clauses = [
            f"has {quoted(words[:WORDS_IN_A_REASON])}" if words else "lacks the usual words"
            for words in pushing
        ]
        return [
            f"{column} {'is blank' if code < 0 else each}" for code, each in zip(codes, clauses, strict=True)
        ]
    clauses = [f"{column} is {text}" for text in (*map(_cell_text, cells), "blank")]
    return [clauses[code] for code in codes]


def _cell_text(cell: object) -> str:
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    return exact(cell) if isinstance(cell, float) else str(cell)
