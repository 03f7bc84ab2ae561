"""How the chance of a positive rises with the score.

The log-odds are a line, a bend and any sharp steps, fitted to bins of rows by penalised logistic regression.
Many penalties are tried, and the fits are averaged by their marginal likelihood, so the data set how far the
curve may stray. Every page's first screen draws it, so it does without SciPy, which is slow to import.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ..sweep import Sweep

BINS = 100
WAVES = 16  # the cosines that make up a bend
MOST_STEPS = 5
MOST_CORNERS = 60  # the cuts at which a step may be
# Each prior is a standard deviation, in log-odds.
BEND_PRIORS = (0.0, 0.3, 1.0, 3.0)
STEP_PRIOR = 1.3
LEVEL_PRIOR, SLOPE_PRIOR = 5.0, 3.0
# For the level and the slope, about a first guess: it is right, it is shifted, or it is stretched too.
GUESS_PRIORS = ((0.1, 0.05), (3.0, 0.1), (3.0, 0.7))
# A part of the rows is expected to keep nearer to its guess, which is the curve of them all.
PART_PRIORS, PART_BEND_PRIORS = ((0.05, 0.02), (0.3, 0.05), (1.5, 0.3)), (0.0, 0.2, 0.8)
SUREST = 1e-7  # a guessed chance is kept this far from 0 and 1
MOST_ITERATIONS = 25


def chance_at_cuts(sweep: Sweep, guess: Floats | None, units: tuple[float, float], is_part: bool) -> Floats:
    """The chance of a positive at each distinct score.

    `guess` is a first guess at it, such as the scores themselves. The curve of a part of the rows takes its
    shape from the guess alone. `units` are what one independent positive and one negative weigh.
    """
    corners = _corners(sweep)
    edges = np.union1d(sweep.thinned(BINS), corners)
    middles = (edges[:-1] + edges[1:] - 1) // 2
    positives, negatives = -np.diff(sweep.tp[edges]) / units[0], -np.diff(sweep.fp[edges]) / units[1]
    bins, shift = Bins(positives, negatives), np.log(units[0] / units[1])

    ranks = _normal_scores(-np.diff(sweep.tp[edges] + sweep.fp[edges]))
    lines = [] if is_part else [bins.line(ranks), bins.line(np.zeros(len(ranks)))]
    if guess is None:
        lines.append(bins.line(sweep.cuts[middles]))
    else:
        guessed = _logit(guess[middles].clip(SUREST, 1 - SUREST)) - shift
        priors = PART_PRIORS if is_part else GUESS_PRIORS
        lines += [Line(guessed, level, slope * bins.centred(guessed)) for level, slope in priors]

    steps = STEP_PRIOR * ((edges[:-1, None] >= corners) - 0.5)
    # A step pays for the choice of its place, and in a part for leaving the others too.
    step_price = np.log(len(sweep.cuts)) * (1.0 if is_part else 0.5)
    waves = _waves(ranks)
    bends = [prior * waves for prior in (PART_BEND_PRIORS if is_part else BEND_PRIORS)]
    fits = list(_fits(bins, lines, bends, steps, step_price))
    evidence = np.concatenate([fit.evidence for fit in fits])
    weights = np.exp(evidence - evidence.max())
    log_odds = np.average(np.concatenate([fit.log_odds for fit in fits]), axis=0, weights=weights)
    stepped = np.average(np.concatenate([fit.stepped for fit in fits]), axis=0, weights=weights)
    between_bins = np.interp(np.arange(len(sweep.cuts) - 1), middles, log_odds - stepped + shift)
    return _expit(between_bins + np.repeat(stepped, np.diff(edges)))


@dataclass(frozen=True)
class Line:
    """A prior for the straight part: its mean, and how far its level and its slope may stray."""

    mean: Floats
    level: float
    slope: Floats  # what one standard deviation of it adds in each bin


@dataclass(frozen=True)
class Bins:
    positives: Floats
    negatives: Floats

    @property
    def rows(self) -> Floats:
        return self.positives + self.negatives

    def mean(self, values: Floats) -> float:
        """Each class counts alike, so that the mean lies where the two meet."""
        weights = sum(rows / (rows.sum() or 1) for rows in (self.positives, self.negatives))
        return float(np.average(values, weights=weights))

    def centred(self, values: Floats) -> Floats:
        return values - self.mean(values)

    def line(self, values: Floats) -> Line:
        """Any line in these values, whatever their scale."""
        values = self.centred(values / (np.abs(values).max() or 1))
        overall = np.log((self.positives.sum() + 0.5) / (self.negatives.sum() + 0.5))
        slope = SLOPE_PRIOR * values / (np.sqrt(self.mean(values**2)) or 1)
        return Line(np.full(len(values), overall), LEVEL_PRIOR, slope)


@dataclass(frozen=True)
class Fit:
    """Many models fitted side by side. Each array has a row for each."""

    log_odds: Floats
    stepped: Floats  # the part of the log-odds that the steps make
    evidence: Floats  # the logarithm of the marginal likelihood, by Laplace's approximation
    hessian: Floats


def _fits(
    bins: Bins, lines: list[Line], bends: list[Floats], steps: Floats, step_price: float
) -> Iterator[Fit]:
    """Every line with every bend; then each with its best step added, for as long as any gains by it."""
    models = [(line, bend) for line in lines for bend in bends]
    means = np.array([line.mean for line, _ in models])
    columns = np.array(
        [np.column_stack([np.full(len(bend), line.level), line.slope, bend]) for line, bend in models]
    )
    start = _logit((bins.positives + 0.5) / (bins.rows + 1))
    fit = _fitted(bins, means, columns, np.broadcast_to(start, means.shape), price=0.0)
    yield fit
    for added in range(1, min(MOST_STEPS, steps.shape[1]) + 1):
        best_steps = steps.T[_gains(bins, fit, columns, steps).argmax(axis=1)]
        columns = np.dstack([columns, best_steps])
        before, fit = fit, _fitted(bins, means, columns, fit.log_odds, price=added * step_price)
        yield fit
        if (fit.evidence < before.evidence).all():
            return


def _fitted(bins: Bins, means: Floats, columns: Floats, start: Floats, price: float) -> Fit:
    """Newton's method. The columns are scaled by their priors, so every coefficient's penalty is 1."""
    near, transposed = start, columns.transpose(0, 2, 1)
    for _ in range(MOST_ITERATIONS):
        residuals, variances = _residuals(bins, near)
        hessian = (transposed * variances[:, None]) @ columns + np.eye(columns.shape[2])
        target = variances * (near - means) + residuals
        coefficients = np.linalg.solve(hessian, transposed @ target[..., None])
        log_odds = means + (columns @ coefficients)[..., 0]
        if np.abs(log_odds - near).max() < 0.02:
            break
        near = near + (log_odds - near).clip(-3, 3)  # a full step can overshoot where a chance is near 0 or 1
    likelihood = log_odds @ bins.positives - np.logaddexp(0, log_odds) @ bins.rows
    penalty = (coefficients**2).sum(axis=(1, 2)) + np.linalg.slogdet(hessian)[1]
    stepped = (columns[..., 2 + WAVES :] @ coefficients[:, 2 + WAVES :])[..., 0]
    return Fit(log_odds, stepped, likelihood - penalty / 2 - price, hessian)


def _gains(bins: Bins, fit: Fit, columns: Floats, steps: Floats) -> Floats:
    """Twice what each step would add to each model's evidence, by the score test."""
    residuals, variances = _residuals(bins, fit.log_odds)
    overlap = (columns.transpose(0, 2, 1) * variances[:, None]) @ steps
    explained = (overlap * np.linalg.solve(fit.hessian, overlap)).sum(axis=1)
    information = 1 + (variances @ steps**2 - explained).clip(0)
    return (residuals @ steps) ** 2 / information - np.log(information)


def _residuals(bins: Bins, log_odds: Floats) -> tuple[Floats, Floats]:
    """The positives beyond those expected, and their variance."""
    chance = _expit(log_odds)
    return bins.positives - bins.rows * chance, bins.rows * chance * (1 - chance)


def _corners(sweep: Sweep) -> Integers:
    """The sharpest corners of the ROC curve's convex hull. The exact best cut for any costs is a corner."""
    cuts = np.flatnonzero(np.diff(sweep.tp + sweep.fp, append=-1))  # a score with no weight makes no point
    tp, fp = sweep.tp[cuts], sweep.fp[cuts]
    while True:
        positives, negatives = np.diff(tp), np.diff(fp)
        turns = positives[1:] * negatives[:-1] - positives[:-1] * negatives[1:]
        if (turns > 0).all():
            return np.sort(cuts[1:-1][np.argsort(-turns)[:MOST_CORNERS]])
        kept = np.flatnonzero(np.concatenate([[True], turns > 0, [True]]))
        cuts, tp, fp = cuts[kept], tp[kept], fp[kept]


def _normal_scores(rows: Floats) -> Floats:
    """Where the middle of each bin would lie if the scores were normal."""
    below = (np.cumsum(rows) - rows / 2) / rows.sum()
    return np.array([NormalDist().inv_cdf(share) for share in below.clip(1e-12, 1 - 1e-12)])


def _waves(ranks: Floats) -> Floats:
    """Cosines whose sum, with standard normal coefficients, is a Brownian motion along the ranks."""
    along, frequencies = (ranks - ranks[0]) / (np.ptp(ranks) or 1), np.arange(1, WAVES + 1)
    return np.cos(np.pi * np.outer(along, frequencies)) / frequencies


def _logit(chance: Any) -> Floats:
    return np.log(chance / (1 - chance))


def _expit(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
