"""A study with its table taken out, which gives the same figures and still decides new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..messages import Note
from ..reading.table import Table
from ..runs.label_types import labels_are_text
from ..runs.run import Run
from ..runs.seen_values import seen_hashes
from ..wording import quoted
from .column_options import columns_beside_scores
from .study import Study


def without_table(study: Study) -> Study:
    if study.run.table is None:
        return study
    names = columns_beside_scores(study.config)
    runs = tuple(
        _run_without_table(run, list(dict.fromkeys([*names, *run.spec.compare]))) for run in study.runs
    )
    return replace(study, config=replace(study.config, source=None), runs=runs)


def vocabulary_notes(*studies: Study) -> tuple[Note, ...]:
    """For studies that are saved without their table."""
    runs = [run for study in studies for run in study.runs]
    columns = {term.column for run in runs if run.fitted for term in run.model.encoder.texts}
    text = (
        f"Without its table, the study still holds the words of {quoted(sorted(columns))} that occur in two"
        " rows or more, which may include names."
    )
    return (Note("vocabulary", text, "warning"),) if columns else ()


def _run_without_table(run: Run, names: list[str]) -> Run:
    seen = {name: seen_hashes(run, name) or frozenset() for name in run.facts.features}
    facts = replace(run.facts, labels_are_text=labels_are_text(run), seen=seen)
    return replace(run, facts=facts, source=None, kept_columns=_kept_columns(run, names) if names else None)


def _kept_columns(run: Run, names: list[str]) -> Table:
    """These columns, blank in the rows that have no score."""
    table = run.dataset.table
    rows = np.unique(np.concatenate([scores.rows for scores in run.splits.values()]))
    frame = table.frame[names].iloc[rows].reindex(table.frame.index).apply(_coarse)
    return Table(table.name, table.digest, frame, {name: table.rules[name] for name in names}, frame.copy)


def _coarse(column: pd.Series) -> pd.Series:
    """The column with no more detail than the figures need: no unused categories, and no days."""
    if column.dtype == "category":
        return column.cat.remove_unused_categories()
    return column.dt.to_period("M").dt.to_timestamp() if column.dtype.kind == "M" else column
