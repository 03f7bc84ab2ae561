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
from .scene import Arrangement, Shortcut, Words, scene, sentence, state
from .stops import compact, stops_for
from .threshold import caption

WORDS = Words("right", "wrong", "Confidence", "answered", "passed on")
ARRANGEMENT = Arrangement(
    panels=("grid", "tradeoff", "cost"), other_panels=(), tiles=("cost", "answered", "accuracy", "passed")
)
ANSWER_RATIOS = {
    "answered": replace(RATIOS["flagged"], label="Share answered"),
    "accuracy": replace(
        RATIOS["precision"], label="Accuracy of the answers", undefined_when="nothing is answered"
    ),
    "passed": replace(RATIOS["flagged"], label="Share passed to a person", numerator={"fn": 1, "tn": 1}),
}
CURVES = {
    "tradeoff": {"title": "Accuracy of the answers", "x": "answered", "y": ["accuracy"]},
    "cost": {"title": "Total cost", "x": "threshold", "y": ["cost"]},
}
MOST_CUTS = 1000


def _splits(study: Study) -> tuple[dict[str, Scores], Costs]:
    rule, run = study.objective.class_rule, study.run
    judged = {name: scores for name, scores in run.splits.items() if name != "training"}
    splits = run.remember(
        ("confidence", rule.costs), lambda: {name: confidence_scores(s, rule) for name, s in judged.items()}
    )
    return splits, Costs(tp="answer", fp="answer", fn=rule.pass_cost, tn=rule.pass_cost)


def _marks(splits: dict[str, Scores], costs: Costs) -> tuple[Shortcut, ...]:
    cheapest = choose(splits["tuning"], Goal("cost"), [], costs).threshold
    nobody = max(threshold_at(scores, len(scores.sweep.cuts) - 1) for scores in splits.values())
    return (
        Shortcut("Lowest cost", cheapest, "cost"),
        Shortcut("Answer all", 0.0),
        Shortcut("Pass all on", nobody),
    )


def confidence_stops(study: Study) -> tuple[float, ...]:
    """The matrix is known at stops alone, so the marks and a typed threshold become stops too."""
    splits, costs = _splits(study)
    usual = study.run.remember(
        ("confidence stops", study.objective.class_rule.costs), lambda: stops_for(splits["tuning"], MOST_CUTS)
    )
    wanted = [
        study.objective.class_rule.min_confidence or 0.0,
        *(mark.threshold for mark in _marks(splits, costs)),
    ]
    return tuple(np.union1d(usual, wanted).tolist())


def confidence_scene(study: Study, stops: tuple[float, ...]) -> dict[str, Any]:
    splits, _ = _splits(study)
    captions = {name: caption(study, name, None) for name in splits}
    built = scene(
        splits,
        WORDS,
        ARRANGEMENT,
        captions=captions,
        ratios=ANSWER_RATIOS,
        curves=CURVES,
        stops=np.array(stops),
    )
    for name, split in built["parts"].items():
        grid = _grid(study.run.splits[name], study.objective.class_rule, np.array(stops))
        split.update(grid={"labels": study.run.classes, **grid}, asides={}, guides={})
    return built


def _grid(scores: ClassScores, rule: ClassRule, stops: Floats) -> dict[str, list[float]]:
    """For each row, the highest stop at which it is still answered, and its cell."""
    size = scores.y_score.shape[1]
    stop = np.searchsorted(stops, scores.y_score.max(axis=1), side="right") - 1
    cell = scores.y_true.astype(int) * size + rule.answers(scores.y_score)
    entries, entry_of_row = np.unique(stop * size**2 + cell, return_inverse=True)
    rows = compact(np.bincount(entry_of_row, scores.row_weights))
    return {"stop": (entries // size**2).tolist(), "cell": (entries % size**2).tolist(), "rows": rows}


def confidence_state(study: Study, **more: Any) -> dict[str, Any]:
    rule, (splits, costs) = study.objective.class_rule, _splits(study)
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
        splits,
        rule.min_confidence or 0.0,
        sentence(template),
        costs=costs,
        marks=_marks(splits, costs),
        reference=0.0,
        form={"main": [text_field("pass_cost", "Passing on costs", rule.pass_cost), mistake], "more": []},
        **more,
    )


def edited_rule(study: Study, edits: Mapping[str, Any]) -> ClassRule:
    rule = study.objective.class_rule
    if "pass_cost" in edits:
        rule = replace(
            rule, pass_cost=typed_values.number(edits["pass_cost"], "The cost of passing a case on")
        )
    for name, typed in edits.items():
        if name == "threshold":
            rule = replace(rule, min_confidence=typed_values.number(typed, "The threshold") or None)
        elif name == "goal":
            cheapest = _marks(*_splits(replace(study, objective=replace(study.objective, class_rule=rule))))[
                0
            ]
            rule = replace(rule, min_confidence=cheapest.threshold or None)
    return rule
