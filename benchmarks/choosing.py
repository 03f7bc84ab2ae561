"""How well a threshold chosen on a few rows does on all the others: exact, smoothed and by scikit-learn.

Tuning rows are drawn from a population, and each choice is judged on the rest of it. Regret is its loss there
over the least possible, less 1. A loss is a cost, 1 - F1 or 1 - J. The least possible is itself a lucky notch
of the rows that judge, so on a small table no method comes near 0. A population is left out at a size where
it has under twice as many rows, or would give fewer than 4 positives.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV

from core.arrays import Floats
from core.scoring.choosing.choice import Goal, choose
from core.scoring.choosing.limits import Limits, bounds_of, promising
from core.scoring.choosing.promises import Promise
from core.scoring.choosing.smoothing import smoothed
from core.scoring.costs import Costs
from core.scoring.scores import Scores
from core.scoring.sweep import Counts, Sweep

from . import populations
from .measure import Line, processor_seconds

DRAWS = {200: 100, 1000: 100, 20_000: 30}
TARGETS = {200: 0.5, 1000: 0.5, 20_000: 1.0}
WORST = 1.5
GOALS = [("cost", Costs(fn=2, fp=1)), ("cost", Costs(fn=5, fp=1)), ("f1", None), ("youden", None)]
METHODS = ["exact", "smoothed", "scikit-learn"]


class GivenScores(ClassifierMixin, BaseEstimator):
    """A classifier whose score is its one column."""

    def fit(self, column: Any, y_true: Any) -> Self:
        self.classes_ = np.array([False, True])
        return self

    def decision_function(self, column: Any) -> Any:
        return column[:, 0]

    def predict(self, column: Any) -> Any:
        return column[:, 0] > 0


def loss(goal: str, costs: Any, counts: Counts) -> Any:
    return costs.fn * counts.fn + costs.fp * counts.fp if costs else 1 - Goal(goal).metric(counts)


def by_scikit_learn(scores: Scores, goal: str, costs: Costs | None) -> float:
    def merit(y_true: Any, flagged: Any) -> float:
        tn, fp, fn, tp = np.bincount(2 * y_true + flagged, minlength=4)
        return float(-loss(goal, costs, Counts(tp, fp, fn, tn)))

    column, scoring = scores.y_score[:, None], make_scorer(merit)
    model = GivenScores().fit(column, scores.y_true)
    tuned = TunedThresholdClassifierCV(model, scoring=scoring, cv="prefit", refit=False)
    return float(tuned.fit(column, scores.y_true).best_threshold_)


def regrets(population: Scores, size: int) -> Floats:
    """The mean regret of each method, over the draws and the goals."""
    random, found = np.random.default_rng(size), list[Floats]()
    whole = population.sweep
    spread = whole.thinned(20_000)
    while len(found) < DRAWS[size] * len(GOALS):
        scores = population.subset(random.choice(len(population.rows), size, replace=False))
        if scores.sweep.positives < 2:
            continue
        for goal, costs in GOALS:
            ours = [choose(scores, Goal(goal), [], costs, each).cut for each in (None, smoothed(scores))]
            cuts = np.append(spread, whole.index([*ours, by_scikit_learn(scores, goal, costs)]))
            losses = loss(goal, costs, _without(whole, scores.sweep, cuts))
            found.append(losses[-3:] / losses.min() - 1)
    return np.mean(found, axis=0)


def _without(whole: Sweep, drawn: Sweep, cuts: Any) -> Counts:
    total, taken = whole.counts(cuts), drawn.counts(drawn.index(whole.cuts[cuts]))
    return Counts(**{cell: total[cell] - taken[cell] for cell in total.as_dict()})


def designs() -> Iterator[dict[str, Any]]:
    for kind, found in (("real", populations.real()), ("simulated", populations.simulated())):
        for name, population in found:
            is_unseen = name in populations.UNSEEN or name.startswith(populations.UNSEEN_TABLES)
            for size in DRAWS:
                if len(population.rows) >= 2 * size and population.y_true.mean() * size >= 4:
                    means = dict(zip(METHODS, regrets(population, size), strict=True))
                    yield {"kind": kind, "name": name, "size": size, "is_unseen": is_unseen, **means}


def speed() -> Iterator[Line]:
    population = populations.SIMULATED["calibrated"](np.random.default_rng(1))
    floors = bounds_of(Limits(min_precision=0.6, min_recall=0.3), 1)

    def smoothed_choice(scores: Scores, miss: float) -> None:
        choose(scores, Goal("cost"), [], Costs(fn=miss, fp=1), smoothed(scores))

    def confident_choice(scores: Scores, miss: float) -> None:
        choose(scores, Goal("cost"), promising(floors, Promise(0.95, 2), scores), Costs(fn=miss, fp=1))

    for name, choice in (("Smoothed", smoothed_choice), ("Two limits with confidence", confident_choice)):
        choice(population.subset(np.arange(1000)), 5)  # the imports
        scores = replace(population)
        _ = scores.sweep
        first, again = (processor_seconds(partial(choice, scores, miss)) for miss in (5, 6))
        ours = f"{first * 1000:.0f} ms, and {again * 1000:.0f} ms after a cost edit"
        yield Line(f"{name}, {len(scores.rows):,} rows", ours, "", "300 ms", first < 0.3)


def run() -> Iterator[Line]:
    yield from speed()
    table = pd.DataFrame(designs())
    for size, target in TARGETS.items():
        sized = table[table["size"] == size]
        parts = {"all": sized, **dict(list(sized.groupby("kind"))), "unseen": sized[sized["is_unseen"]]}
        for name, part in parts.items():
            exact, smooth, peer = part[METHODS].mean()
            ours = f"{smooth:.2%}: {smooth / exact:.2f} times"
            beside = f"exact {exact:.2%}, scikit-learn {peer:.2%}"
            work = f"Regret on {size:,} rows, {len(part)} designs: {name}"
            yield Line(work, ours, beside, f"{target:g} times", bool(smooth <= target * exact))
    ratios = (table["smoothed"] / table["exact"]).fillna(1.0)
    for at, ratio in ratios.nlargest(3).items():
        design = table.loc[at]
        work = f"Among the worst: {design['name']}, {design['size']:,} rows"
        ours = f"{design['smoothed']:.3%}: {ratio:.2f} times"
        yield Line(work, ours, f"exact {design['exact']:.3%}", f"{WORST} times", ratio <= WORST)
