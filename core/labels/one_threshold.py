"""One threshold for all the labels, and whether a threshold for each does better on the test rows."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..rules.comparison import Difference, influence
from ..rules.evaluation import BinaryEvaluation
from ..scoring.choosing.choice import Goal, cost_to_minimise
from ..scoring.choosing.limits import ROUNDING
from ..scoring.choosing.thresholds import shortest_decimal
from ..scoring.costs import EACH_MISTAKE
from ..scoring.intervals.rates import Z, group_widening
from ..scoring.intervals.sampling import has_too_few_groups, sum_of_squares
from ..scoring.outcomes import Outcomes
from ..scoring.scores import Scores

MOST_CUTS = 20_000  # that are tried, over all the labels


def usual_goal(evaluations: Sequence[BinaryEvaluation]) -> Goal:
    return Counter(each.objective.aim for each in evaluations).most_common(1)[0][0]


def shared_threshold(evaluations: Sequence[BinaryEvaluation]) -> float | None:
    """The threshold with the best goal summed over the labels, within or nearest to their common limits.

    None unless the scores are probabilities that point one way, since other scales need not be alike.
    """
    tunings = [each.run.against_rest("tuning", each.positive) for each in evaluations]
    if {scores.scale for scores in tunings} not in ({"probability"}, {"complement"}):
        return None
    goal, sweeps = usual_goal(evaluations), [scores.sweep for scores in tunings]
    cuts = np.unique(np.concatenate([each.cuts[each.thinned(MOST_CUTS // len(sweeps))] for each in sweeps]))
    cuts[-1] = cuts[-2] + 0.01  # in infinity's place, to flag nobody
    merit, shortfall = np.zeros((2, len(cuts)))
    limits = [{(bound.metric, bound.value) for bound in each.bounds} for each in evaluations]
    common = set.intersection(*limits)
    for each, scores in zip(evaluations, tunings, strict=True):
        at = scores.sweep.index(cuts)
        counts = scores.sweep.counts(at)
        cost = cost_to_minimise(scores, goal, each.objective.costs or EACH_MISTAKE)
        merit += np.nan_to_num(goal.merit(counts, None if cost is None else cost[at]))
        bounds = [bound for bound in each.bounds if (bound.metric, bound.value) in common]
        shortfall += sum(bound.shortfall(counts) for bound in bounds)
    merit[shortfall > shortfall.min() + ROUNDING] = -np.inf
    best = int(np.flatnonzero(merit == merit.max())[-1])
    cut = shortest_decimal(float(cuts[best - 1]), float(cuts[best])) if best else float(cuts[0])
    return float(tunings[0].own(cut))


def against_one_threshold(evaluations: Sequence[BinaryEvaluation], threshold: float) -> Difference:
    """The total cost, or the goal's macro average, of the labels' own rules less that of one threshold.

    The labels share their rows, so each row's influence is summed over the labels before squaring.
    """
    goal, rows = usual_goal(evaluations), _all_test_rows(evaluations)
    share = 1 if goal.name == "cost" else 1 / len(evaluations)
    first = second = one_row = 0.0
    influences = np.zeros(len(rows.rows))
    for each in evaluations:
        mine, on_mine, step = _value_and_influences(goal, each.outcomes("test"))
        theirs, on_theirs, _ = _value_and_influences(goal, each.at_threshold(threshold, "").outcomes("test"))
        first, second, one_row = first + share * mine, second + share * theirs, max(one_row, share * step)
        influences[np.searchsorted(rows.rows, each.scores("test").rows)] += share * (on_mine - on_theirs)
    # The rules may differ on few rows, so one more such row is allowed for.
    margin = Z * group_widening(rows) * math.sqrt(sum_of_squares(rows, influences) + one_row**2)
    interval = None if has_too_few_groups(rows) else (first - second - margin, first - second + margin)
    noun = "cost" if goal.name == "cost" else f"macro {goal.noun(evaluations[0].words)}"
    found = Difference(goal, first, second, interval, noun, "on the test rows")
    return replace(found, side=found.side_among(1))


def _value_and_influences(goal: Goal, outcomes: Outcomes) -> tuple[float, Any, float]:
    """The goal's value, each row's influence on it, and the largest effect of changing one decision."""
    if goal.name == "cost":
        costs, weights = outcomes.row_costs(outcomes.costs or EACH_MISTAKE), outcomes.scores.row_weights
        return float(weights @ costs), costs - np.average(costs, weights=weights), float(np.ptp(costs))
    by_row, step = influence(goal.metric, outcomes)
    # As in any macro average, a label's undefined figure counts as 0.
    return (float(np.nan_to_num(goal.metric.of(outcomes))), np.nan_to_num(by_row), float(np.nan_to_num(step)))


def _all_test_rows(evaluations: Sequence[BinaryEvaluation]) -> Scores:
    """The rows that test any label, with their weights and groups."""
    tests = [each.scores("test") for each in evaluations]
    rows, places = np.unique(np.concatenate([scores.rows for scores in tests]), return_index=True)

    def of_rows(name: str) -> Any:
        arrays = [getattr(scores, name) for scores in tests]
        return None if any(array is None for array in arrays) else np.concatenate(arrays)[places]

    return Scores(
        rows=rows,
        y_true=np.zeros(len(rows), dtype=bool),
        y_score=np.zeros(len(rows)),
        weights=of_rows("weights"),
        weights_are_counts=tests[0].weights_are_counts,
        groups=of_rows("groups"),
    )
