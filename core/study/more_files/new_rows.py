"""Rows from another file, read by the rules of the study's table and scored as its own were."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...dataset.columns import as_categories
from ...dataset.missing import as_read, with_codes_blank
from ...dataset.score_values import check_scale, read_scores, score_rules
from ...guesses.missing_codes import suspected_codes
from ...messages import InputError, Note
from ...progress import Progress, unwatched
from ...reading import category_key
from ...reading.table import ColumnError, ColumnRule, Table
from ...rules.decision import Columns
from ...runs.run import Run
from ...runs.seen_values import BLANK, unseen_values
from ...runs.written_columns import stand_ins
from ...wording import counted, listed, quoted
from ..study import Study
from .label_file import with_labels
from .second_file import SecondFile

ROWS_AT_A_TIME = 50_000


@dataclass(frozen=True, eq=False)
class NewFile:
    """Rows to decide or to check, and what the user has said of their labels."""

    rows: SecondFile
    labels: SecondFile | None = None
    join_on: str | None = None
    # By the study's label: its column, where that has another name; empty where there is none.
    targets: Mapping[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class NewRows:
    given: Table
    table: Table  # the same, with the codes for missing made blank
    rows: Integers  # positions of those that can be decided
    y_score: Floats  # of `rows`, as a Run holds them
    columns: Columns  # of `rows`: what the rule reads beside the score
    notes: tuple[Note, ...]


def needed_columns(study: Study) -> dict[str, ColumnRule]:
    run, known = study.run, study.run.facts.columns
    judged = replace(run.spec, scores=(run.label,)) if run.spec.scores else run.spec
    names = (*run.facts.features, *study.rule.required_columns)
    return {name: known[name] for name in names} | score_rules(judged)


def read_new_table(studies: Sequence[Study], file: SecondFile) -> Table:
    """Reads the columns that these studies need by their rules, and any costs, weights and dates too."""
    run = studies[0].run
    read, spec, known = file.reader(run.facts.reading), run.spec, run.facts.columns
    needed = {name: rule for study in studies for name, rule in needed_columns(study).items()}
    costs = [name for study in studies for name in study.objective.cost_columns]
    while True:
        try:
            table = read(needed)
            break
        except ColumnError as error:  # the first table may have settled what this one leaves open
            if error.column in needed or error.column not in known:
                raise
            needed |= {error.column: known[error.column]}
    dates = [name for name, rule in known.items() if rule.kind == "date"]
    jobs = {spec.weight, spec.count, *costs, *dates} - needed.keys()
    own = {name.casefold(): rule for name, rule in table.rules.items()}
    unlike = {
        name: rule
        for name, rule in known.items()
        if name in jobs and _notation(own.get(name.casefold(), rule)) != _notation(rule)
    }
    with suppress(InputError):  # no decision rests on them
        return read(needed | unlike) if unlike else table
    return table


def _notation(rule: ColumnRule) -> tuple[str, str, str | None]:
    return rule.kind, rule.decimal, rule.date_format


def with_label_file(study: Study, new: NewRows, file: NewFile) -> NewRows:
    """The scored rows, joined to their labels if those came separately."""
    table, named = new.given, file.targets.get(study.run.spec.target)
    if file.labels is None or named == "":
        return new
    spec = study.run.spec
    given = with_labels(table, file.labels.reader(), file.join_on, named or spec.target, *spec.label_set)[0]
    labelled = with_codes_blank(_with_original_categories(study, given), spec.missing)
    return replace(new, given=given, table=labelled, notes=(*new.notes, *given.notes[len(table.notes) :]))


def scored_rows(study: Study, given: Table, progress: Progress = unwatched) -> NewRows:
    run, size = study.run, len(given.frame)
    table = with_codes_blank(_with_original_categories(study, as_read(given)), run.spec.missing)
    values = _model_values(run, table, progress) if run.model_spec else _own_values(run, table)
    notes = [*table.notes, *_unseen_notes(run, table), *_blank_notes(run, table)]
    if codes := _new_codes(run, values):
        is_code = np.isin(run.splits["tuning"].own(values), list(map(float, codes)))
        text = (
            f'"{run.label}" is {listed(codes)} in {counted(is_code.sum(), "row")}, far from every score in'
            " the study, so that is taken as a code for no score."
        )
        notes.append(Note("score-code", text, "warning"))
        values = np.where(is_code, np.nan, values)
    labelled = run.splits["tuning"].categories
    columns = {name: table.frame[name] for name in study.rule.required_columns}
    amounts = {name: cells.to_numpy() for name, cells in columns.items() if name not in labelled}
    segments = {name: as_categories(cells) for name, cells in columns.items() if name in labelled}
    numbers = np.column_stack([values, *amounts.values()]) if amounts or values.ndim > 1 else values
    rows = np.flatnonzero(np.isfinite(numbers).all(axis=1) if numbers.ndim > 1 else np.isfinite(numbers))
    for name, cells in segments.items():
        key = run.facts.columns[name].key
        known = set(map(key, labelled[name].categories))
        if unseen := [label for label in cells.categories if key(label) not in known]:
            text = f'These segments of "{name}" are new, and take the shared threshold: {quoted(unseen)}.'
            notes.append(Note("unseen-segments", text, "warning"))
    if len(rows) < size:
        text = f"No decision for {counted(size - len(rows), 'row')} whose score or cost is blank."
        notes.append(Note("undecided", text, "warning"))
    kept = rows if len(rows) < size else slice(None)
    beside = {name: cells[kept] for name, cells in (amounts | segments).items()}
    return NewRows(given, table, rows, values[kept], beside, tuple(notes))


def _with_original_categories(study: Study, table: Table) -> Table:
    """Undo what pandas or a spreadsheet does to categories, such as 01 to 1, as the exports do."""
    columns = {}
    for name in needed_columns(study):
        if meant := stand_ins(study.run, name):
            cells = table.frame[name].cat
            texts = [meant.get(category_key(text), text) or None for text in (*cells.categories, "")]
            labels = pd.Categorical(texts)
            columns[name] = pd.Series(labels[cells.codes.to_numpy()]).cat.remove_unused_categories()
    return replace(table, frame=table.frame.assign(**columns)) if columns else table


def _model_values(run: Run, table: Table, progress: Progress) -> Floats:
    size, pieces = len(table.frame), []
    for first in range(0, max(1, size), ROWS_AT_A_TIME):
        progress(first / max(1, size), f"{first:,} of {size:,} rows scored")
        pieces.append(run.model.score(table.frame, np.arange(first, min(size, first + ROWS_AT_A_TIME))))
    return np.concatenate(pieces)


def _own_values(run: Run, table: Table) -> Floats:
    values = read_scores(table, run.spec, run.classes, run.label if run.spec.scores else None)
    tuning = run.splits["tuning"]
    columns = [run.label] if run.spec.scores else run.spec.score_columns
    check_scale(tuning.own(tuning.y_score), values, columns)
    return tuning.own(values)


def _new_codes(run: Run, values: Floats) -> list[str]:
    """Scores such as 9999 that stand far apart, and that the study's own rows never had."""
    tuning = run.splits["tuning"]
    if tuning.scale != "raw" or values.ndim > 1:
        return []
    old, new = tuning.own(tuning.y_score), tuning.own(values[np.isfinite(values)])
    outside = new[(new < old.min()) | (new > old.max())]
    return [code for code in suspected_codes(np.concatenate([old, new])) if float(code) in outside]


def _unseen_notes(run: Run, table: Table) -> Iterator[Note]:
    categories = [name for name, kind in run.facts.features.items() if kind == "category"]
    for name in categories:
        column = table.frame[name]
        if unseen := unseen_values(run, name, column.cat.categories):
            text = (
                f'In {counted(int(column.isin(unseen).sum()), "row")}, "{name}" has a value that the model'
                f" never saw, which is scored as a rare one: {quoted(unseen, 3)}."
            )
            yield Note("unseen-values", text, "warning")


def _blank_notes(run: Run, table: Table) -> Iterator[Note]:
    for name in run.facts.features:
        blanks = int(table.frame[name].isna().sum())
        if blanks and unseen_values(run, name, [BLANK]):
            text = (
                f'"{name}" is blank in {counted(blanks, "row")}, and never was in training, so the score'
                " there is less sure."
            )
            yield Note("unseen-blanks", text, "warning")
