"""A linear model's weights, in the table's own columns and units."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..arrays import Floats
from ..messages import InputError
from ..models.encoder import Encoder, NumberTerm
from ..models.fitting import estimate_path, training_set
from ..models.pipeline import Model
from ..models.predictors import Linear
from ..progress import Progress, unwatched
from ..runs.run import Run
from ..wording import amount, counted
from .covariance import standard_errors, why_no_intervals
from .stoppable import stoppable

PATH_C = np.logspace(-5, 2, 15)
# Past this error in the log-odds, a column parts the classes completely and its weight has no best value.
LARGEST_ERROR = 15
JSON_KEYS = ["column", "change", "step", "odds_ratio", "interval", "p_value"]


def weights_for(model: Model, index: int) -> tuple[Floats, float]:
    """The weights on the encoded columns, and the intercept, that raise one class's score."""
    if model.gives_votes or not isinstance(model.predictor, Linear):
        raise InputError("Only softmax, logistic regression and one-vs-rest give a class weights of its own.")
    weights, intercepts = model.predictor.weights, model.predictor.intercepts
    if len(weights) > 1:
        return weights[index], float(intercepts[index])
    sign = 1 if index else -1
    return sign * weights[0], sign * float(intercepts[0])


def step_of(number: NumberTerm) -> float:
    """One unit, or a power of ten near the column's spread where one unit is far from that."""
    is_fine = 0 < number.deviation < 0.3 and number.fill != round(number.fill)
    return 10.0 ** math.floor(math.log10(number.deviation)) if is_fine or number.deviation >= 30 else 1.0


def _changes(encoder: Encoder) -> Iterator[tuple[dict[str, Any], dict[int, float]]]:
    """Each change to a row that is reported, and what one unit of it does to the encoded columns."""
    for position, number in enumerate(encoder.numbers):
        step = step_of(number)
        change = f"{counted(step, 'day')} later" if number.part == "days" else f"{amount(step)} more"
        line = {"column": number.name, "change": change, "step": step, "size": number.deviation}
        yield line, {position: 1 / number.spread}
    for category, block in zip(encoder.categories, encoder.blocks, strict=True):
        against = category.level_names[category.commonest]
        for position, level in enumerate(category.level_names):
            if position != category.commonest:
                line = {"column": category.name, "change": f"{level}, against {against}", "size": 1}
                moves = {block.start + position: 1.0, block.start + category.commonest: -1.0}
                yield line | {"level": level, "against": against}, moves


def coefficients(run: Run, index: int) -> tuple[pd.DataFrame, float]:
    """Each number and each category, strongest first, and the intercept that goes with them.

    `coefficient` is per unit, `odds_ratio` per `step`, and a number's `effect` per standard deviation.
    """
    model, encoder = run.model, run.model.encoder
    weights, intercept = weights_for(model, index)
    if len(run.classes) > 2 and isinstance(model.predictor, Linear) and model.predictor.link == "logit":
        weights = weights - model.predictor.weights.mean(axis=0)
        intercept -= model.predictor.intercepts.mean()
    changes = list(_changes(encoder))
    table = pd.DataFrame(
        [line for line, _ in changes], columns=["column", "change", "step", "size", "level", "against"]
    )
    per_unit = np.array([sum(weights[at] * by for at, by in moves.items()) for _, moves in changes])
    steps, errors = table["step"].astype(float).fillna(1).to_numpy(), np.full(len(table), np.nan)
    if changes and why_no_intervals(run) is None:
        contrasts = pd.DataFrame([moves for _, moves in changes], columns=range(encoder.width))
        errors = standard_errors(run, index, contrasts.astype(float).fillna(0).to_numpy())
        errors[errors * table["size"].to_numpy() > LARGEST_ERROR] = np.nan
    margins = ndtri(0.975) * errors
    low, odds_ratio, high = np.exp((steps * [per_unit - margins, per_unit, per_unit + margins]).clip(max=700))
    table = table.assign(
        coefficient=per_unit,
        log_odds=per_unit * steps,
        effect=per_unit * table["size"].astype(float),
        odds_ratio=odds_ratio,
        low=low,
        high=high,
        p_value=2 * ndtr(-np.abs(per_unit / errors)),
    )
    intercept -= sum(weights[at] * term.centre / term.spread for at, term in enumerate(encoder.numbers))
    intercept += sum(
        weights[b.start + c.commonest] for c, b in zip(encoder.categories, encoder.blocks, strict=True)
    )
    return table.sort_values("effect", key=abs, ascending=False, ignore_index=True), intercept


def coefficient_list(run: Run, positive: str | None) -> list[dict[str, Any]]:
    """The JSON's `coefficients`: of the positive class or, with none, of each. It may be empty."""
    if run.model_spec is None or not run.model_spec.is_linear or run.model.gives_votes:
        return []
    entries = []
    for label in run.classes if positive is None else [positive]:
        table = coefficients(run, run.classes.index(label))[0]
        for line in table.astype(object).where(table.notna(), None).to_dict("records"):
            line["interval"] = line["p_value"] if line["p_value"] is None else [line["low"], line["high"]]
            entries.append({"class": label, **{key: line[key] for key in JSON_KEYS}})
    return entries


@stoppable(lambda run, index: [run.required_model_spec] * len(PATH_C))
def coefficient_path(run: Run, index: int, progress: Progress = unwatched) -> pd.DataFrame:
    """A row for each C and a column for each encoded column, on the final model's rows."""
    model_spec, dataset = replace(run.required_model_spec, search=False), run.dataset
    encoder, real, rebalanced = training_set(dataset, run.splits["training"].rows, model_spec)
    specs = [model_spec.changed({"C": strength}) for strength in PATH_C.tolist()]
    models, path = estimate_path(dataset, specs, encoder, real, rebalanced), []
    for step, strength in enumerate(PATH_C.tolist()):
        progress(step / len(PATH_C), f"C = {strength:.2g}")
        path.append(weights_for(next(models), index)[0])
    return pd.DataFrame(path, index=PATH_C, columns=encoder.names)
