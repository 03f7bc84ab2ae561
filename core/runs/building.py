"""Makes Runs: by training, or from the user's own scores."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats, Integers
from ..cache import cached
from ..dataset.buckets import bucket_spec
from ..dataset.columns import value_codes
from ..dataset.dataset import Dataset, DataSpec
from ..dataset.score_values import column_scores, own_class_values, own_values, scale_of, score_notes
from ..dataset.splits import Split, split
from ..guesses.positive_class import default_positive
from ..messages import InputError, Note
from ..models.spec import ModelSpec
from ..progress import Forewarning, Progress, unwarned, unwatched
from ..scoring.scores import ClassScores, Scale
from ..wording import as_argument
from .bucket_scores import bucket_values
from .run import Facts, Run


def trained_run(
    dataset: Dataset,
    asked: DataSpec,
    model_spec: ModelSpec,
    progress: Progress = unwatched,
    warn: Forewarning = unwarned,
) -> Run:
    # Own scores need none of these, and open sooner without them.
    from ..models.cross_validation import train
    from ..models.fitting import check_text
    from ..models.resources import shape_of
    from .slow_work import carry_out, checked_estimate, portable

    check_text(dataset, model_spec)
    rows = split(dataset)
    shape = shape_of(dataset, rows.tuning)
    estimate = checked_estimate(shape, model_spec, len(dataset.rows), warn)
    work = partial(train, portable(dataset), rows, model_spec, estimate.at_once)
    trained = carry_out(work, shape, estimate, progress)
    model, notes = trained.model, trained.notes
    scale: Scale = "votes" if model.gives_votes else "probability"
    if model.is_inflated and scale == "probability":
        text = (
            "Rebalancing inflates the rare class's scores, "
            "so they are not probabilities until they are repaired."
        )
        notes = (*notes, Note("inflated", text))
    return Run(
        label=model_spec.label(len(dataset.classes)),
        facts=_facts(dataset, rows),
        asked=asked,
        spec=dataset.spec,
        model_spec=model_spec,
        splits={
            name: _scores(dataset, *scored, scale, rows.groups) for name, scored in trained.scored.items()
        },
        method=trained.method,
        notes=notes,
        is_inflated=model.is_inflated,
        fold_of_row=trained.fold_of_row,
        source=dataset,
        fitted=model,
    )


def own_score_runs(dataset: Dataset, asked: DataSpec, *compared: str) -> tuple[Run, ...]:
    """One run for each score column, or one in all where there is a column for each class."""
    rows = split(dataset)
    facts = _facts(dataset, rows)
    sides = rows.sides if dataset.spec.has_test_rows else {}
    places = {name: np.searchsorted(dataset.rows, some) for name, some in sides.items()}

    def run(label: str, values: Floats, scale: Scale, notes: list[Note]) -> Run:
        scores = _scores(dataset, dataset.rows, values, scale, rows.groups)
        scores = _negated(scores) if dataset.spec.is_low(label) else scores
        splits = {name: scores.subset(some) for name, some in places.items()} or {"tuning": scores}
        return Run(label, facts, asked, dataset.spec, None, splits, "as given", tuple(notes), source=dataset)

    if bucket_spec(dataset.table):
        return (run(dataset.spec.scores[0], *bucket_values(dataset)),)
    if dataset.spec.class_scores:
        return (run("your class scores", *own_class_values(dataset), []),)
    names = dict.fromkeys([*dataset.spec.scores, *compared])
    return tuple(run(name, *own_values(dataset, name), score_notes(dataset, name)) for name in names)


def column_run(run: Run, column: str, is_low: bool) -> Run:
    """The same rows, scored by a column of the table."""

    def make() -> Run:
        values = column_scores(run.table_with(column), run.spec, column)
        known = np.concatenate([values[scores.rows] for scores in run.splits.values()])
        if not np.isfinite(known).all():
            text = f'"{column}" is blank or infinite in some rows. To leave those out, compare with it too.'
            raise InputError(text, f"compare {as_argument(column, 'COLUMN')}", code="blank-score")
        splits = {}
        for name, scores in run.splits.items():
            splits[name] = replace(scores, y_score=values[scores.rows], scale=scale_of(known), sign=1)
            splits[name] = _negated(splits[name]) if is_low else splits[name]
        spec = replace(run.spec, scores=(column,), class_scores=())
        return Run(column, run.facts, run.asked, spec, None, splits, "as given", source=run.source)

    return cached(run, ("column", column, is_low), make)


def _negated(scores: ClassScores) -> ClassScores:
    """For scores in which low means positive."""
    is_chance = scores.scale == "probability" and scores.y_score.ndim == 1
    return replace(scores, y_score=0.0 - scores.y_score, scale="complement" if is_chance else "raw", sign=-1)


def _scores(
    dataset: Dataset, rows: Integers, values: Floats, scale: Scale, groups: Integers | None
) -> ClassScores:
    frame = dataset.table.frame
    return ClassScores(
        rows=rows,
        y_true=dataset.y_true[rows],
        y_score=values,
        scale=scale,
        weights=None if dataset.weights is None else dataset.weights[rows],
        weights_are_counts=dataset.spec.count is not None,
        groups=None if groups is None else groups[rows],
        amounts={name: frame[name].to_numpy()[rows].astype(float) for name in dataset.spec.cost_columns},
    )


def _facts(dataset: Dataset, rows: Split) -> Facts:
    table, used = dataset.table, dataset.rows
    cases = dataset.case_counts
    sizes = np.bincount(dataset.y_true[used], None if cases is None else cases[used], len(dataset.classes))
    sizes = sizes.astype(int)
    return Facts(
        table_name=table.name,
        digest=table.digest,
        rows=int(sizes.sum()),
        rows_dropped=int((len(table.frame) if cases is None else cases.sum()) - sizes.sum()),
        classes=dict(zip(dataset.classes, sizes.tolist(), strict=True)),
        default_positive=default_positive(dataset),
        columns=table.rules,
        reading=table.reading,
        features=dataset.features,
        left_out=dataset.left_out,
        split=rows.description or None,
        notes=tuple(dict.fromkeys((*table.notes, *dataset.notes, *rows.notes))),
        exclusions=_exclusions(dataset, rows),
    )


def _exclusions(dataset: Dataset, rows: Split) -> dict[str, dict[str, int]]:
    spec, cases = dataset.spec, dataset.case_counts
    found = {}
    for why, lost in dataset.exclusions.items():
        parts = {"all": lost}
        if spec.split_column and spec.tune_on != "test":  # where the test marks are halved, chance decides
            marks = value_codes(dataset.table.frame[spec.split_column])[0]
            parts |= {name: lost[np.isin(marks[lost], marks[side])] for name, side in rows.sides.items()}
        found[why] = {
            name: len(some) if cases is None else int(cases[some].sum()) for name, some in parts.items()
        }
    return found
