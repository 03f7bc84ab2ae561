"""Brings a study in format 1 up to format 2, so that it gives the figures and decisions that it gave."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Integers, Json
from ...dataset.dataset import Dataset
from ...dataset.folds import Splitter
from ...dataset.splits import build_splitter
from ...messages import Note
from ...models.fitting import fit, with_bayes_shift
from ...models.parameters import parameter_text
from ...models.pipeline import Model
from ...models.samplers import Sampler
from ...models.spec import ModelSpec
from ...models.threads import one_thread_a_fit
from ...runs.run import Run
from .manifest import Arrays

OPTION_NAMES = {"scores": "score", "class_scores": "class_score", "skip_classes": "skip_class"}
ARRAY_NAMES = {"y_true": "truth", "y_score": "values", "amount": "cost"}
COLUMN = {
    "decimal": ".",
    "date_format": None,
    "source": None,
    "formatted": False,
    "time_zone": None,
    "last_year": 2068,
}
# Notes named the command's options in brackets.
FLAGS = re.compile(r" \(--[a-z][^()]*\)")


def upgraded(old: Json, old_arrays: Arrays) -> tuple[Json, Arrays]:
    def arrays(run: int, name: str) -> Any:
        array = old_arrays(run, re.sub("|".join(ARRAY_NAMES), lambda found: ARRAY_NAMES[found[0]], name))
        # Low probabilities were stored as 1 - score.
        is_complement = name.endswith("y_score") and _is_complement(old["runs"][run])
        return np.round(array - 1, 15) if is_complement else array

    first, table = old["runs"][0], old["table"]
    named = [*first["task"]["scores"], *(column for _, column in first["task"]["class_scores"])]
    # With no table to ask, scores that are all 0 or 1 may have been written as yes and no.
    kind = "category" if np.isin(old_arrays(0, "tuning/values"), (0, 1)).all() else "number"
    kinds = (
        first["facts"]["features"]
        | dict.fromkeys(first["task"]["cost_columns"], "number")
        | dict.fromkeys(named, kind)
    )
    rules = table["rules"] if table else {name: {"kind": kind} for name, kind in kinds.items()}
    columns = {name: COLUMN | rule for name, rule in rules.items()}
    runs = [_run(run, columns) for run in old["runs"]]
    weights = old_arrays(0, "tuning/weights")
    tuning_rows = len(old_arrays(0, "tuning/rows")) if weights is None else float(weights.sum())
    return {
        **old,
        "name": first["facts"]["table_name"],
        "options": runs[0]["options"] | _rule_options(old["decision"], first, tuning_rows),
        "cuts": {"threshold": old["decision"]["threshold"] or 0.0} if old["decision"]["per_row"] else {},
        "columns": columns,
        "table": table and {"reading": table["reading"], "notes": _notes(table["notes"])},
        "runs": runs,
    }, arrays


def _is_complement(run: Json) -> bool:
    return bool(run["task"]["lower_is_positive"] and run["scale"] == "probability")


def _notes(notes: list[Json]) -> list[Json]:
    return [{**note, "text": FLAGS.sub("", note["text"]), "options": ()} for note in notes]


def _run(old: Json, columns: Json) -> Json:
    task = old["task"]
    options = {OPTION_NAMES.get(name, name): value for name, value in task.items() if name != "cost_columns"}
    # No identifier or marks were followed unasked. Training again will follow them.
    resolved = options | {"split_random": True}
    if recipe := old["recipe"]:
        options |= {name: value for name, value in recipe.items() if name != "params"}
        options["param"] = [
            [name, parameter_text(name, value)] for name, value in model_spec_of(recipe).params
        ]
    elif task["split_group"]:
        options = resolved  # the group served the intervals alone
    formats = [
        {
            "column": name,
            "kind": "text" if columns[name]["kind"] == "category" else "number",
            "words": (),
            "label": None,
            "predicted": None,
            "decimal": columns[name]["decimal"],
        }
        for name in (*task["scores"], *(column for _, column in task["class_scores"]))
    ]
    return {
        **old,
        "options": options,
        "resolved": resolved,
        "guessed": (),
        "score_formats": formats,
        "cost_columns": task["cost_columns"],
        "facts": {**old["facts"], "notes": _notes(old["facts"]["notes"]), "labels_are_text": None},
        "notes": _notes(old["notes"]),
        "scale": "complement" if _is_complement(old) else old["scale"],
        "sign": -1 if task["lower_is_positive"] else 1,
        "splits": old["parts"],
        "amounts": task["cost_columns"],
        "categories": {},
        "model": None,
    }


def _rule_options(decision: Json, run: Json, tuning_rows: float) -> Json:
    limits, classes, threshold = dict(decision["limits"]), decision["class_rule"], decision["threshold"]
    if (share := limits.pop("max_flagged_share")) is not None:
        limits["max_flagged"] = f"{share * 100:.15g}%"
    elif limits["max_flagged"] is not None:
        limits["per_rows"] = limits["per_rows"] or tuning_rows
    if threshold is not None and run["task"]["lower_is_positive"] and not decision["per_row"]:
        threshold = round(1 - threshold, 15) if _is_complement(run) else -threshold
    return {
        **{name: decision[name] for name in ("goal", "beta", "per_row")},
        **limits,
        **decision["questions"],
        "positive": decision["positive"] or run["facts"]["default_positive"],
        "cost": decision["costs"],
        "threshold": threshold,
        "class_cost": classes["costs"],
        "min_confidence": classes["min_confidence"],
        "pass_cost": classes["pass_cost"],
        "confidence_of": "top" if classes["costs"] and classes["min_confidence"] is not None else "answer",
    }


def with_model(run: Run) -> Run:
    """Format 1 holds no model, so it is fitted again and checked against the stored test scores."""
    if not (run.model_spec and run.source):
        return run
    dataset, test = run.source, run.splits["test"]
    model = _refit(dataset, build_splitter(dataset), run.splits["training"].rows, run.model_spec)
    if np.allclose(model.score(dataset.table.frame, test.rows), test.y_score, atol=1e-4):
        return replace(run, fitted=model)
    text = (
        "With the libraries installed here, the model no longer gives the scores saved in this study. The"
        " figures stand, but new rows cannot be decided until it is trained again."
    )
    return replace(run, notes=(*run.notes, Note("model-differs", text, "warning")))


class UnrepeatedDataset(Dataset):
    """A dataset as the first release trained on it: a count was only a weight."""

    case_counts = None


class FirstReleaseSpec(ModelSpec):
    """In the first release ADASYN added to every class or none, and trees got standardised numbers."""

    months_for_a_season = 0

    @property
    def scale_below(self) -> float:
        return super().scale_below if self.is_linear else math.inf

    @property
    def sampler(self) -> Sampler:
        return replace(super().sampler, tries_classes_alone=False)


def _refit(dataset: Dataset, splitter: Splitter, training_rows: Integers, model_spec: ModelSpec) -> Model:
    """The model as the first release fitted it."""
    # The shift was Bayes' for every family. `fit` still gives an isotonic curve from three inner folds.
    undoes_shift = model_spec.calibrate == "prior"
    released = FirstReleaseSpec(**vars(replace(model_spec, calibrate=None) if undoes_shift else model_spec))
    with one_thread_a_fit():
        model = fit(UnrepeatedDataset(**vars(dataset)), splitter, training_rows, released)
    return with_bayes_shift(model) if undoes_shift else model


def model_spec_of(recipe: Mapping[str, Any]) -> ModelSpec:
    """The stored model settings. A parameter past today's limit is clipped, which has the same effect."""
    bare, params = ModelSpec(**{**recipe, "params": ()}), dict(recipe["params"])
    for name, value in params.items():
        parameter = bare.parameters[name]
        span = parameter.whole if isinstance(value, int) and parameter.whole else parameter.real
        if span and isinstance(value, int | float) and not parameter.allows(value):
            params[name] = min(max(value, span[0]), span[1])
    return bare.changed(params)
