"""The scene and the state of a strip for each of several labels. web/labels.js draws them."""

import hashlib
from typing import Any

import numpy as np

from ...arrays import Json
from ...cache import cached
from ...labels.averages import shown_figures
from ...labels.label_set import LabelSet, evaluation_of
from ...rules.evaluation import BinaryEvaluation
from ...rules.form_fields import Field
from ...study.study import Study
from .axes import FEW_BARS, axes_for, histogram
from .form import threshold_form
from .formulas_shown import figures_in
from .scene import Packed, pack, price_terms
from .stops import stops_for, table_at

STRIP_CUTS = 300
VARIES = "varies"


def strips_scene(labels: LabelSet, split: str) -> Packed:
    """A list with each label's scene, which is serialised once for each run."""

    def packed(study: Study) -> Packed:
        evaluation = evaluation_of(study)
        key = ("strip", split, evaluation.positive, evaluation.rule.decision.derived)
        return cached(study.run, key, lambda: pack(_scene(evaluation, split)))

    parts = labels.map(packed).values()
    digest = hashlib.sha256("".join(part.id for part in parts).encode()).hexdigest()[:16]
    return Packed(digest, f"[{','.join(part.json for part in parts)}]")


def _scene(evaluation: BinaryEvaluation, split: str) -> Json:
    """As much of the explorer's scene as a segment's strip reads. The label is its one segment."""
    tuning, scores = evaluation.tuning, evaluation.splits[split]
    stops = stops_for(tuning, STRIP_CUTS)
    axis = axes_for(tuning, stops, "Score")[0]
    bars = {axis["name"]: histogram(scores, axis, FEW_BARS)}
    return {
        "segments": [evaluation.run.spec.target],
        "sign": tuning.sign,
        "axes": [axis],
        "table": table_at({split: scores}, stops),
        "parts": {split: {"histograms": bars, "segment_histograms": [bars]}},
    }


def strips_state(labels: LabelSet, split: str, **more: Any) -> Json:
    figures = figures_in(labels.first.evaluation.words)
    return {
        "part": split,
        "figures": {name: figures[name] for name in shown_figures(labels)},
        "labels": [_state(each, split, label in labels.rare) for label, each in labels.evaluations.items()],
        **more,
    }


def _state(evaluation: BinaryEvaluation, split: str, is_rare: bool) -> Json:
    """A rule with several cut-offs has its figures from here, and its handles on the Threshold page."""
    outcomes, costs = evaluation.outcomes(split), evaluation.objective.costs
    return {
        "threshold": evaluation.cut,
        "exact": table_at({split: evaluation.splits[split]}, np.array([evaluation.cut])),
        "costs": costs and price_terms(costs),
        "fixed": None
        if evaluation.rule.has_one_cut
        else {**outcomes.after_review.counts.as_dict(), "cost": outcomes.cost or 0},
        "remark": "too few" if is_rare else "" if evaluation.rule.has_one_cut else "several cut-offs",
    }


def form_for_all(labels: LabelSet) -> dict[str, list[Field]]:
    """The Threshold page's goal, costs and limits. A field in which the labels differ says so."""
    common = [study for label, study in labels.studies.items() if label not in labels.borrowers]
    forms = [threshold_form(study, evaluation_of(study)) for study in common or labels.studies.values()]
    by_name = [{field["name"]: field for field in (*form["main"], *form["more"])} for form in forms]

    def merged(field: Field) -> Field:
        if all(fields[field["name"]].get("value") == field.get("value") for fields in by_name):
            return field
        if field["kind"] == "select":
            return field | {"value": VARIES, "options": [[VARIES, "Varies"], *field["options"]]}
        return field | {"value": "", "hint": VARIES}

    return {
        part: [merged(field) for field in forms[0][part] if all(field["name"] in each for each in by_name)]
        for part in ("main", "more")
    }
