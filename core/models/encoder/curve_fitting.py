"""Learns a piecewise-linear curve for each number, by backfitting from a plain logistic regression.

A curve is that regression's line plus a bend. The bend has a Gaussian process prior, whose amplitude is
chosen for each column by marginal likelihood, and may be zero. An exported script carries this source.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from ...arrays import Floats, Integers

MOST_ROWS, MOST_CELLS = 60_000, 10_000_000
KNOTS = 24
PASSES = 3
# The priors, as standard deviations in log-odds.
AMPLITUDES = (0.03, 0.06, 0.125, 0.25, 0.5, 1, 2, 4)
BLANK_DEVIATION, SPECIAL_DEVIATION, LEVEL_DEVIATION = 1, 2, 2
SLOPE_DEVIATION = 0.25  # as a share of the line's slope, so that a few rows in a tail cannot reverse it
LENGTH_SCALE = 0.5  # as a share of the rows
# The log Bayes factor that a bend needs. It is highest on a small table, where a false bend costs most.
LEAST_EVIDENCE, MOST_EVIDENCE, EVIDENCE_TIMES_ROWS = 2, 6, 10_000
MORE_FOR_A_VALUE = 6.5  # since all the values that rows share are tried
FEWEST_SHARING = 10
LONGEST_STEP = 6  # the most log-odds that one row can ask for in a Newton step, as in LogitBoost


@dataclass(frozen=True)
class Curve:
    """A function that is straight between its knots, and flat beyond them."""

    knots: tuple[float, ...]
    heights: tuple[float, ...]
    blank: float  # the height of a missing value
    special: tuple[tuple[float, float], ...] = ()  # values that lie off the curve, with their heights

    def at(self, values: Floats) -> Floats:
        heights = np.interp(values, self.knots, self.heights)
        for value, height in self.special:
            heights[values == value] = height
        heights[~np.isfinite(values)] = self.blank
        return heights


def weighted_sum(curves: Sequence[Curve], weights: Sequence[float] | Floats, constant: float = 0.0) -> Curve:
    """The sum of each curve times its weight, plus a constant."""
    knots = np.unique(np.concatenate([curve.knots for curve in curves]))
    values = np.unique([value for curve in curves for value, _ in curve.special])
    heights = np.dot(weights, [np.interp(knots, curve.knots, curve.heights) for curve in curves]) + constant
    special = np.dot(weights, [curve.at(values) for curve in curves]) + constant
    blank = np.dot(weights, [curve.blank for curve in curves]) + constant
    return _curve(knots, heights, blank, values, special)


def _curve(knots: Floats, heights: Floats, blank: float, values: Floats, special: Floats) -> Curve:
    pairs = tuple(zip(values.tolist(), special.tolist(), strict=True))
    return Curve(tuple(knots.tolist()), tuple(heights.tolist()), float(blank), pairs)


def _standardised(curve: Curve, values: Floats) -> Curve:
    heights = curve.at(values)
    mean, deviation = heights.mean(), heights.std()
    scale = 1 / deviation if deviation > 1e-12 * abs(mean) else 0.0
    return weighted_sum([curve], [scale], -mean * scale)


FLAT = Curve((0.0,), (0.0,), 0.0)


class Bend(NamedTuple):
    """What is added to one column's line, in one class's log-odds."""

    slope: float  # of that line, for each standard deviation
    curve: Curve | None = None
    evidence: float = 0.0  # the log Bayes factor against a straight line


class Smoother:
    """Fits one column's bend. Rows that share a value are added up first."""

    def __init__(self, values: Floats) -> None:
        is_known = np.isfinite(values)
        known = values[is_known] if is_known.any() else np.zeros(1)
        distinct, counts = np.unique(known, return_counts=True)
        self.values = np.append(distinct, np.nan)
        self.codes = np.where(is_known, np.searchsorted(distinct, values), len(distinct))
        self.has_blanks, median = not is_known.all(), float(np.median(known))
        self.needed = np.clip(EVIDENCE_TIMES_ROWS / len(values), LEAST_EVIDENCE, MOST_EVIDENCE)
        ends = tuple(np.unique(distinct[[0, -1]]).tolist())
        self.line = _standardised(Curve(ends, ends, median), values)

        # Knots lie at quantiles. A value's count is capped, so that a common 0 does not take them all.
        capped = np.minimum(counts, max(1, len(known) / KNOTS))
        ranks = np.cumsum(capped) - capped / 2 - capped[0] / 2
        ranks /= ranks[-1] or 1
        levels = (1 - np.cos(np.linspace(0, np.pi, KNOTS))) / 2  # closer together in the tails
        chosen = np.unique(np.searchsorted(ranks, levels).clip(max=len(distinct) - 1))
        self.knots = distinct[chosen]
        # Distance is measured in rows, so where rows are few the bend hardly changes and the line goes on.
        distances = np.sqrt(3) * np.abs(ranks[chosen, None] - ranks[chosen]) / LENGTH_SCALE
        self.kernel = (1 + distances) * np.exp(-distances)  # Matérn 3/2

        is_shared = np.append(counts >= FEWEST_SHARING, False) & (len(distinct) > 2)
        self.is_commonest = is_shared & (np.arange(len(is_shared)) == counts.argmax())
        self.is_shared = is_shared & ~self.is_commonest
        # The basis has a hat function for each knot, and then flags for the commonest value and the blank.
        place = np.interp(np.append(distinct, median), self.knots, np.arange(len(chosen)))
        below, share = place.astype(int), place % 1
        flags = [self.is_commonest, np.isnan(self.values)]
        cells = np.column_stack([1 - share, share, *flags]).ravel()
        columns = np.column_stack([below, below + 1, *(np.full(len(place), len(chosen) + k) for k in (0, 1))])
        self.basis = scipy.sparse.csr_array((cells, columns.ravel(), np.arange(0, len(cells) + 1, 4)))
        self.basis.eliminate_zeros()

    def _priors(self, slope: float) -> tuple[Floats, Floats]:
        """Each candidate prior's covariance, and the evidence that it needs. The first allows no bend."""
        line = self.line.at(self.knots) * slope * SLOPE_DEVIATION
        amplitudes = AMPLITUDES if len(self.knots) > 2 else ()
        shapes = [0 * self.kernel, *(size**2 * self.kernel + np.outer(line, line) for size in amplitudes)]
        priors = np.zeros((2, len(shapes), len(line) + 2, len(line) + 2))
        priors[:, :, :-2, :-2] = np.array(shapes) + LEVEL_DEVIATION**2
        priors[1, :, -2, -2] = SPECIAL_DEVIATION**2
        priors[:, :, -1, -1] = BLANK_DEVIATION**2
        needed = self.needed * np.add.outer([0, 1], np.arange(len(shapes)) > 0)
        return np.concatenate(priors), needed.ravel()

    def heights(self, bend: Bend) -> Floats:
        """The bend's height at each distinct value."""
        return (bend.curve or FLAT).at(self.values)

    def step(self, bend: Bend, errors: Floats, curvatures: Floats) -> Bend:
        """One Newton step, from each row's error and the curvature of its log loss."""
        precisions = np.bincount(self.codes, curvatures, len(self.values))
        pulls = np.bincount(self.codes, errors, len(self.values)) + precisions * self.heights(bend)
        variance = SPECIAL_DEVIATION**2
        # A value that has its own effect says little about the curve.
        was_special = self.is_shared & np.isin(self.values, list(dict((bend.curve or FLAT).special)))
        trust = 1 / (1 + was_special * variance * precisions)
        hessian = (self.basis.T @ (self.basis * (trust * precisions)[:, None])).toarray()
        gradient = self.basis.T @ (trust * pulls)

        priors, needed = self._priors(bend.slope)
        systems = np.eye(len(gradient)) + priors @ hessian
        solutions = np.linalg.solve(systems, (priors @ gradient)[..., None])[..., 0]
        evidences = (solutions @ gradient - np.linalg.slogdet(systems)[1]) / 2
        best = int(np.argmax(evidences - needed))
        solution, heights = solutions[best], self.basis @ solutions[best]

        left = pulls - precisions * heights
        effects = left / (precisions + 1 / variance)
        own_evidences = (left * effects - np.log1p(variance * precisions)) / 2
        is_special = self.is_shared & (own_evidences > self.needed + MORE_FOR_A_VALUE)
        if best == 0 and not is_special.any() and not self.has_blanks:
            return Bend(bend.slope)
        evidence = evidences[best] - evidences[0] + own_evidences[is_special].sum()
        heights += is_special * effects
        is_special |= self.is_commonest & (priors[best, -2, -2] > 0)
        # A level bend needs only the line's own knots.
        kept = slice(None) if best % (len(priors) // 2) else np.isin(self.knots, self.line.knots)
        special = self.values[is_special], heights[is_special]
        return Bend(
            bend.slope, _curve(self.knots[kept], solution[:-2][kept], heights[-1], *special), evidence
        )


def rows_for_curves(y_true: Integers, columns: int, most_rows: int = MOST_ROWS) -> Integers:
    """The rows that curves are learnt from: all of them or, of a large class, evenly spaced ones."""
    classes = np.unique(y_true)
    most = min(most_rows, MOST_CELLS // columns) // len(classes) + 1
    members = [np.flatnonzero(y_true == label) for label in classes]
    spaced = [
        rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)] for rows in members
    ]
    return np.sort(np.concatenate(spaced))


def fit_bends(
    numbers: Floats, one_hot: Floats, y_true: Integers, weights: Floats | None
) -> tuple[list[Curve], list[list[Bend]]]:
    """Each number's standardised line, and its bend for each class (of two classes, for the second)."""
    from sklearn.linear_model import LogisticRegression

    # Uneven weights hold less evidence than their sum: this scales them to Kish's effective sample size.
    weights = np.ones(len(y_true)) if weights is None else weights * weights.sum() / (weights @ weights)
    smoothers = [Smoother(values) for values in numbers.T]
    matrix = np.column_stack([*(each.line.at(each.values)[each.codes] for each in smoothers), one_hot])
    is_wide = matrix.shape[1] * y_true.max() > 500
    plain = LogisticRegression(solver="lbfgs" if is_wide else "newton-cholesky").fit(matrix, y_true, weights)
    chances, by_class = plain.predict_proba(matrix).clip(1e-12, 1 - 1e-12), []
    for index, slopes in enumerate(plain.coef_, len(plain.classes_) - len(plain.coef_)):
        log_odds, is_own = scipy.special.logit(chances[:, index]), y_true == plain.classes_[index]
        bends = [Bend(slope) for slope in slopes[: len(smoothers)]]
        for turn in range(PASSES):
            for k, smoother in enumerate(smoothers):
                if turn == 0 or bends[k].curve:
                    chance, before = scipy.special.expit(log_odds), smoother.heights(bends[k])
                    curvatures = np.maximum(chance * (1 - chance), np.abs(is_own - chance) / LONGEST_STEP)
                    bends[k] = smoother.step(bends[k], weights * (is_own - chance), weights * curvatures)
                    log_odds += (smoother.heights(bends[k]) - before)[smoother.codes]
        by_class.append(bends)
    return [each.line for each in smoothers], [list(bends) for bends in zip(*by_class, strict=True)]


def fit_curves(
    numbers: Floats, one_hot: Floats, y_true: Integers, weights: Floats | None
) -> list[list[Curve]]:
    """For each number, the curves that encode it. `numbers` may hold NaN; `one_hot` is the categories."""
    curves = []
    for values, line, bends in zip(numbers.T, *fit_bends(numbers, one_hot, y_true, weights), strict=True):
        bent = [bend.curve for bend in bends if bend.curve]
        if len(bends) == 1 and bent:  # in one column, the final fit can scale the shape but not tilt it
            curves.append([_standardised(weighted_sum([line, *bent], [bends[0].slope, 1]), values)])
        else:
            curves.append([line, *bent])
    return curves
