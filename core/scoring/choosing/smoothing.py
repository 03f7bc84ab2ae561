"""The counts to expect of rows like these, which have less of the rows' own luck than the real counts."""

import math
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...cache import cached
from ..intervals.sampling import class_sizes, typical
from ..scores import Scores
from ..sweep import Sweep, at_or_above
from .chance_curve import chance_at_cuts


@dataclass(frozen=True, eq=False, kw_only=True)
class Smoothed(Scores):
    """The same rows, whose sweeps count each as positive by its chance, whatever its label."""

    real: Sweep
    real_amounts: dict[str, Sweep] = field(default_factory=dict)
    chance: Floats  # at each distinct score

    @cached_property
    def sweep(self) -> Sweep:
        return expected_sweep(self.real, self.chance)

    @cached_property
    def amount_sweeps(self) -> dict[str, Sweep]:
        def totals(amounts: Sweep, cell: str, cases: float) -> Floats:
            means = _running_means(amounts.cell(cell), self.real.cell(cell), cases)
            return _from_top(-np.diff(self.sweep.cell(cell)) * means)

        positives, negatives = class_sizes(self)
        return {
            name: Sweep(amounts.cuts, totals(amounts, "tp", positives), totals(amounts, "fp", negatives))
            for name, amounts in self.real_amounts.items()
        }


def smoothed(scores: Scores, whole: Scores | None = None) -> Smoothed:
    """Where these rows are a part of `whole`, their curve keeps as near to its curve as the data allow."""
    shared = smoothed(whole) if whole else None

    def fit() -> Smoothed:
        sweep = scores.sweep
        guess = shared.chance[shared.real.index(sweep.cuts[:-1])] if shared else None
        return Smoothed(
            **{entry.name: getattr(scores, entry.name) for entry in fields(Scores)},
            real=sweep,
            real_amounts=scores.amount_sweeps,
            chance=chance_in(scores, sweep, guess),
        )

    return cached(scores, ("smoothed", shared), fit)


def chance_in(scores: Scores, sweep: Sweep, shared: Floats | None = None) -> Floats:
    """The chance of a positive at each score of a sweep of these rows, or of a resample of them."""
    guess = scores.probability_at(sweep.cuts[:-1]) if shared is None else shared
    units = (1.0, 1.0)
    if scores.has_sampling_weights:
        weights = scores.row_weights
        units = (typical(weights[scores.y_true]) or 1, typical(weights[~scores.y_true]) or 1)
    return chance_at_cuts(sweep, guess, units, is_part=shared is not None)


def expected_sweep(real: Sweep, chance: Floats) -> Sweep:
    rows = -np.diff(real.tp + real.fp)
    positives = rows * chance
    return Sweep(real.cuts, _from_top(positives), _from_top(rows - positives))


def _from_top(at_each_score: Floats) -> Floats:
    return at_or_above(np.append(at_each_score, 0.0))


def _running_means(amounts: Floats, rows: Floats, cases: float) -> Floats:
    """One class's mean amount at each score: a line through the means of ∛cases equal bands of its rows."""
    if not rows[0]:
        return np.zeros(len(rows) - 1)
    ends = np.linspace(0, rows[0], math.ceil(cases ** (1 / 3)) + 1)
    means = np.diff(np.interp(ends, rows[::-1], amounts[::-1])) / np.diff(ends)
    return np.interp((rows[:-1] + rows[1:]) / 2, (ends[:-1] + ends[1:]) / 2, means)
