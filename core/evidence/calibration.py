"""Can the scores be read as probabilities?"""

from typing import Any

import numpy as np
import pandas as pd

from ..memo import remember
from ..scoring.calibration import reliability, slope_and_intercept
from ..scoring.formulas import brier, log_loss, mean_of
from ..scoring.sampling import class_sizes
from ..scoring.scores import Scores
from ..study.evaluation import BinaryEvaluation
from ..wording import decimal, percent
from .finding import Finding

FEWEST_TO_JUDGE = 30
FAIR_INTERCEPT = 0.25
FAIR_SLOPES = (0.8, 1.25)
METHOD = (
    "On the tuning rows, in up to ten bins of equal size, with 95% intervals. A slope under 1 means scores"
    " too extreme, and an intercept under 0 scores too high."
)


def calibration(evaluation: BinaryEvaluation) -> Finding:
    run = evaluation.run
    scores = run.against_rest("tuning", evaluation.positive)
    if risks := scores.as_probabilities():
        return remember(scores, "calibration", lambda: _calibration(risks, run.is_inflated))
    what = "votes" if scores.scale == "votes" else "not on a scale from 0 to 1"
    return Finding("calibration", f"No, they are {what}, but they rank rows, which is all a threshold needs.")


def _calibration(scores: Scores, is_inflated: bool) -> Finding:
    slope, intercept = slope_and_intercept(scores)
    numbers = {
        "brier": brier(scores),
        "log_loss": log_loss(scores),
        "slope": slope,
        "intercept": intercept,
        "mean_score": mean_of(scores, scores.y_score),
        "share_positive": scores.sweep.positives / scores.sweep.rows,
        "bins": reliability(scores).to_dict("list"),
    }
    verdict = "No, rebalancing has inflated them" if is_inflated else _verdict(scores, slope, intercept)
    answer = (
        f"{verdict}: they average {percent(numbers['mean_score'])} where"
        f" {percent(numbers['share_positive'])} of rows are positive, and the calibration slope is"
        f" {decimal(slope, 2)}."
    )
    return Finding("calibration", answer, numbers, _table(numbers), METHOD)


def _verdict(scores: Scores, slope: float, intercept: float) -> str:
    if min(class_sizes(scores)) < FEWEST_TO_JUDGE:
        return "There are too few rows of a class to tell"
    if abs(intercept) > FAIR_INTERCEPT:
        return f"No, they run too {'high' if intercept < 0 else 'low'}"
    if np.isnan(slope):
        return "Only their average can be judged"
    if FAIR_SLOPES[0] <= slope <= FAIR_SLOPES[1]:
        return "Yes, closely"
    return f"Only on average, for they are too {'extreme' if slope < 1 else 'timid'}"


def _table(numbers: dict[str, Any]) -> pd.DataFrame:
    shares = np.array([numbers["share_positive"], 1 - numbers["share_positive"]])
    constant = "under {}, which a constant score gets".format
    rows = [
        ("Brier score", decimal(numbers["brier"], 4), constant(decimal(shares.prod(), 4))),
        ("Log loss", decimal(numbers["log_loss"], 4), constant(decimal(-shares @ np.log(shares), 4))),
        ("Slope", decimal(numbers["slope"], 2), "near 1"),
        ("Intercept", decimal(round(numbers["intercept"], 2) + 0.0, 2), "near 0"),
    ]
    return pd.DataFrame(rows, columns=["Figure", "Value", "Should be"])
