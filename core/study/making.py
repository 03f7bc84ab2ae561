"""Makes Runs: by training, or from the user's own scores."""

import numpy as np

from ..arrays import Floats, Integers
from ..data.buckets import bucket_task
from ..data.labels import default_positive
from ..data.own_scores import own_class_values, own_values, score_notes
from ..data.splits import Split, group_ids, split
from ..data.task import Problem
from ..messages import Note
from ..models.recipe import Recipe
from ..progress import Progress, unwatched
from ..scoring.scores import ClassScores, Scale
from .buckets import bucket_values
from .run import Facts, Run


def trained_run(problem: Problem, recipe: Recipe, progress: Progress = unwatched) -> Run:
    from ..models.training import examples_of, train

    rows = split(problem)
    trained = train(examples_of(problem, rows), rows, recipe, progress)
    model, classes = trained.model, len(problem.classes)
    scale: Scale = "votes" if recipe.model == "ovo" and classes > 2 else "probability"
    is_inflated = model.calibrator is None and not np.allclose(model.true_shares, model.trained_shares)
    notes = trained.notes
    if is_inflated and scale == "probability":
        text = (
            "Rebalancing inflates the rare class's scores, so they are not probabilities until the shift is"
            " undone."
        )
        notes = (*notes, Note("inflated", text))
    return Run(
        label=recipe.label(classes),
        facts=_facts(problem, rows),
        task=problem.task,
        recipe=recipe,
        parts={
            name: _scores(problem, *scored, scale, rows.groups) for name, scored in trained.scored.items()
        },
        method=trained.plan.method,
        notes=notes,
        is_inflated=is_inflated,
        fold_of_row=trained.fold_of_row,
        table=problem.table,
        ready={"problem": problem, "split": rows, "model": model},
    )


def own_score_runs(problem: Problem) -> tuple[Run, ...]:
    """One run for each score column, or one in all where there is a column for each class."""
    facts, groups = _facts(problem, None), group_ids(problem)

    def run(label: str, values: Floats, scale: Scale, notes: list[Note]) -> Run:
        parts = {"tuning": _scores(problem, problem.rows, values, scale, groups)}
        return Run(
            label, facts, problem.task, None, parts, "as given", tuple(notes),
            table=problem.table, ready={"problem": problem},
        )  # fmt: skip

    if bucket_task(problem.table):
        return (run(problem.task.scores[0], *bucket_values(problem)),)
    if problem.task.class_scores:
        return (run("your class scores", *own_class_values(problem), []),)
    return tuple(
        run(name, *own_values(problem, name), score_notes(problem, name)) for name in problem.task.scores
    )


def _scores(
    problem: Problem, rows: Integers, values: Floats, scale: Scale, groups: Integers | None
) -> ClassScores:
    frame = problem.table.frame
    return ClassScores(
        rows=rows,
        truth=problem.truth[rows],
        values=values,
        scale=scale,
        weights=None if problem.weights is None else problem.weights[rows],
        weights_are_counts=problem.task.count is not None,
        groups=None if groups is None else groups[rows],
        amounts={name: frame[name].to_numpy()[rows].astype(float) for name in problem.task.cost_columns},
    )


def _facts(problem: Problem, rows: Split | None) -> Facts:
    table, used = problem.table, problem.rows
    cases = problem.case_counts
    sizes = np.bincount(problem.truth[used], None if cases is None else cases[used], len(problem.classes))
    sizes = sizes.astype(int)
    return Facts(
        table_name=table.name,
        digest=table.digest,
        rows=int(sizes.sum()),
        rows_dropped=int((len(table.frame) if cases is None else cases.sum()) - sizes.sum()),
        classes=dict(zip(problem.classes, sizes.tolist(), strict=True)),
        default_positive=default_positive(problem),
        features=problem.features,
        left_out=problem.left_out,
        split=rows.description if rows else None,
        notes=tuple(dict.fromkeys((*table.notes, *problem.notes, *(rows.notes if rows else ())))),
    )
