"""Decisions for rows that have no label, read by the rules of the table that was trained on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.columns import as_categories, quoted
from ..data.missing import with_codes_blank
from ..data.reading import MISSING_WORDS, category_key, frame_like, read_like
from ..data.score_reading import class_columns, read_scores, score_rules
from ..data.second_table import reading_like
from ..data.table import ColumnRule, ReadOptions, Table
from ..messages import Note
from ..study.run import Run
from ..study.study import Study
from ..wording import counted
from .decisions import Decisions, decide


def decisions_for_file(study: Study, data: bytes, name: str, asked: ReadOptions) -> Decisions:
    """Of `asked`, only the encoding and the date order apply: the layout is the new file's own."""
    trained = study.run.table.reading if study.run.table else ReadOptions()
    return _decisions(study, read_like(data, name, needed_columns(study), reading_like(trained, asked)))


def decisions_for_frame(study: Study, frame: Any) -> Decisions:
    return _decisions(study, frame_like(frame, needed_columns(study)))


def needed_columns(study: Study) -> dict[str, ColumnRule]:
    run, known = study.run, study.run.facts.columns
    judged = replace(run.spec, scores=(run.label,)) if run.spec.scores else run.spec
    return {name: known[name] for name in (*run.facts.features, *study.rule.required_columns)} | score_rules(
        judged
    )


def score_columns(run: Run) -> list[list[str]]:
    """For each of a run's own scores, the columns that add up to it."""
    return [[run.label]] if run.spec.scores else list(class_columns(run.spec, run.classes).values())


def word_for_missing(column: pd.Series) -> str:
    """A category such as "N/A" in a column with no blanks, which other programs load as a missing value."""
    words = (category_key(value) for value in ([] if column.hasnans else column.cat.categories))
    return next((word for word in words if word in MISSING_WORDS), "")


def _decisions(study: Study, given: Table) -> Decisions:
    run, size, table = study.run, len(given.frame), with_codes_blank(given, study.run.spec.missing)
    values = run.model.score(table.frame, np.arange(size)) if run.model_spec else _own_values(run, table)
    labelled = run.splits["tuning"].categories
    columns = {name: table.frame[name] for name in study.rule.required_columns}
    amounts = {name: cells.to_numpy() for name, cells in columns.items() if name not in labelled}
    segments = {name: as_categories(cells) for name, cells in columns.items() if name in labelled}
    rows = np.flatnonzero(np.isfinite(np.column_stack([values, *amounts.values()])).all(axis=1))
    added = decide(
        study.rule, values[rows], {name: cells[rows] for name, cells in (amounts | segments).items()}
    )
    notes = [*table.notes, *((*_unseen_notes(run, table), *_blank_notes(run, table)) if run.table else ())]
    for name, cells in segments.items():
        known = set(map(category_key, labelled[name].categories))
        if unseen := [label for label in cells.categories if category_key(label) not in known]:
            text = f'These segments of "{name}" are new, and take the shared threshold: {quoted(unseen)}.'
            notes.append(Note("unseen-segments", text, "warning"))
    if len(rows) < size:
        text = f"No decision for {counted(size - len(rows), 'row')} whose score or cost is blank."
        notes.append(Note("undecided", text, "warning"))
    return Decisions(given, added.set_axis(rows), tuple(notes))


def _own_values(run: Run, table: Table) -> Floats:
    values = read_scores(table, run.spec, run.classes, run.label if run.spec.scores else None)
    return run.splits["tuning"].own(values)


def _unseen_notes(run: Run, table: Table) -> Iterator[Note]:
    categories = [name for name, kind in run.facts.features.items() if kind == "category"]
    for name in categories:
        seen = set(map(category_key, run.dataset.table.frame[name].cat.categories))
        column = table.frame[name]
        if unseen := [value for value in column.cat.categories if category_key(value) not in seen]:
            text = (
                f'In {counted(int(column.isin(unseen).sum()), "row")}, "{name}" has a value that the model'
                f" never saw, which is scored as a rare one: {quoted(unseen, 3)}."
            )
            yield Note("unseen-values", text, "warning")


def _blank_notes(run: Run, table: Table) -> Iterator[Note]:
    for name in run.facts.features:
        blanks = int(table.frame[name].isna().sum())
        if blanks and not run.dataset.table.frame[name].hasnans:
            text = (
                f'"{name}" is blank in {counted(blanks, "row")}, and never was in training, so the score'
                " there is less sure."
            )
            yield Note("unseen-blanks", text, "warning")
