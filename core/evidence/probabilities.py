"""Can the scores be read as probabilities?"""

import numpy as np
import pandas as pd
import scipy

from ..arrays import Json
from ..cache import cached
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question, Verdict
from ..scoring.calibration import (
    calibration_intercept,
    calibration_slope,
    level_p_value,
    reliability,
    smooth_reliability,
)
from ..scoring.choosing.more_labels import more_of_the_rarer
from ..scoring.formulas import brier, log_loss, mean_of
from ..scoring.intervals.rates import Interval, Z, share_interval
from ..scoring.intervals.sampling import class_sizes, has_too_few_groups
from ..scoring.scores import Scores
from ..wording import bracketed, decimal, rough_percent

FEWEST_TO_JUDGE = 30
TOO_FEW = "Too few rows of a class to tell"
FAIR_SHIFT = 0.25  # in log-odds
FAIR_SLOPES = (0.8, 1.25)
LIKELY_SLOPES = (2 / 3, 1.5)  # where the slope's whole interval must lie for a yes
ALPHA = 0.01  # for each of the three tests
Z_OF_ALPHA = 2.58  # its two-sided normal quantile
QUESTION = Question(
    "calibration",
    "Calibration",
    "Are the scores probabilities?",
    is_about_probabilities=True,
    is_about_scores=True,
    has_any_rows=True,
)
METHOD = (
    "in up to ten bins of equal size, with 95% intervals. The smooth curve is a restricted cubic spline. A"
    " slope under 1 means scores too extreme, and an intercept under 0, with the slope held at 1, scores too"
    " high. A fault must be beyond both chance and rounding."
)


def calibration(evaluation: BinaryEvaluation, split: str | None = None) -> Finding:
    run, split = evaluation.run, split or evaluation.judged_split
    scores = run.against_rest(split, evaluation.positive)
    if risks := scores.as_probabilities():
        rows = evaluation.rows_text(split)
        return cached(scores, "calibration", lambda: _calibration(risks, run.is_inflated, split, rows))
    what = "votes" if scores.scale == "votes" else "not on a scale from 0 to 1"
    detail = f"they are {what}, but they rank rows, which is all a threshold needs"
    return Finding(QUESTION, split, None, "No", detail)


def _calibration(scores: Scores, is_inflated: bool, split: str, rows: str) -> Finding:
    (slope, error), (intercept, intercept_error) = calibration_slope(scores), calibration_intercept(scores)
    smooth = smooth_reliability(scores)
    numbers: Json = {
        "brier": brier(scores),
        "log_loss": log_loss(scores),
        "slope": slope,
        "slope_interval": _interval(slope, error),
        "intercept": intercept,
        "intercept_interval": _interval(intercept, intercept_error),
        "mean_score": mean_of(scores, scores.y_score),
        "share_positive": scores.sweep.positives / scores.sweep.rows,
        "bins": reliability(scores).to_dict("list"),
        "smooth": None if smooth is None else smooth.to_dict("list"),
    }
    verdict, lead = _verdict(scores, numbers, error)
    if is_inflated:
        verdict, lead = "bad", "No, rebalancing has inflated them"
    detail = (
        f"on {rows} they average {rough_percent(numbers['mean_score'])} where"
        f" {rough_percent(numbers['share_positive'])} are positive"
    )
    if np.isfinite(slope):
        detail += f", and the calibration slope is {decimal(slope, 2)}"
    if lead == TOO_FEW:
        detail += f"; judging them takes {more_of_the_rarer(scores, FEWEST_TO_JUDGE)}"
    return Finding(QUESTION, split, verdict, lead, detail, numbers, _table(numbers), f"On {rows}, {METHOD}")


def _interval(value: float, error: float) -> Interval | None:
    return (value - Z * error, value + Z * error) if np.isfinite(value + error) else None


def _verdict(scores: Scores, numbers: Json, error: float) -> tuple[Verdict, str]:
    slope, shift = numbers["slope"], numbers["intercept"]
    if has_too_few_groups(scores):
        return "unsure", "Too few groups to tell"
    if abs(shift) > FAIR_SHIFT and level_p_value(scores, 1, 0.0) < ALPHA:
        return "bad", f"No, they run too {'high' if shift < 0 else 'low'}"
    is_fair = FAIR_SLOPES[0] <= slope <= FAIR_SLOPES[1]
    has_enough = min(class_sizes(scores)) >= FEWEST_TO_JUDGE
    if has_enough and not is_fair and abs(slope - 1) > Z_OF_ALPHA * error:
        return "bad", f"No, they are too {'extreme' if slope < 1 else 'timid'}"
    if level_p_value(scores, 10, FAIR_SHIFT) < ALPHA:
        return "bad", "No, some ranges of scores are far off"
    if not has_enough:
        return "unsure", TOO_FEW
    slopes = numbers["slope_interval"]
    level = share_interval(scores, scores.y_true, np.ones_like(scores.y_true))
    knows_slope = slopes and LIKELY_SLOPES[0] <= slopes[0] and slopes[1] <= LIKELY_SLOPES[1]
    knows_level = level and level[1] < 2 * level[0]
    if is_fair and knows_slope and knows_level and abs(shift) <= FAIR_SHIFT:
        return "good", "Yes, closely"
    return "unsure", "No clear fault"


def _table(numbers: Json) -> pd.DataFrame:
    shares = np.array([numbers["share_positive"], 1 - numbers["share_positive"]])
    constant = "under {}, which a constant score gets".format
    rows = [
        ("Brier score", decimal(numbers["brier"], 4), constant(decimal(shares.prod(), 4))),
        ("Log loss", decimal(numbers["log_loss"], 4), constant(decimal(scipy.special.entr(shares).sum(), 4))),
        ("Slope", bracketed(numbers["slope"], numbers["slope_interval"], _two_places), "near 1"),
        ("Intercept", bracketed(numbers["intercept"], numbers["intercept_interval"], _two_places), "near 0"),
    ]
    return pd.DataFrame(rows, columns=["Figure", "Value", "Should be"])


def _two_places(value: float) -> str:
    return decimal(round(value, 2) + 0.0, 2)
