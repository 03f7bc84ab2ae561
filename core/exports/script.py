"""A short scikit-learn script that repeats the run, and the tidied rows that it reads."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from ..evidence.rows import unused_name
from ..messages import InputError
from ..models.encoding import MOST_LEVELS, numbers_of
from ..models.recipe import Recipe
from ..models.treatments import typed_class_weights
from ..study.assessment import Assessment
from ..study.run import Run
from ..study.study import Study
from .spreadsheets import to_csv
from .templates import render

SAMPLERS = {
    "over": ["RandomOverSampler"],
    "under": ["RandomUnderSampler"],
    "smote": ["SMOTE"],
    "borderline": ["BorderlineSMOTE"],
    "adasyn": ["ADASYN"],
    "smote-tomek": ["SMOTE", "TomekLinks"],
    "smote-enn": ["SMOTE", "EditedNearestNeighbours"],
}
CLEANERS = ("TomekLinks", "EditedNearestNeighbours")


def check_script(study: Study) -> None:
    recipe = study.run.recipe
    if recipe is None:
        return
    _ = study.run.problem
    if recipe.imbalance == "smotenc" or recipe.calibrate in ("sigmoid", "isotonic"):
        step = "SMOTE-NC" if recipe.imbalance == "smotenc" else f"{recipe.calibrate} calibration"
        raise InputError(
            f"A short script cannot repeat {step} exactly. The saved study and the model export can."
        )


def script(study: Study, rows_name: str) -> tuple[str, bytes]:
    check_script(study)
    run, assessment = study.run, study.assessment
    features, numbers = _features(run) if run.recipe else (_own_scores(run), [])
    ours = _bookkeeping(run)
    names = {name: unused_name(name, features.columns) for name in ours}
    used = np.unique(np.concatenate([scores.rows for scores in run.parts.values()]))
    rows = pd.concat(
        [pd.DataFrame({names[name]: values for name, values in ours.items()}), features], axis=1
    ).iloc[used]
    costs = study.decision.costs
    cost_names = {column: names[f"cost {index + 1}"] for index, column in enumerate(run.task.cost_columns)}
    source = render(
        "script.py.jinja",
        rows_name=rows_name,
        header=list(rows.columns),
        names=names,
        numbers=numbers,
        categories=[name for name in features if name not in numbers],
        classes=list(run.classes),
        rule=assessment if isinstance(assessment, Assessment) else None,
        class_rule=study.decision.class_rule,
        prices=study.decision.per_row
        and costs
        and {
            k: f"rows[{cost_names[v]!r}]" if isinstance(v, str) else repr(v)
            for k, v in costs.as_dict().items()
        },
        training=run.recipe and _training(run, run.recipe),
        scores=list(features),
    )
    return source, to_csv(rows)


def _features(run: Run) -> tuple[pd.DataFrame, list[str]]:
    """Dates become days, month and weekday, as the app encodes them."""
    frame, every_row = run.problem.table.frame, np.arange(len(run.problem.truth))
    encoder = run.model.encoder
    numbers = {term.name: numbers_of(frame[term.column], term.part, every_row) for term in encoder.numbers}
    categories = {}
    for term in encoder.categories:
        column = frame[term.column]
        if term.part != "value":
            column = (
                getattr(column.dt, term.part)
                .map("{:02.0f}".format, na_action="ignore")
                .astype("str")
                .fillna("unknown")
            )
        categories[term.name] = column
    return pd.DataFrame({**numbers, **categories}).replace([np.inf, -np.inf], np.nan), list(numbers)


def _own_scores(run: Run) -> pd.DataFrame:
    scores = run.parts["tuning"]
    names = ["score"] if scores.values.ndim == 1 else [f"score {index}" for index in range(len(run.classes))]
    return pd.DataFrame(scores.values, index=scores.rows, columns=names).reindex(range(scores.rows.max() + 1))


def _bookkeeping(run: Run) -> dict[str, Any]:
    size = len(run.problem.truth) if run.recipe else run.parts["tuning"].rows.max() + 1

    def spread(read: Any, dtype: type) -> Any:
        values = np.zeros(size, dtype)
        for scores in run.parts.values():
            values[scores.rows] = read(scores)
        return values

    columns = {"class": spread(lambda scores: scores.truth, int)}
    if run.fold_of_row is not None:
        columns["fold"] = fold = np.zeros(size, int)
        fold[run.parts["tuning"].rows], fold[run.parts["test"].rows] = run.fold_of_row + 1, -1
    if run.parts["tuning"].weights is not None:
        columns["weight"] = spread(lambda scores: scores.weights, float)
    for index, name in enumerate(run.task.cost_columns):
        columns[f"cost {index + 1}"] = spread(lambda scores, name=name: scores.amounts[name], float)
    return columns


def _call(estimator: Any) -> str:
    defaults = inspect.signature(type(estimator)).parameters
    changed = {k: v for k, v in estimator.get_params(deep=False).items() if v != defaults[k].default}
    arguments = [
        f"{k}={_call(v) if hasattr(v, 'fit') else 'np.inf' if v == np.inf else repr(v)}"
        for k, v in changed.items()
    ]
    return f"{type(estimator).__name__}({', '.join(arguments)})"


def _training(run: Run, recipe: Recipe) -> dict[str, Any]:
    model = run.model
    estimator, did_nothing = model.estimator, any(note.code == "nothing-to-do" for note in model.notes)
    parts = [
        estimator,
        *(
            [estimator.estimator]
            if recipe.model in ("ovr", "ovo") and hasattr(estimator, "estimators_")
            else []
        ),
    ]
    samplers = [] if did_nothing else SAMPLERS.get(recipe.imbalance, [])
    is_weighted = recipe.imbalance == "weights" or recipe.param("class_weight") is not None
    typed = recipe.param("class_weight", "balanced")
    return {
        "imports": [(type(part).__module__.split("._")[0], type(part).__name__) for part in parts]
        + [
            (f"imblearn.{'under' if name in (*CLEANERS, 'RandomUnderSampler') else 'over'}_sampling", name)
            for name in samplers
        ],
        "estimator": _call(estimator),
        "is_wrapped": len(parts) > 1,
        "method": "predict_proba" if hasattr(estimator, "predict_proba") else "decision_function",
        "scale": recipe.param("scale", True),
        "most_levels": MOST_LEVELS,
        "sampler": samplers[0] if samplers else None,
        "cleaner": samplers[1] if len(samplers) > 1 else None,
        "neighbours": recipe.param("k_neighbors", 5),
        "ratio": recipe.param("sampling_strategy", 1),
        "class_weights": is_weighted
        and (typed if typed == "balanced" else typed_class_weights(typed, run.classes).tolist()),
        "undo_shift": model.calibrator is not None,
        "counts": run.task.count is not None,
        "forward": run.task.split_time is not None or not run.fold_of_row.any()
        if run.fold_of_row is not None
        else False,
        "single_tree": recipe.model == "tree",
        "searched": recipe.search,
        "seed": run.task.seed,
    }
