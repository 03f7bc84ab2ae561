"""The same explorer, for "answer only when at least this sure" over many classes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...scoring.choice import Goal, choose
from ...scoring.classes import ClassRule, confidence_scores
from ...scoring.costs import Costs
from ...scoring.metrics import RATIOS
from ...scoring.scores import ClassScores, Scores
from ...scoring.thresholds import threshold_at
from ...study import typed_values
from ...study.study import Study
from .form import text_field
from .scene import Layout, Mark, Words, scene, sentence, state
from .stops import compact, stops_for
from .threshold import caption

WORDS = Words("right", "wrong", "Confidence", "answered", "passed on")
LAYOUT = Layout(
    panels=("grid", "tradeoff", "cost"), other_panels=(), tiles=("cost", "answered", "accuracy", "passed")
)
ANSWER_RATIOS = {
    "answered": replace(RATIOS["flagged"], label="Share answered"),
    "accuracy": replace(
        RATIOS["precision"], label="Accuracy of the answers", undefined_when="nothing is answered"
    ),
    "passed": replace(RATIOS["flagged"], label="Share passed to a person", above={"fn": 1, "tn": 1}),
}
CURVES = {
    "tradeoff": {"title": "Accuracy of the answers", "x": "answered", "y": ["accuracy"]},
    "cost": {"title": "Total cost", "x": "threshold", "y": ["cost"]},
}
MOST_CUTS = 1000


def _parts(study: Study) -> tuple[dict[str, Scores], Costs]:
    rule, run = study.decision.class_rule, study.run
    judged = {name: scores for name, scores in run.parts.items() if name != "training"}
    parts = run.remember(
        ("confidence", rule.costs), lambda: {name: confidence_scores(s, rule) for name, s in judged.items()}
    )
    return parts, Costs(tp="answer", fp="answer", fn=rule.pass_cost, tn=rule.pass_cost)


def _marks(parts: dict[str, Scores], costs: Costs) -> tuple[Mark, ...]:
    cheapest = choose(parts["tuning"], Goal("cost"), [], costs).threshold
    nobody = max(threshold_at(scores, len(scores.sweep.cuts) - 1) for scores in parts.values())
    return Mark("Lowest cost", cheapest, "cost"), Mark("Answer all", 0.0), Mark("Pass all on", nobody)


def confidence_stops(study: Study) -> tuple[float, ...]:
    """The matrix is known at stops alone, so the marks and a typed threshold become stops too."""
    parts, costs = _parts(study)
    usual = study.run.remember(
        ("confidence stops", study.decision.class_rule.costs), lambda: stops_for(parts["tuning"], MOST_CUTS)
    )
    wanted = [
        study.decision.class_rule.min_confidence or 0.0,
        *(mark.threshold for mark in _marks(parts, costs)),
    ]
    return tuple(np.union1d(usual, wanted).tolist())


def confidence_scene(study: Study, stops: tuple[float, ...]) -> dict[str, Any]:
    parts, _ = _parts(study)
    captions = {name: caption(study, name, None) for name in parts}
    built = scene(
        parts, WORDS, LAYOUT, captions=captions, ratios=ANSWER_RATIOS, curves=CURVES, stops=np.array(stops)
    )
    for name, part in built["parts"].items():
        grid = _grid(study.run.parts[name], study.decision.class_rule, np.array(stops))
        part.update(grid={"labels": study.run.classes, **grid}, asides={}, guides={})
    return built


def _grid(scores: ClassScores, rule: ClassRule, stops: Floats) -> dict[str, list[float]]:
    """For each row, the highest stop at which it is still answered, and its cell."""
    size = scores.values.shape[1]
    stop = np.searchsorted(stops, scores.values.max(axis=1), side="right") - 1
    cell = scores.truth.astype(int) * size + rule.answers(scores.values)
    entries, entry_of_row = np.unique(stop * size**2 + cell, return_inverse=True)
    rows = compact(np.bincount(entry_of_row, scores.row_weights))
    return {"stop": (entries // size**2).tolist(), "cell": (entries % size**2).tolist(), "rows": rows}


def confidence_state(study: Study, **more: Any) -> dict[str, Any]:
    rule, (parts, costs) = study.decision.class_rule, _parts(study)
    mistake = {
        "name": "mistake",
        "label": "A mistake costs",
        "kind": "fact",
        "value": "as in the matrix" if rule.costs else "1",
    }
    template = (
        "From a confidence of {threshold} you answer {answered}, with {accuracy} right. That costs {saving}"
        " answering all."
    )
    return state(
        parts,
        rule.min_confidence or 0.0,
        sentence(template),
        costs=costs,
        marks=_marks(parts, costs),
        reference=0.0,
        form={"main": [text_field("pass_cost", "Passing on costs", rule.pass_cost), mistake], "more": []},
        **more,
    )


def edited_rule(study: Study, edits: Mapping[str, Any]) -> ClassRule:
    rule = study.decision.class_rule
    if "pass_cost" in edits:
        rule = replace(
            rule, pass_cost=typed_values.number(edits["pass_cost"], "The cost of passing a case on")
        )
    for name, typed in edits.items():
        if name == "threshold":
            rule = replace(rule, min_confidence=typed_values.number(typed, "The threshold") or None)
        elif name == "goal":
            cheapest = _marks(*_parts(replace(study, decision=replace(study.decision, class_rule=rule))))[0]
            rule = replace(rule, min_confidence=cheapest.threshold or None)
    return rule
