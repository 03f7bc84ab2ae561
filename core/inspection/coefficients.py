"""A linear model's weights, in the table's own columns and units."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..messages import InputError
from ..models.encoding import numbers_of
from ..models.fitting import estimate, training_set
from ..models.model import Model
from ..models.predictors import Linear
from ..progress import Progress, unwatched
from ..study.run import Run

PATH_C = np.logspace(-5, 2, 15)


def weights_for(model: Model, index: int) -> tuple[Floats, float]:
    """The weights on the encoded columns, and the intercept, that raise one class's score."""
    if model.gives_votes or not isinstance(model.predictor, Linear):
        raise InputError("Only softmax, logistic regression and one-vs-rest give a class weights of its own.")
    weights, intercepts = model.predictor.weights, model.predictor.intercepts
    if len(weights) > 1:
        return weights[index], float(intercepts[index])
    sign = 1 if index else -1
    return sign * weights[0], sign * float(intercepts[0])


def coefficients(model: Model, frame: pd.DataFrame, rows: Integers, index: int) -> tuple[pd.DataFrame, float]:
    """Each unit and each category, strongest first, and the intercept that goes with them.

    `effect` puts them on one scale: a number's is that of one standard deviation.
    """
    (weights, intercept), encoder = weights_for(model, index), model.encoder
    lines: list[tuple[str, str | None, str | None, float, float]] = []
    for number, weight in zip(encoder.numbers, weights, strict=False):
        per_unit, values = weight / number.spread, numbers_of(frame[number.column], number.part, rows)
        deviation = np.where(np.isfinite(values), values, number.fill).std()
        lines.append((number.name, None, None, per_unit, per_unit * deviation))
        intercept -= per_unit * number.centre
    for category, block in zip(encoder.categories, encoder.blocks, strict=True):
        level_of_row, names = category.level_of_rows(frame, rows), category.level_names
        commonest = int(np.bincount(level_of_row[level_of_row >= 0]).argmax())
        gaps = weights[block] - weights[block][commonest]
        lines += [
            (category.name, name, names[commonest], gap, gap)
            for level, (name, gap) in enumerate(zip(names, gaps, strict=True))
            if level != commonest
        ]
        intercept += weights[block][commonest]
    table = pd.DataFrame(lines, columns=["column", "level", "against", "coefficient", "effect"])
    table = table.assign(odds_ratio=np.exp(table["coefficient"].clip(upper=700)))
    return table.sort_values("effect", key=abs, ascending=False, ignore_index=True), intercept


def coefficient_path(run: Run, index: int, progress: Progress = unwatched) -> pd.DataFrame:
    """A row for each C and a column for each encoded column, on the final model's rows."""
    model_spec, dataset = replace(run.required_model_spec, search=False), run.dataset
    encoder, real, rebalanced = training_set(dataset, run.splits["training"].rows, model_spec)
    path = []
    for step, strength in enumerate(PATH_C.tolist()):
        progress(step / len(PATH_C), f"C = {strength:.2g}")
        model = estimate(dataset, model_spec.changed({"C": strength}), encoder, real, rebalanced)
        path.append(weights_for(model, index)[0])
    return pd.DataFrame(path, index=PATH_C, columns=encoder.names)
