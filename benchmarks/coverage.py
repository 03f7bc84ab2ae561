"""How often the 95% intervals hold what is true.

Scores are normal within each class, with an AUC of 0.8 and a threshold at a recall of 0.8, so every true
value is known exactly. One row in ten is positive. Each line is 2,000 seeded samples, which puts its
standard error near half a point. Samples that get no interval are counted apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from core.arrays import Flags, Floats
from core.scoring.costs import Costs
from core.scoring.formulas import weighted_sum
from core.scoring.intervals.derived import ks_interval
from core.scoring.intervals.rates import Interval, auc_interval, paired_auc
from core.scoring.intervals.total_cost import cost_interval, difference_interval
from core.scoring.metrics import METRICS
from core.scoring.outcomes import outcomes_at
from core.scoring.scores import Scores, scores_of
from core.scoring.sweep import Counts

from .measure import Line

SAMPLES = 2000
TARGET = 0.93
AUC, RECALL, PREVALENCE = 0.8, 0.8, 0.1
GAP = np.sqrt(2) * ndtri(AUC)  # between the classes' mean scores
THRESHOLD = GAP - ndtri(RECALL)
RIVAL_NOISE = 0.75  # the second model's score is the first's with this much noise added
SKEWS = (1.0, 1.5, 2.0)  # the spread of the logarithm of an amount, whose mean is 100
PRICES = {
    "fixed costs": Costs(fn=5, fp=1),
    "costs with gains": Costs(tp=-20, fn=100, fp=1, tn=-1),
    **{f"log-normal amounts, σ = {skew:g}": Costs(fn=f"{skew}", fp=1) for skew in SKEWS},
}
Random = np.random.Generator


def independent(random: Random, rows: int) -> Scores:
    y_true = random.random(rows) < PREVALENCE
    return _with_amounts(random, y_true, random.normal(size=rows))


def _with_amounts(random: Random, y_true: Flags, noise: Floats) -> Scores:
    amounts: dict[str, Floats] = {
        f"{skew}": 100 * random.lognormal(-(skew**2) / 2, skew, len(y_true)) for skew in SKEWS
    }
    return replace(scores_of(y_true, noise + GAP * y_true), amounts=amounts)


def weighted(random: Random, rows: int) -> Scores:
    return replace(independent(random, rows), weights=random.lognormal(0, 0.7, rows))


def sampled_by_score(random: Random, rows: int) -> Scores:
    """Only one in five of the rows with low scores was ever labelled, so the misses weigh most."""
    scores = independent(random, rows)
    weights = np.where(scores.y_score < THRESHOLD + 0.2, 5.0, 1.0)
    return replace(scores, weights=weights).subset(random.random(rows) < 1 / weights)


def sampled_by_class(random: Random, rows: int) -> Scores:
    """Only one negative in five was kept."""
    scores = independent(random, rows)
    weights = np.where(scores.y_true, 1.0, 5.0)
    return replace(scores, weights=weights).subset(random.random(rows) < 1 / weights)


def grouped(random: Random, rows: int) -> Scores:
    """Twenty groups. A third of the scores' variance is shared within a group's class."""
    y_true, groups = random.random(rows) < PREVALENCE, random.integers(20, size=rows)
    shared = random.normal(size=40)[2 * groups + y_true]
    noise = np.sqrt(1 / 3) * shared + np.sqrt(2 / 3) * random.normal(size=rows)
    return replace(_with_amounts(random, y_true, noise), groups=groups)


DESIGNS: dict[str, Callable[[Random, int], Scores]] = {
    "independent rows": independent,
    "uneven weights": weighted,
    "sampled by score": sampled_by_score,
    "sampled by class": sampled_by_class,
    "20 groups": grouped,
}


def true_shares(spread: float = 1.0) -> Counts:
    recall, alarms = ndtr((GAP - THRESHOLD) / spread), ndtr(-THRESHOLD / spread)
    negatives = 1 - PREVALENCE
    return Counts(
        PREVALENCE * recall, negatives * alarms, PREVALENCE * (1 - recall), negatives * (1 - alarms)
    )


def true_cost(costs: Costs, shares: Counts) -> float:
    return float(weighted_sum(costs.per_row(dict.fromkeys(costs.columns, np.array(100.0))), shares))


def _covers(interval: Interval | None, true_value: float) -> bool | None:
    return None if interval is None else bool(interval[0] <= true_value <= interval[1])


def verdicts(scores: Scores, random: Random) -> Iterator[tuple[str, bool | None]]:
    """Whether each interval on this sample holds its true value."""
    shares, rows = true_shares(), scores.sweep.rows
    outcomes = outcomes_at(scores, THRESHOLD)
    for name, metric in METRICS.items():
        if metric.formula and metric.interval:
            yield name, _covers(metric.interval(outcomes), metric(shares))
    yield "AUC", _covers(auc_interval(scores), AUC)
    yield "KS", _covers(ks_interval(scores), 2 * ndtr(ndtri(AUC) / np.sqrt(2)) - 1)

    rival = replace(scores, y_score=scores.y_score + RIVAL_NOISE * random.normal(size=len(scores.rows)))
    spread = np.hypot(1, RIVAL_NOISE)
    yield "paired AUC", _covers(paired_auc(scores, rival)["interval"], AUC - ndtr(ndtri(AUC) / spread))
    for name, costs in PRICES.items():
        cost = true_cost(costs, shares)
        yield name, _covers(cost_interval(replace(outcomes, costs=costs)), rows * cost)
        paired = difference_interval(costs, outcomes, outcomes_at(rival, THRESHOLD))
        yield f"paired {name}", _covers(paired, rows * (cost - true_cost(costs, true_shares(spread))))


def coverage(design: str, positives: int, samples: int = SAMPLES) -> dict[str, list[bool]]:
    """For each figure, whether it held in each sample that was given an interval."""
    random = np.random.default_rng(0)
    found: dict[str, list[bool]] = defaultdict(list)
    for _ in range(samples):
        for name, held in verdicts(DESIGNS[design](random, round(positives / PREVALENCE)), random):
            found[name] += [] if held is None else [held]
    return found


def run() -> Iterator[Line]:
    for design in DESIGNS:
        for positives in (50, 500):
            for name, held in coverage(design, positives).items():
                # Declining to give an interval breaks no promise, so only a wrong one counts against it.
                share = 1 - held.count(False) / SAMPLES
                given = f"given in {len(held) / SAMPLES:.0%}" if len(held) < SAMPLES else ""
                work = f"{name}: {positives} positives, {design}"
                yield Line(work, f"{share:.1%}", given, f"{TARGET:.0%}", share >= TARGET)
