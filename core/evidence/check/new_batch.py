"""New rows as a Batch: with their labels, weights, groups and costs, where the file has them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...dataset.buckets import bucket_spec
from ...dataset.columns import find_column, identifier_part, magnitudes, numbers, owner_codes, read_weights
from ...dataset.dataset import DataSpec
from ...dataset.labels import SKIPPED
from ...messages import InputError, Note
from ...reading.table import Table
from ...scoring.intervals.sampling import FEWEST_GROUPS, has_too_few_groups
from ...scoring.scores import ClassScores
from ...study.more_files.new_rows import NewRows, scored_rows
from ...study.study import Study
from ...wording import counted, quoted
from ..holding.batch import UNLABELLED, Batch, batch_of
from .new_labels import column_in, new_labels


def roles_in(study: Study, table: Table) -> DataSpec:
    """The study's weight, count and group, as far as this table has them."""
    spec, grouped = study.run.spec, bucket_spec(table)
    weight, count, group = (column_in(table, name) for name in (spec.weight, spec.count, spec.split_group))
    parts = spec.group_parts if group else None
    return grouped or DataSpec(spec.target, weight=weight, count=count, split_group=group, group_parts=parts)


def new_batch(study: Study, new: NewRows, label: str | None) -> tuple[Batch, list[Note]]:
    table, roles, notes = new.table, roles_in(study, new.table), list(new.notes)
    tuning = study.run.splits["tuning"]
    kept = new.rows if len(new.rows) < len(table.frame) else slice(None)
    if label:
        y_true = new_labels(study, table, label)[kept]
    else:
        y_true = np.full(len(new.rows), UNLABELLED, dtype=np.int8)
        text = f'There is no column "{study.run.spec.target}", so only the scores are checked.'
        notes.append(Note("no-label", text))
    amounts = {name: cells for name, cells in new.columns.items() if name not in tuning.categories}
    if (y_true >= 0).any():
        for name in study.objective.cost_columns:
            amounts[name] = numbers(table, find_column(table, name), "cost")[kept]
        if (unpriced := (y_true >= 0) & ~np.isfinite(sum(amounts.values()))).any():
            text = f"The label of {counted(unpriced.sum(), 'row')} is not used, because the cost is blank."
            notes.append(Note("blank-cost", text, "warning"))
            y_true = np.where(unpriced, UNLABELLED, y_true)
    weights = read_weights(table, roles)
    groups = _groups(table.frame[roles.split_group], roles.group_parts)[kept] if roles.split_group else None
    scores = ClassScores(
        rows=new.rows,
        y_true=y_true,
        y_score=_bucket_scores(study, new, weights, notes) if bucket_spec(table) else new.y_score,
        scale=tuning.scale,
        sign=tuning.sign,
        weights=None if weights is None else weights[kept],
        weights_are_counts=roles.count is not None,
        groups=groups,
        amounts=amounts,
        categories={name: cells for name, cells in new.columns.items() if name in tuning.categories},
    )
    if skipped := int(np.count_nonzero(y_true == SKIPPED)):
        rows, classes = counted(skipped, "row"), quoted(study.run.spec.skip_classes)
        notes.append(Note("skipped-class", f"Left out, as in the study: {rows} of {classes}."))
        scores = scores.subset(y_true != SKIPPED)
    if not len(scores.rows) or (scores.weights is not None and not scores.weights.any()):
        raise InputError("No new row has a score and a weight, so none can be checked.", code="no-rows")
    notes += _role_notes(study, table, roles, scores)
    undecided = float(len(table.frame) - len(new.rows))
    if roles.count and weights is not None:
        undecided = float(np.nansum(weights) - np.nansum(weights[kept]))
    return replace(batch_of(study.rule, study.objective, scores), undecided=undecided), notes


def undecided_share(study: Study) -> float:
    """The share of the study's own rows with no score. With no table, an upper bound on it."""
    facts, table = study.run.facts, study.run.table
    if table is None:
        others = [
            rows for why, rows in facts.exclusions.items() if not why.startswith(("the score", "the cost"))
        ]
        unscored = facts.rows_dropped - sum(rows["all"] for rows in others)
        return unscored / (facts.rows + unscored)
    return 1 - len(scored_rows(study, table).rows) / len(table.frame)


def is_first_file(study: Study, table: Table, scores: ClassScores) -> bool:
    """Whether these are the rows that chose the rule, with or without the test rows."""
    run, size = study.run, len(table.frame)
    tuning = run.splits["tuning"]
    if len(run.splits) == 1 or tuning.rows.max() >= size:
        return False
    at = np.searchsorted(scores.rows, tuning.rows).clip(max=len(scores.rows) - 1)
    has_other_counts = scores.weights is not None and not np.allclose(scores.weights[at], tuning.row_weights)
    if has_other_counts or not np.array_equal(scores.y_true[at], tuning.y_true):
        return False
    if run.model_spec and run.table:
        own, new = run.table.frame.iloc[:size], table.frame
        return len(own) == size and all(_is_same(own[name], new[name]) for name in run.facts.features)
    # The scores that would come out the same.
    known = run.splits["training"] if run.model_spec else tuning
    at = np.searchsorted(scores.rows, known.rows).clip(max=len(scores.rows) - 1)
    return size <= run.facts.rows + run.facts.rows_dropped and np.allclose(scores.y_score[at], known.y_score)


def _is_same(first: pd.Series, second: pd.Series) -> bool:
    if first.dtype == "category":
        return first.astype("str").equals(second.astype("str"))
    return np.allclose(magnitudes(first), magnitudes(second), rtol=1e-9, atol=0, equal_nan=True)


def _groups(column: pd.Series, parts: int | None) -> Integers:
    codes = owner_codes(identifier_part(column, parts))
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)


def _bucket_scores(study: Study, new: NewRows, counts: Floats | None, notes: list[Note]) -> Floats:
    """For a warehouse result, each bucket's score: the last in it to be flagged, as in a study of one."""
    highest = numbers(new.table, new.table.frame.columns[-2], "score")[new.rows]
    other_end = study.run.splits["tuning"].own(highest)
    is_split = study.rule.decide(new.y_score, new.columns) != study.rule.decide(other_end, new.columns)
    if counts is not None and is_split.any():
        rows = counted(counts[new.rows][is_split].sum(), "row")
        text = f"The threshold falls inside a bucket, so {rows} count as not reaching it, though some do."
        notes.append(Note("split-bucket", text))
    return np.fmin(new.y_score, other_end)


def _role_notes(study: Study, table: Table, roles: DataSpec, scores: ClassScores) -> list[Note]:
    spec, notes = study.run.spec, []
    weight = roles.weight or roles.count
    if not weight and (absent := spec.weight or spec.count):
        notes.append(Note("no-weight", f'There is no column "{absent}", so each row counts once.', "warning"))
    if weight and (blanks := int(table.frame[weight].isna().sum())):
        text = f'Left out because "{weight}" is blank: {counted(blanks, "row")}.'
        notes.append(Note("blank-weight", text, "warning"))
    if spec.split_group and not roles.split_group:
        text = f'There is no column "{spec.split_group}", so the rows count as independent.'
        notes.append(Note("no-group", text))
    if any(map(has_too_few_groups, (scores, study.run.splits[study.evaluation.judged_split]))):
        text = (
            f"With fewer than {FEWEST_GROUPS} groups of rows on one side, the answer is about these groups "
            "only, and does not allow for how others may differ."
        )
        notes.append(Note("few-groups", text))
    return notes
