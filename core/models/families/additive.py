"""The additive model: logistic or softmax regression on a learnt curve of each number."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ..components import outputs_for
from ..encoder import CurveTerm, Encoder, NumericTerm, numbers_of
from ..encoder.curve_fitting import MOST_CELLS, MOST_ROWS, fit_curves, rows_for_curves
from .family import Workload
from .linear import LOGISTIC


def curve_inputs(
    encoder: Encoder,
    frame: pd.DataFrame,
    rows: Integers,
    y_true: Integers,
    weights: Floats | None,
    most_rows: int = MOST_ROWS,
) -> tuple[Floats, Floats, Integers, Floats | None]:
    """The arguments of `fit_curves`, from training rows and their classes and weights."""
    some = rows_for_curves(y_true, len(encoder.numbers), most_rows)
    numbers = np.array([numbers_of(frame[term.column], term.part, rows[some]) for term in encoder.numbers]).T
    one_hot = Encoder(encoder.categories).transform(frame, rows[some])
    return numbers, one_hot, y_true[some], None if weights is None else weights[some]


def _with_curves(
    encoder: Encoder, frame: pd.DataFrame, rows: Integers, y_true: Integers, weights: Floats | None
) -> Encoder:
    """The encoder with a curve in place of each standardised number."""
    if not encoder.numbers:
        return encoder
    curves = fit_curves(*curve_inputs(encoder, frame, rows, y_true, weights))
    terms = [
        CurveTerm(term.column, term.part, tuple(own))
        for term, own in zip(encoder.numbers, curves, strict=True)
    ]
    return Encoder((*terms, *(term for term in encoder.terms if not isinstance(term, NumericTerm))))


def _workload(settings: dict[str, Any], rows: int, width: int, classes: int) -> Workload:
    sample = min(rows, MOST_ROWS, MOST_CELLS // width)
    plain, final = (LOGISTIC.workload(settings, size, width, classes) for size in (sample, rows))
    smoothing = width * outputs_for(classes) * (1e-3 + 1e-7 * sample)
    seconds = plain.seconds + smoothing + 2e-8 * rows * width + final.seconds
    return Workload(seconds, max(plain.bytes + 40 * sample * width, final.bytes))


ADDITIVE = replace(
    LOGISTIC,
    name="additive",
    label="additive model",
    many_class_label=None,
    parameters=tuple(each for each in LOGISTIC.parameters if each.name != "scale"),
    refine_encoder=_with_curves,
    workload=_workload,
    views=("Curves", "One row", "Importance", "Boundary", "Search"),
    quicker_models=("logistic",),
)
