"""The explorer for one class against the rest."""

from typing import Any

import numpy as np

from ...scoring.choice import Goal
from ...scoring.scores import Scores
from ...scoring.thresholds import threshold_at
from ...study.evaluation import BinaryEvaluation
from ...study.run import Run
from ...study.study import Study
from ...wording import amount, capitalised
from .scene import Shortcut, Words, scene, sentence, state

MOST_RANGES = 60


def threshold_scene(study: Study, evaluation: BinaryEvaluation, plain: Run | None = None) -> dict[str, Any]:
    run = study.run
    score_word = (
        "Expected saving"
        if evaluation.objective.per_row
        else "Probability"
        if run.gives_probabilities and evaluation.rule.sign > 0
        else "Score"
    )
    ghost = None
    if plain and not evaluation.objective.per_row:
        ghost = (
            "plain model",
            {name: plain.against_rest(name, evaluation.positive) for name in plain.splits},
        )
    return scene(
        evaluation.splits,
        Words(evaluation.positive, evaluation.rule.negative, score_word),
        captions={name: caption(study, name, evaluation.positive) for name in evaluation.splits},
        ghost=ghost,
    )


def caption(study: Study, split: str, positive: str | None) -> str:
    run = study.run
    scores = run.splits[split]
    size = amount(scores.row_weights.sum() if scores.weights_are_counts else len(scores.rows))
    rows = {
        "tuning": f"{size} tuning rows, {run.method}" if len(run.splits) > 1 else f"all {size} rows",
        "test": f"{size} test rows: locked, so nothing is tuned on them",
        "training": f"{size} training rows: the model saw them, so they flatter it",
    }[split]
    weighted = f" · weighted by {run.spec.weight}" if run.spec.weight else ""
    target = run.spec.target if positive is None else f"{run.spec.target} = {positive}"
    return f"{rows}{weighted} · {study.title} · {target} · {run.label}"


def threshold_state(study: Study, evaluation: BinaryEvaluation, **more: Any) -> dict[str, Any]:
    scores, costs = evaluation.tuning, evaluation.objective.costs
    half = scores.half
    nobody = max(threshold_at(split, len(split.sweep.cuts) - 1) for split in evaluation.splits.values())
    everyone = min(threshold_at(split, 0) for split in evaluation.splits.values())
    goals = ([Goal("cost")] * bool(costs) + [Goal("f1")])[: 1 if evaluation.choice.clash else 2]
    # Asking for a goal leaves the row-by-row rule, so there a mark is only a number.
    marks = [
        Shortcut(
            "Nearest to the limits" if evaluation.choice.clash else capitalised(goal.label),
            evaluation.best_for(goal.name).cut,
            None if evaluation.objective.per_row else goal.name,
        )
        for goal in goals
    ]
    marks += ([Shortcut("0.5", half)] if half else []) + [
        Shortcut("Everyone", everyone),
        Shortcut("Nobody", nobody),
    ]
    template = "At {threshold} you catch {tp} of {positives} {cases}, with {fp:false alarm}."
    if scores.sign < 0:
        template = template.replace("At ", "At {score} ≤ ")
    if costs:
        template += " That costs {saving} " + ("at 0.5." if half else "flagging nobody.")
    about = study.about
    is_samples_own = (
        about and about.positive == evaluation.positive and about.spec.target == study.run.spec.target
    )
    cases = about.noun if about and is_samples_own else f"“{evaluation.positive}” rows"
    return state(
        evaluation.splits,
        evaluation.cut,
        sentence(template, cases=cases, score=evaluation.rule.score_name),
        costs=costs,
        marks=tuple(marks),
        reference=half or nobody,
        allowed=allowed_ranges(scores, evaluation.choice.allowed, everyone, nobody)
        if evaluation.bounds
        else None,
        **more,
    )


def allowed_ranges(scores: Scores, allowed: Any, everyone: float, nobody: float) -> list[list[float]]:
    """Runs of allowed cuts as ranges of thresholds; the widest, where a precision floor makes very many."""
    edges = np.flatnonzero(np.diff(allowed, prepend=False, append=False)).reshape(-1, 2)
    widest = edges[np.argsort(edges[:, 0] - edges[:, 1])[:MOST_RANGES]]
    cuts = scores.sweep.cuts
    return [
        [float(cuts[start - 1]) if start else everyone, min(float(cuts[stop - 1]), nobody)]
        for start, stop in widest
    ]
