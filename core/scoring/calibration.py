"""How near scores are to the probabilities that they look like."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ..arrays import Floats
from .intervals import clopper_pearson, share_interval
from .scores import Scores
from .sweep import Sweep

# Keeps the log-odds of a score of exactly 0 or 1 finite.
NEAREST_TO_CERTAIN = 1e-12
MOST_POINTS_FITTED = 5000


def reliability(scores: Scores, bins: int = 10) -> pd.DataFrame:
    """Mean score against share positive, in bins of about equal size that never part a tie."""
    sweep = scores.sweep
    flagged = sweep.tp + sweep.fp
    edges = np.unique(np.searchsorted(-flagged, -np.linspace(sweep.rows, 0, bins + 1)))
    positives, negatives = -np.diff(sweep.tp[edges]), -np.diff(sweep.fp[edges])
    rows = positives + negatives
    score_totals = np.add.reduceat(sweep.cuts[:-1] * -np.diff(flagged), edges[:-1])
    if scores.rows_are_exchangeable:
        intervals = list(map(clopper_pearson, positives, negatives))
    else:
        bin_of_row = np.searchsorted(sweep.cuts[edges], scores.y_score, side="right") - 1
        members = (bin_of_row == number for number in range(len(rows)))
        intervals = [share_interval(scores, scores.y_true & among, among) for among in members]
    low, high = np.transpose([interval or (np.nan, np.nan) for interval in intervals])
    return pd.DataFrame(
        {"mean_score": score_totals / rows, "share": positives / rows, "rows": rows, "low": low, "high": high}
    )


def slope_and_intercept(scores: Scores) -> tuple[float, float]:
    """Cox's slope (1 is right), and the intercept with the slope held at 1 (0 is right)."""
    sweep = scores.sweep
    if not (sweep.positives and sweep.negatives):
        return np.nan, np.nan
    log_odds, positives, rows = _points(sweep)
    ones = np.ones(len(log_odds))
    (intercept,) = _logistic_fit(ones[:, None], log_odds, positives, rows)
    of_positives, of_negatives = log_odds[positives > 0], log_odds[positives < rows]
    if of_positives.min() >= of_negatives.max() or of_positives.max() <= of_negatives.min():
        return np.nan, float(intercept)  # the classes do not overlap, so the best slope is infinite
    centred = log_odds - np.average(log_odds, weights=rows)
    _, slope = _logistic_fit(np.column_stack([ones, centred]), 0 * ones, positives, rows)
    return float(slope), float(intercept)


def _points(sweep: Sweep) -> tuple[Floats, Floats, Floats]:
    """Log-odds, positives and rows at each distinct score. Very many are pooled with their neighbours."""
    log_odds = logit(sweep.cuts[:-1].clip(NEAREST_TO_CERTAIN, 1 - NEAREST_TO_CERTAIN))
    edges = sweep.thinned(MOST_POINTS_FITTED)
    positives = -np.diff(sweep.tp[edges])
    rows = positives - np.diff(sweep.fp[edges])
    totals = np.add.reduceat(log_odds * -np.diff(sweep.tp + sweep.fp), edges[:-1])
    held = rows > 0
    return totals[held] / rows[held], positives[held], rows[held]


def _logistic_fit(design: Floats, offset: Floats, positives: Floats, rows: Floats) -> Floats:
    """Newton's method, halving any step that overshoots. scikit-learn's fit takes no offset."""

    def loss(coefficients: Floats) -> float:
        log_odds = design @ coefficients + offset
        return float(rows @ np.logaddexp(0, log_odds) - positives @ log_odds)

    found = np.zeros(design.shape[1])
    for _ in range(100):
        chance = expit(design @ found + offset)
        curvature = design.T @ (design * (rows * chance * (1 - chance))[:, None])
        step = np.linalg.lstsq(curvature, design.T @ (positives - rows * chance))[0]
        before = loss(found)
        while loss(found + step) > before:
            step /= 2
        found += step
        if np.abs(step).max() < 1e-8:
            break
    return found
