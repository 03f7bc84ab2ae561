"""The explorer for an assessment of one class against the rest."""

from typing import Any

import numpy as np

from ...scoring.choice import Goal
from ...scoring.scores import Scores
from ...scoring.thresholds import threshold_at
from ...study.assessment import Assessment
from ...study.run import Run
from ...study.study import Study
from ...wording import amount, capitalised
from .scene import Mark, Words, scene, sentence, state

MOST_RANGES = 60


def threshold_scene(study: Study, assessment: Assessment, plain: Run | None = None) -> dict[str, Any]:
    run = study.run
    score_word = (
        "Expected saving"
        if assessment.decision.per_row
        else "Probability"
        if run.gives_probabilities
        else "Score"
    )
    ghost = None
    if plain and not assessment.decision.per_row:
        ghost = ("plain model", {name: plain.against_rest(name, assessment.positive) for name in plain.parts})
    return scene(
        assessment.parts,
        Words(assessment.positive, assessment.negative, score_word),
        captions={name: caption(study, name, assessment.positive) for name in assessment.parts},
        ghost=ghost,
    )


def caption(study: Study, part: str, positive: str | None) -> str:
    run = study.run
    scores = run.parts[part]
    size = amount(scores.row_weights.sum() if scores.weights_are_counts else len(scores.rows))
    rows = {
        "tuning": f"{size} tuning rows, {run.method}" if run.recipe else f"all {size} rows",
        "test": f"{size} test rows: locked, so nothing is tuned on them",
        "training": f"{size} training rows: the model saw them, so they flatter it",
    }[part]
    weighted = f" · weighted by {run.task.weight}" if run.task.weight else ""
    target = run.task.target if positive is None else f"{run.task.target} = {positive}"
    return f"{rows}{weighted} · {study.title} · {target} · {run.label}"


def threshold_state(study: Study, assessment: Assessment, **more: Any) -> dict[str, Any]:
    scores, costs = assessment.tuning, assessment.decision.costs
    has_half = scores.scale == "probability"
    nobody = max(threshold_at(part, len(part.sweep.cuts) - 1) for part in assessment.parts.values())
    everyone = min(threshold_at(part, 0) for part in assessment.parts.values())
    goals = [Goal("cost")] * bool(costs) + [Goal("f1")]
    # Asking for a goal leaves the row-by-row rule, so there a mark is only a number.
    marks = [
        Mark(
            capitalised(goal.label),
            assessment.best_for(goal).threshold,
            None if assessment.decision.per_row else goal.name,
        )
        for goal in goals
    ]
    marks += [Mark("0.5", 0.5)] * has_half + [Mark("Everyone", everyone), Mark("Nobody", nobody)]
    template = "At {threshold} you catch {tp} of {positives} {cases}, with {fp:false alarm}."
    if costs:
        template += " That costs {saving} " + ("at 0.5." if has_half else "flagging nobody.")
    about = study.about
    is_samples_own = (
        about and about.positive == assessment.positive and about.task.target == study.run.task.target
    )
    cases = about.noun if about and is_samples_own else f"“{assessment.positive}” rows"
    return state(
        assessment.parts,
        assessment.threshold,
        sentence(template, cases=cases),
        costs=costs,
        marks=tuple(marks),
        reference=0.5 if has_half else nobody,
        allowed=allowed_ranges(scores, assessment.choice.allowed, everyone, nobody)
        if assessment.bounds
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
