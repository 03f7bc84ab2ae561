"""Can the scores be read as probabilities?"""

import numpy as np
import pandas as pd

from ..scoring.calibration import reliability, slope_and_intercept
from ..scoring.metrics import brier, log_loss, mean_of
from ..study.assessment import Assessment
from ..wording import decimal, percent
from .finding import Finding

QUESTION = "Are the scores probabilities?"
FEWEST_TO_JUDGE = 30


def calibration(assessment: Assessment) -> Finding:
    run, positive = assessment.run, assessment.positive
    return run.remember(("calibration", positive), lambda: _calibration(assessment))


def _calibration(assessment: Assessment) -> Finding:
    run = assessment.run
    scores = run.parts["tuning"].against_rest(run.classes.index(assessment.positive))
    if scores.scale != "probability":
        answer = (
            "No: they are not on a scale from 0 to 1. They still rank rows, which is all that a threshold"
            " needs."
        )
        return Finding("calibration", QUESTION, answer)
    sweep, (slope, intercept) = scores.sweep, slope_and_intercept(scores)
    share, mean_score = sweep.positives / sweep.rows, mean_of(scores, scores.values)
    numbers = {
        "brier": brier(scores),
        "log_loss": log_loss(scores),
        "slope": slope,
        "intercept": intercept,
        "mean_score": mean_score,
        "share_positive": share,
        "bins": reliability(scores).to_dict("list"),
    }
    if run.is_inflated:
        verdict = "No, rebalancing has inflated them"
    elif min(sweep.positives, sweep.negatives) < FEWEST_TO_JUDGE:
        verdict = "There are too few rows to tell"
    elif abs(intercept) > 0.25:
        verdict = f"No, they run too {'high' if intercept < 0 else 'low'}"
    elif np.isnan(slope):
        verdict = "Their spread cannot be judged"
    else:
        verdict = (
            "Roughly, but they are too extreme"
            if slope < 0.8
            else "Roughly, but they are too timid"
            if slope > 1.25
            else "Yes, closely"
        )
    answer = (
        f"{verdict}: they average {percent(mean_score)} where {percent(share)} of rows are positive, "
        f"and the calibration slope is {decimal(slope, 2)}."
    )
    constant_loss = -(share * np.log(share) + (1 - share) * np.log(1 - share))
    table = pd.DataFrame(
        [
            (
                "Brier score",
                decimal(numbers["brier"], 4),
                f"under {decimal(share * (1 - share), 4)}, a constant's",
            ),
            ("Log loss", decimal(numbers["log_loss"], 4), f"under {decimal(constant_loss, 4)}, a constant's"),
            ("Slope", decimal(slope, 2), "1"),
            ("Intercept", decimal(intercept, 2), "0"),
        ],
        columns=["Figure", "Value", "Should be"],
    )
    return Finding(
        "calibration",
        QUESTION,
        answer,
        numbers,
        table,
        "On the tuning rows, in up to ten bins of equal size, with 95% intervals.",
    )
