"""How near scores are to the probabilities that they look like."""

from itertools import pairwise

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats, Integers
from .intervals.rates import clopper_pearson, group_widening, share_interval
from .intervals.sampling import class_sizes, sum_of_squares
from .scores import Scores
from .sweep import Sweep

# Keeps the log-odds of a score of exactly 0 or 1 finite.
NEAREST_TO_CERTAIN = 1e-12
MOST_POINTS_FITTED = 5000
FEWEST_SCORES_SMOOTHED = 10


def reliability(scores: Scores, bins: int = 10) -> pd.DataFrame:
    """Mean score against share positive, in bins of about equal size that never part a tie."""
    sweep = scores.sweep
    flagged = sweep.tp + sweep.fp
    edges = _edges(sweep, bins)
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


def _edges(sweep: Sweep, bins: int) -> Integers:
    return np.unique(np.searchsorted(-(sweep.tp + sweep.fp), -np.linspace(sweep.rows, 0, bins + 1)))


def _rounding_of(sweep: Sweep) -> float:
    """How far saving them to a few decimals may have moved the scores. A handful of values are labels."""
    values = sweep.cuts[:-1]
    if len(values) > 10_001:
        return 0.0
    places = range(1 if len(values) >= 5 else 2, 5)
    return next((0.5 / 10**n for n in places if np.abs(values - values.round(n)).max() < 1e-7), 0.0)


def design_effect(scores: Scores, residuals: Floats, variances: Floats) -> float:
    """How many times the variance of a total exceeds what so many independent rows would give."""
    weights = scores.row_weights
    if scores.rows_are_exchangeable or not weights @ variances:
        return 1.0
    expected = float((weights if scores.weights_are_counts else weights**2) @ variances)
    variance = max(sum_of_squares(scores, residuals), expected)
    return float(variance / (weights @ variances)) * group_widening(scores) ** 2


def level_p_value(scores: Scores, bins: int, slack: float) -> float:
    """The p-value, over all the bins, that each holds as many positives as its scores predict.

    A gap does not count if rounding and a shift of `slack` in the log-odds would explain it.
    """
    sweep, rounding = scores.sweep, _rounding_of(scores.sweep)
    edges, flagged = _edges(sweep, bins), sweep.tp + sweep.fp
    p_values = [1.0]
    for first, last in pairwise(edges):
        rows, hits = flagged[first] - flagged[last], sweep.tp[first] - sweep.tp[last]
        if rows <= 0:
            continue
        sizes, values = -np.diff(flagged[first : last + 1]), sweep.cuts[first:last]
        predicted = [sizes @ (values + side * rounding).clip(0, 1) / rows for side in (-1, 1)]
        log_odds = scipy.special.logit(np.clip(predicted, 0, 1))
        low, high = scipy.special.expit([log_odds[0] - slack, log_odds[1] + slack])
        effect = 1.0
        if not scores.rows_are_exchangeable:
            among, seen = (scores.y_score >= values[0]) & (scores.y_score <= values[-1]), hits / rows
            spread = max(seen * (1 - seen), high * (1 - high))
            effect = design_effect(scores, among * (scores.y_true - seen), among * spread)
        hits, others = hits / effect, (rows - hits) / effect
        # The binomial's two tails, which take fractions of a row.
        p_values.append(scipy.special.betainc(hits, others + 1, high) if hits > 0 else 1.0)
        p_values.append(scipy.special.betainc(others, hits + 1, 1 - low) if others > 0 else 1.0)
    return min(1.0, float(min(p_values)) * (len(p_values) - 1))


def calibration_slope(scores: Scores) -> tuple[float, float]:
    """Cox's slope of the labels on the scores' log-odds (1 is right), and its standard error."""
    level, slope = _line(scores.sweep)
    if np.isnan(slope):
        return np.nan, np.nan
    log_odds = _log_odds(scores.y_score, NEAREST_TO_CERTAIN)
    fitted = scipy.special.expit(level + slope * log_odds)
    is_fitted = (scores.y_score > 0) & (scores.y_score < 1)
    centre = np.average(log_odds, weights=scores.row_weights * (fitted * (1 - fitted) * is_fitted))
    return float(slope), _standard_error(scores, fitted, (log_odds - centre) * is_fitted)


def calibration_intercept(scores: Scores) -> tuple[float, float]:
    """The intercept with the slope held at 1 (0 is right), and its standard error."""
    sweep, least = scores.sweep, _least_score(scores.sweep)
    if not (sweep.positives and sweep.negatives):
        return np.nan, np.nan
    log_odds, positives, rows = _points(sweep, least)
    (intercept,) = _logistic_fit(np.ones((len(rows), 1)), positives, rows, offset=log_odds)
    fitted = scipy.special.expit(intercept + _log_odds(scores.y_score, least))
    return float(intercept), _standard_error(scores, fitted, 1.0)


def _standard_error(scores: Scores, fitted: Floats, column: Floats | float) -> float:
    """The standard error of one column's coefficient in a logistic fit, with the design effect."""
    variances = fitted * (1 - fitted) * column**2
    effect = design_effect(scores, (scores.y_true - fitted) * column, variances)
    return float(np.sqrt(effect / (scores.row_weights @ variances)))


def _least_score(sweep: Sweep) -> float:
    """What a score of 0 is taken to be, given how the scores were rounded."""
    return max(NEAREST_TO_CERTAIN, _rounding_of(sweep) / 2)


def _log_odds(values: Floats, least: float) -> Floats:
    return scipy.special.logit(values.clip(least, 1 - least))


def _line(sweep: Sweep) -> Floats:
    """The intercept and slope of the labels on the log-odds. Scores of exactly 0 and 1 are left out."""
    first, last = np.searchsorted(sweep.cuts, 0, side="right"), sweep.index(1)
    if first >= last:
        return np.full(2, np.nan)
    tp, fp = (each[first : last + 1] - each[last] for each in (sweep.tp, sweep.fp))
    inner = Sweep(sweep.cuts[first : last + 1], tp, fp)
    log_odds, positives, rows = _points(inner, NEAREST_TO_CERTAIN)
    of_positives, of_negatives = log_odds[positives > 0], log_odds[positives < rows]
    is_one_class = not (len(of_positives) and len(of_negatives))
    if is_one_class or of_positives.min() >= of_negatives.max() or of_positives.max() <= of_negatives.min():
        return np.full(2, np.nan)  # the classes do not overlap, so the best slope is infinite
    centre, ones = np.average(log_odds, weights=rows), np.ones(len(rows))
    level, slope = _logistic_fit(np.column_stack([ones, log_odds - centre]), positives, rows)
    return np.array([level - slope * centre, slope])


def smooth_reliability(scores: Scores) -> pd.DataFrame | None:
    """The share positive at each score, by logistic regression on a restricted cubic spline of its log-odds.

    The knots are at Harrell's quantiles. None where too few scores differ, or the classes do not overlap.
    """
    sweep = scores.sweep
    if len(sweep.cuts) <= FEWEST_SCORES_SMOOTHED or np.isnan(_line(sweep)[1]):
        return None
    log_odds, positives, rows = _points(sweep, _least_score(sweep))
    levels = [0.1, 0.5, 0.9] if min(class_sizes(scores)) < 100 else [0.05, 0.275, 0.5, 0.725, 0.95]
    low, *knots, high = np.quantile(log_odds, [0.025, *levels, 0.975], weights=rows, method="inverted_cdf")
    if len(knots := np.unique(knots).tolist()) < 3:
        return None
    weights = _logistic_fit(_spline(log_odds, knots), positives, rows)
    drawn = np.linspace(scipy.special.expit(low), scipy.special.expit(high), 100)
    shares = scipy.special.expit(_spline(scipy.special.logit(drawn), knots) @ weights)
    return pd.DataFrame({"score": drawn, "share": shares})


def _spline(values: Floats, knots: list[float]) -> Floats:
    """The basis of a cubic spline that is straight beyond its outer knots."""
    last = knots[-1]
    cubes = [
        ((values - knot).clip(0) ** 3 - (values - last).clip(0) ** 3) / (last - knot) for knot in knots[:-1]
    ]
    return np.column_stack([np.ones(len(values)), values, *(cube - cubes[-1] for cube in cubes[:-1])])


def _points(sweep: Sweep, least: float) -> tuple[Floats, Floats, Floats]:
    """Log-odds, positives and rows at each distinct score. Very many are pooled with their neighbours."""
    log_odds = _log_odds(sweep.cuts[:-1], least)
    edges = sweep.thinned(MOST_POINTS_FITTED)
    positives = -np.diff(sweep.tp[edges])
    rows = positives - np.diff(sweep.fp[edges])
    totals = np.add.reduceat(log_odds * -np.diff(sweep.tp + sweep.fp), edges[:-1])
    held = rows > 0
    return totals[held] / rows[held], positives[held], rows[held]


def _logistic_fit(design: Floats, positives: Floats, rows: Floats, offset: Floats | float = 0.0) -> Floats:
    """Newton's method, halving any step that overshoots. scikit-learn's fit takes no offset."""

    def loss(coefficients: Floats) -> float:
        log_odds = design @ coefficients + offset
        return float(rows @ np.logaddexp(0, log_odds) - positives @ log_odds)

    found = np.zeros(design.shape[1])
    for _ in range(100):
        chance = scipy.special.expit(design @ found + offset)
        curvature = design.T @ (design * (rows * chance * (1 - chance))[:, None])
        step = np.linalg.lstsq(curvature, design.T @ (positives - rows * chance))[0]
        before = loss(found)
        while loss(found + step) > before:
            step /= 2
        found += step
        if np.abs(step).max() < 1e-8:
            break
    return found
