"""Two sets of decisions on the same rows, and whether one is clearly the better."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..cache import cached
from ..messages import InputError
from ..runs.run import Run
from ..scoring.cost_intervals import difference_interval
from ..scoring.costs import Costs
from ..scoring.intervals import TAIL, Interval, Z, group_widening
from ..scoring.metrics import Metric
from ..scoring.multiclass import PASSED
from ..scoring.outcomes import Outcomes
from ..scoring.sampling import has_too_few_groups, sum_of_squares, unseen_weights
from ..scoring.scores import ClassScores
from ..scoring.sweep import OUTCOMES, Counts
from ..wording import percent
from .evaluation import BinaryEvaluation
from .finding import about, span
from .kinds import fit_rule

Pair = dict[str, Any]  # the figure, its first and second values, their difference and its interval
BEYOND_LUCK = 10**6  # a difference that is clear among so many owes nothing to a lucky cut
CONFIRMED = "With no test rows, a narrow difference must also hold in five-fold cross-validation."


def paired_cost(costs: Costs, first: Outcomes, second: Outcomes) -> Pair:
    mine, theirs = (float(each.scores.row_weights @ each.row_costs(costs)) for each in (first, second))
    return _pair("cost", mine, theirs, difference_interval(costs, first, second))


def _pair(figure: str, first: float, second: float, interval: Interval | None) -> Pair:
    return {
        "figure": figure,
        "first": first,
        "second": second,
        "difference": first - second,
        "interval": interval,
    }


def paired_goal(evaluation: BinaryEvaluation, first: Outcomes, second: Outcomes) -> Pair:
    """In cost where there are costs, and otherwise in the goal's own figure."""
    if costs := evaluation.objective.costs:
        return paired_cost(costs, first, second)
    goal, scores = evaluation.objective.aim, first.scores
    mine, theirs = (float(goal.metric.of(each)) for each in (first, second))
    if math.isnan(mine - theirs) or has_too_few_groups(scores):
        return _pair(goal.name, mine, theirs, None)
    (my_rows, my_step), (their_rows, _) = (_influence(goal.metric, each) for each in (first, second))
    # Rules may differ on few rows, so one more such row is allowed for.
    variance = sum_of_squares(scores, my_rows - their_rows) + my_step**2
    reach = Z * group_widening(scores) * math.sqrt(variance)
    return _pair(goal.name, mine, theirs, (mine - theirs - reach, mine - theirs + reach))


def _influence(metric: Metric, outcomes: Outcomes) -> tuple[Floats, float]:
    """How far each row pulls the figure, and the most that deciding one row otherwise would move it."""
    outcomes = outcomes.counting(metric.reviewed or "right")
    cells = np.array([outcomes.counts[cell] for cell in OUTCOMES])
    step = 1e-7 * cells.sum()
    pull = dict(
        zip(
            OUTCOMES,
            (metric(Counts(*(cells[:, None] + step * np.eye(4)))) - metric(outcomes.counts)) / step,
            strict=True,
        )
    )
    one_row = np.abs([pull["tp"] - pull["fn"], pull["fp"] - pull["tn"]]) * unseen_weights(outcomes.scores)
    return np.select([outcomes.cells[cell] for cell in OUTCOMES], list(pull.values())), float(one_row.max())


def is_clear(interval: Interval | None) -> bool:
    return interval is not None and not interval[0] <= 0 <= interval[1]


def widening(tests: int) -> float:
    """Bonferroni's: how much further each 95% interval must reach when so many are looked at."""
    return NormalDist().inv_cdf(1 - TAIL / tests) / Z


def side_of(pair: Pair, tests: int = 1) -> int:
    """1 where the first is clearly better, -1 where it is clearly worse, and otherwise 0."""
    gap = pair["difference"]
    if pair["interval"] is None:
        return 0
    low, high = (gap + (end - gap) * widening(tests) for end in pair["interval"])
    return (int(low > 0) - int(high < 0)) * (-1 if pair["figure"] == "cost" else 1)


def compared(
    first: BinaryEvaluation,
    second: BinaryEvaluation | Outcomes,
    measure: Callable[[Outcomes, Outcomes], Pair],
    tests: int = 1,
) -> tuple[Pair, int]:
    """The pair on the rows that judge the rule, and its side. Rows that chose a rule cannot settle that."""
    split = first.judged_split
    pair = measure(first.outcomes(split), second if isinstance(second, Outcomes) else second.outcomes(split))
    if not (side := side_of(pair, tests)) or split == "test":
        return pair, side
    if not first.objective.threshold_by and side_of(pair, tests * BEYOND_LUCK):
        return pair, side
    if (mine := held_out(first)) is None:
        return pair, 0
    theirs = beside(mine, second, first.run) if isinstance(second, Outcomes) else held_out(second)
    return pair, side if theirs and side_of(measure(mine, theirs), tests) == side else 0


def less_or_more(first: float, second: float) -> str:
    """Completes "It costs ... the other"."""
    if math.isclose(first, second, rel_tol=1e-12, abs_tol=1e-12):
        return "the same as"
    gap = abs(first - second)
    return f"{about(gap, 3 if gap < 1000 else 2)} {'less' if first < second else 'more'} than"


def _cost_span(low: float, high: float) -> str:
    """In the sentence's own words, since a saving with a minus sign reads as a loss."""
    near, far = (about(abs(end), 2) for end in sorted((low, high), key=abs))
    if low < 0 < high:
        return f"{about(-low, 2)} less to {about(high, 2)} more"
    return f"{near} to {far} {'less' if low < 0 else 'more'}"


def against(evaluation: BinaryEvaluation, pair: Pair, other: str) -> str:
    """Such as "it costs 40 less than the rule in use (12 to 70 less)"."""
    if pair["figure"] == "cost":
        said = f"it costs {less_or_more(pair['first'], pair['second'])} {other}"
        ends = pair["interval"] and _cost_span(*pair["interval"])
    else:
        goal = evaluation.objective.aim
        noun = goal.label_in(evaluation.words).removeprefix("best ")
        write, in_points = goal.metric.write, goal.metric.write is percent
        said = f"its {noun} is {write(pair['first'])} against {write(pair['second'])} for {other}"
        ends = span(pair["interval"], lambda end: about(round(end, 3) * (100 if in_points else 1), 2))
        ends = f"difference {ends}{' points' * in_points}"
    if pair["interval"] is None:
        return f"{said}, on too few rows for an interval"
    return f"{said} ({ends})" if pair["difference"] else said


def unmet_limits(evaluation: BinaryEvaluation, outcomes: Outcomes) -> list[str]:
    return [bound.text for bound in evaluation.bounds if not bound.is_met(outcomes)]


FOLDS = 5


@dataclass(frozen=True)
class _Dealt:
    scores: ClassScores
    source: Integers  # each row's place among the tuning rows
    fold: Integers


def _dealt(run: Run) -> _Dealt:
    """A group stays in one fold, and a counted row's cases are dealt out over them all."""
    scores, random = run.splits["tuning"], np.random.default_rng(run.spec.seed)
    places = np.arange(len(scores.rows))
    if scores.weights_are_counts and scores.groups is None:
        parts = random.multinomial(scores.row_weights.astype(int), [1 / FOLDS] * FOLDS)
        source, fold = np.nonzero(parts)
        return _Dealt(replace(scores.subset(source), weights=parts[source, fold] * 1.0), source, fold)
    units = places if scores.groups is None else np.unique(scores.groups, return_inverse=True)[1]
    return _Dealt(scores, places, random.permutation(units.max() + 1)[units] % FOLDS)


def held_out(evaluation: BinaryEvaluation) -> Outcomes | None:
    """None where a fold leaves too few rows to choose on."""
    if evaluation.judged_split == "test":
        return evaluation.outcomes("test")
    return cached(evaluation.run, ("held out", evaluation.objective), lambda: _in_folds(evaluation))


def _in_folds(evaluation: BinaryEvaluation) -> Outcomes | None:
    run, objective = evaluation.run, evaluation.objective
    dealt = cached(run, "dealt", lambda: _dealt(run))
    decided = np.zeros(len(dealt.fold), dtype=int)
    for fold in np.unique(dealt.fold):
        is_judged = dealt.fold == fold
        try:
            rule = fit_rule(objective, evaluation.rule.subject, dealt.scores.subset(~is_judged))
        except InputError:
            return None
        judged = dealt.scores.subset(is_judged)
        decided[is_judged] = rule.decide(judged.y_score, judged.columns)
    scores, reviewed = evaluation.rule.ranked(dealt.scores), decided == PASSED if objective.review else None
    return Outcomes(scores, decided == 1, objective.costs, None, reviewed, objective.reviewer)


def beside(held: Outcomes, fixed: Outcomes, run: Run) -> Outcomes:
    """Decisions that were not tuned, on the same rows as those that `held_out` gave."""
    source = cached(run, "dealt", lambda: _dealt(run)).source
    return Outcomes(held.scores, fixed.flagged[source], fixed.costs)
