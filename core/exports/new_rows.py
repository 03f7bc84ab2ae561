"""Decisions for the rows of another file."""

import pandas as pd

from ..checking.check import check_note
from ..data.reading import MISSING_WORDS, category_key
from ..data.score_reading import class_columns
from ..data.table import ReadOptions
from ..study.new_rows import NewRows, new_rows_of_file
from ..study.run import Run
from ..study.study import Study
from .decisions import Decisions, decide


def decisions_for_file(study: Study, data: bytes, name: str, asked: ReadOptions) -> Decisions:
    return decisions_for_rows(study, new_rows_of_file(study, data, name, asked))


def score_columns(run: Run) -> list[list[str]]:
    """For each of a run's own scores, the columns that add up to it."""
    return [[run.label]] if run.spec.scores else list(class_columns(run.spec, run.classes).values())


def word_for_missing(column: pd.Series) -> str:
    """A category such as "N/A" in a column with no blanks, which other programs load as a missing value."""
    words = (category_key(value) for value in ([] if column.hasnans else column.cat.categories))
    return next((word for word in words if word in MISSING_WORDS), "")


def decisions_for_rows(study: Study, new: NewRows) -> Decisions:
    added = decide(study.rule, new.y_score, new.columns).set_axis(new.rows)
    return Decisions(new.given, added, (check_note(study, new), *new.notes))
