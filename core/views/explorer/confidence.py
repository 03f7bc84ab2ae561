"""The same explorer, for "answer only when at least this sure" over many classes."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import option_values
from ...arrays import Floats, Json
from ...cache import cached
from ...option_values import Values
from ...rules.class_rule import ClassRule
from ...rules.evaluation import ClassEvaluation
from ...rules.form_fields import Field, Message, button, check_field, message, text_field
from ...scoring.choosing.choice import Goal, choose
from ...scoring.choosing.thresholds import threshold_at
from ...scoring.costs import Costs
from ...scoring.metrics import METRICS, share
from ...scoring.scores import ClassScores, Scores
from ...study.study import Study
from ...wording import share_text
from .form import CONFIDENCE, options_of_field
from .formulas_shown import figure
from .one_class import caption
from .scene import Arrangement, Shortcut, Words, scene, sentence, state
from .stops import Segments, compact, stops_for

WORDS = Words("right", "wrong", "Confidence", "answered", "passed on")
ARRANGEMENT = Arrangement(
    panels=("grid", "tradeoff", "cost"), other_panels=(), tiles=("cost", "answered", "accuracy", "passed")
)
WITHOUT_COSTS = replace(ARRANGEMENT, panels=ARRANGEMENT.panels[:-1], tiles=ARRANGEMENT.tiles[1:])
# fmt: off
ANSWER_METRICS = {
    "cost": replace(METRICS["cost"],
        meaning="Your {fp} wrong answers and {cleared} rows passed on cost {cost}."),
    "answered": replace(METRICS["flagged_share"], noun="share answered",
        meaning="You answer {flagged} of all {rows} rows."),
    "accuracy": share("accuracy of the answers", "tp", "tp fp", "nothing is answered", True).explained(
        "accuracy.1", "Of the {flagged} rows that you answer, {tp} get the right class."),
    "precision": METRICS["precision"],
    "passed": share("share passed to a person", "fn tn", "tp fp fn tn", "there are no rows", None).explained(
        "costs.2", "You pass {cleared} of all {rows} rows to a person."),
}
CURVES = {
    "tradeoff": {"title": "Accuracy of the answers", "x": "answered", "y": ["accuracy"], "top": 1,
        "meaning": "Each point is a least confidence. Yours answers {answered}, with {accuracy} right."},
    "cost": {"title": "Total cost", "x": "threshold", "y": ["cost"], "top": None,
        "meaning": "What each least confidence would cost. Yours, the dot, comes to {cost}."},
}
# fmt: on
MOST_CUTS = 1000
CLASSES_AT_EVERY_STOP = 8  # each class with a handle has its counts sent at every stop
FIRST_FLOOR = "90%"  # where the box is ticked and no precision is asked for yet


def _splits(evaluation: ClassEvaluation) -> tuple[dict[str, Scores], Costs | None]:
    rule, run, pass_cost = evaluation.rule, evaluation.run, evaluation.objective.cost_of_passing
    splits = {name: rule.by_confidence(run.splits[name]) for name in evaluation.held_out_splits}
    return splits, None if pass_cost is None else Costs(tp="answer", fp="answer", fn=pass_cost, tn=pass_cost)


def _answers(evaluation: ClassEvaluation) -> Segments:
    """Where each class has its own least confidence, the rows that would be given it, in each split."""
    rule = evaluation.rule
    if not rule.decision.min_confidences:
        return {}
    splits = {name: rule.by_answer(evaluation.scores(name)) for name in evaluation.held_out_splits}
    return {label: {name: splits[name][label] for name in splits} for label in rule.subject.classes}


def _marks(splits: dict[str, Scores], costs: Costs | None) -> tuple[Shortcut, ...]:
    nobody = max(threshold_at(scores, len(scores.sweep.cuts) - 1) for scores in splits.values())
    ends = (Shortcut("Answer all", 0.0), Shortcut("Pass all on", nobody))
    if costs is None:
        return ends
    return (Shortcut("Lowest cost", choose(splits["tuning"], Goal("cost"), [], costs).cut, "cost"), *ends)


def confidence_stops(evaluation: ClassEvaluation) -> tuple[float, ...]:
    """The matrix is known at stops alone, so the marks and a typed threshold become stops too."""
    splits, costs = _splits(evaluation)
    usual = cached(splits["tuning"], "stops", lambda: stops_for(splits["tuning"], MOST_CUTS))
    decision = evaluation.rule.decision
    usual = usual[:: 1 + len(decision.min_confidences) // CLASSES_AT_EVERY_STOP]
    wanted = [
        *decision.least_confidences,
        *(mark.threshold or 0.0 for mark in _marks(splits, costs)),
    ]
    return tuple(np.union1d(usual, wanted).tolist())


def confidence_scene(study: Study, evaluation: ClassEvaluation, stops: tuple[float, ...]) -> Json:
    splits, costs = _splits(evaluation)
    captions = {name: caption(study, name) for name in splits}
    built = scene(
        splits,
        replace(WORDS, model=study.run.label, data=f"{study.title} · {study.run.spec.target}"),
        ARRANGEMENT if costs else WITHOUT_COSTS,
        captions=captions,
        figures={name: figure(metric, metric.noun) for name, metric in ANSWER_METRICS.items()},
        segments=_answers(evaluation),
        curves=CURVES,
        stops=np.array(stops),
    )
    for name, split in built["parts"].items():
        grid = _grid(study.run.splits[name], evaluation.rule, np.array(stops))
        split.update(grid={"labels": study.run.classes, **grid}, asides={}, guides={})
    return built


def _grid(scores: ClassScores, rule: ClassRule, stops: Floats) -> dict[str, list[float]]:
    """For each row, the highest stop at which it is still answered, and its cell."""
    size = scores.y_score.shape[1]
    stop = np.searchsorted(stops, rule.score(scores.y_score, {}), side="right") - 1
    cell = scores.y_true.astype(int) * size + rule.answers(scores.y_score)
    entries, entry_of_row = np.unique(stop * size**2 + cell, return_inverse=True)
    rows = compact(np.bincount(entry_of_row, scores.row_weights))
    return {"stop": (entries // size**2).tolist(), "cell": (entries % size**2).tolist(), "rows": rows}


def confidence_state(evaluation: ClassEvaluation, **more: Any) -> Json:
    rule, (splits, costs) = evaluation.rule, _splits(evaluation)
    mistake = text_field("mistake", "A mistake costs", "as in the matrix" if rule.costs else "1")
    mistake["kind"] = "fact"
    passing = text_field(
        "pass_cost", "Asking a person costs", evaluation.objective.cost_of_passing, "not set"
    )
    start, marks = "From a confidence of {threshold}", _marks(splits, costs)
    if least := rule.decision.min_confidences:
        start, marks = "With a confidence for each class,", ()
        if evaluation.objective.min_confidences and evaluation.objective.limits.min_precision is not None:
            marks = (Shortcut("Choose each for the precision", None, "precision"),)
        each = {"thresholds": least, "option": "min_confidences", "figures": ["precision", "answered"]}
        more["segments"] = {"column": "Answer", "has_no_other": True, **each}
    template = f"{start} you answer {{answered}}, and the accuracy is {{accuracy}}."
    if costs:
        template += " That costs {saving} answering all."
    return state(
        splits,
        rule.decision.min_confidence or 0.0,
        sentence(template),
        costs=costs,
        marks=marks,
        reference=0.0,
        cuts=least,
        segment_rows=_answers(evaluation),
        form={"main": [passing, mistake], "more": []},
        **more,
    )


def by_class_fields(evaluation: ClassEvaluation) -> list[Field]:
    objective, limits = evaluation.objective, evaluation.objective.limits
    box = check_field("threshold_by_class", "A confidence for each class", objective.by_class)
    if not objective.by_class:
        return [box]
    hold = f"Hold it with {share_text(limits.confidence or CONFIDENCE)} confidence"
    return [
        box,
        text_field("min_precision", "Precision at least", share_text(limits.min_precision), "no limit"),
        check_field("confidence", hold, limits.confidence is not None),
        check_field("smooth", "Choose on a smoothed curve", objective.smooth),
    ]


def by_class_message(evaluation: ClassEvaluation) -> Message | None:
    """The rule's warnings or, with none, its other note."""
    notes = evaluation.rule.notes
    if warnings := [note.text for note in notes if note.severity == "warning"]:
        return message(" ".join(warnings), True)
    return message(notes[0].text, False, button("confidence", "Hold it")) if notes else None


def confidence_options(study: Study, evaluation: ClassEvaluation, name: str, typed: Any) -> Values:
    """An edit of the explorer, as options."""
    if name == "goal" and evaluation.objective.by_class:
        return {"min_confidences": None}
    if name in ("goal", "threshold"):
        least = _marks(*_splits(evaluation))[0].threshold if name == "goal" else option_values.number(typed)
        return {"min_confidence": least or None}
    if name == "threshold_by_class" and typed and evaluation.objective.limits.min_precision is None:
        return {name: True, "min_precision": FIRST_FLOOR}
    return options_of_field(study, name, typed)
