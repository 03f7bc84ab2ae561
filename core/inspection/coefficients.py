"""A linear model's weights, in the table's own columns and units."""

import math
from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..arrays import sample_rows
from ..models.encoder import CategoryTerm, Encoder, NumberTerm
from ..runs.run import Run
from ..wording import amount, counted
from .covariance import linear_predictor, standard_errors, why_no_intervals

# Past this error in the log-odds, a column parts the classes completely and its weight has no best value.
LARGEST_ERROR = 15
# Columns that correlate this closely repeat each other.
LEAST_CORRELATION, CELLS_CORRELATED = 0.99, 2_000_000
JSON_KEYS = ["column", "change", "step", "odds_ratio", "interval", "p_value"]


def step_of(number: NumberTerm) -> float:
    """The step that an odds ratio is given for: 1, or a power of ten near the standard deviation."""
    is_fine = 0 < number.deviation < 0.3 and number.fill != round(number.fill)
    return 10.0 ** math.floor(math.log10(number.deviation)) if is_fine or number.deviation >= 30 else 1.0


def _changes(encoder: Encoder) -> Iterator[tuple[dict[str, Any], dict[int, float]]]:
    """Each change to a row that is reported, and what one unit of it does to the encoded columns."""
    for number, block in encoder.blocks(NumberTerm):
        step = step_of(number)
        change = f"{counted(step, 'day')} later" if number.part == "days" else f"{amount(step)} more"
        line = {"column": number.name, "change": change, "step": step, "size": number.deviation}
        yield line | {"position": block.start}, {block.start: 1 / number.spread}
    for category, block in encoder.blocks(CategoryTerm):
        against = category.level_names[category.commonest]
        for position, level in enumerate(category.level_names):
            if position != category.commonest:
                line = {"column": category.name, "change": f"{level}, against {against}", "size": 1}
                moves = {block.start + position: 1.0, block.start + category.commonest: -1.0}
                yield line | {"level": level, "against": against, "position": block.start + position}, moves


def coefficients(run: Run, index: int) -> tuple[pd.DataFrame, float]:
    """Each number and each category, strongest first, and the intercept that goes with them.

    `coefficient` is per unit, `odds_ratio` per `step`, and a number's `effect` per standard deviation.
    """
    encoder = run.model.encoder
    weights, intercept = linear_predictor(run.model).of_class(index)
    changes = list(_changes(encoder))
    table = pd.DataFrame(
        [line for line, _ in changes],
        columns=["column", "change", "step", "size", "level", "against", "position"],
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
    for number, block in encoder.blocks(NumberTerm):
        intercept -= weights[block.start] * number.centre / number.spread
    for category, block in encoder.blocks(CategoryTerm):
        intercept += weights[block.start + category.commonest]
    return table.sort_values("effect", key=abs, ascending=False, ignore_index=True), intercept


def weights_by_class(run: Run) -> pd.DataFrame:
    """A row of weights for each class. Each is headed by the table's column that it comes from."""
    weights = [linear_predictor(run.model).of_class(index)[0] for index in range(len(run.classes))]
    return pd.DataFrame(np.array(weights), columns=run.model.encoder.source_columns)


def repeating_columns(run: Run, position: int) -> list[str]:
    """The other columns that all but repeat the encoded column at `position`, in the training rows."""
    if run.table is None:
        return []
    encoder, rows = run.model.encoder.without_text, run.splits["training"].rows
    matrix = encoder.transform(run.table.frame, sample_rows(rows, CELLS_CORRELATED // encoder.width + 1))
    matrix -= matrix.mean(axis=0)
    lengths, sources = np.linalg.norm(matrix, axis=0), encoder.source_columns
    is_alike = np.abs(matrix[:, position] @ matrix) > LEAST_CORRELATION * lengths[position] * lengths
    return [name for name in dict.fromkeys(compress(sources, is_alike)) if name != sources[position]]


def coefficient_list(run: Run, positive: str | None) -> list[dict[str, Any]]:
    """The JSON's `coefficients`: of the positive class or, with none, of each. It may be empty."""
    if run.model_spec is None or not run.model_spec.is_linear or run.model.gives_votes:
        return []
    entries = []
    for label in run.classes if positive is None else [positive]:
        table = coefficients(run, run.classes.index(label))[0]
        for line in table.astype(object).where(table.notna(), None).to_dict("records"):
            line["interval"] = None if line["p_value"] is None else [line["low"], line["high"]]
            entries.append({"class": label, **{key: line[key] for key in JSON_KEYS}})
    return entries
