"""How near scores are to the probabilities that they look like."""

import numpy as np
import pandas as pd

from .intervals import clopper_pearson
from .scores import Scores

# Keeps the log-odds of a score of exactly 0 or 1 finite.
NEAREST_TO_CERTAIN = 1e-12


def reliability(scores: Scores, bins: int = 10) -> pd.DataFrame:
    """Mean score against share positive, in bins of about equal size that never part a tie."""
    sweep = scores.sweep
    flagged, caught = sweep.tp + sweep.fp, sweep.tp
    edges = np.unique(np.searchsorted(-flagged, -np.linspace(sweep.rows, 0, bins + 1)))
    rows, positives = -np.diff(flagged[edges]), -np.diff(caught[edges])
    score_below = np.append(0, np.cumsum(sweep.cuts[:-1] * -np.diff(flagged)))
    table = pd.DataFrame(
        {"mean_score": np.diff(score_below[edges]) / rows, "share": positives / rows, "rows": rows}
    )
    worth = 1.0
    if scores.weights is not None and not scores.weights_are_counts:
        worth = scores.weights.sum() / np.dot(scores.weights, scores.weights)
    bounds = [clopper_pearson(share, size * worth) for share, size in zip(table["share"], rows, strict=True)]
    return table.assign(low=[low for low, _ in bounds], high=[high for _, high in bounds])


def slope_and_intercept(scores: Scores) -> tuple[float, float]:
    """Cox's slope (1 is right), and the intercept with the slope held at 1 (0 is right)."""
    from scipy.optimize import brentq
    from scipy.special import expit, logit
    from sklearn.linear_model import LogisticRegression

    log_odds = logit(scores.values.clip(NEAREST_TO_CERTAIN, 1 - NEAREST_TO_CERTAIN))
    weights, sweep = scores.row_weights, scores.sweep
    if not (sweep.positives and sweep.negatives):
        return np.nan, np.nan
    intercept = brentq(lambda shift: np.dot(weights, expit(log_odds + shift)) - sweep.positives, -60, 60)
    positive, negative = log_odds[scores.truth], log_odds[~scores.truth]
    if positive.min() >= negative.max() or positive.max() <= negative.min():
        return np.nan, intercept
    line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
    return float(line.fit(log_odds[:, None], scores.truth, weights).coef_[0, 0]), intercept
