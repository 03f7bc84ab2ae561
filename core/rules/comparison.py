"""Two rules on the same rows: how much they differ, and whether one is clearly the better."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from ..arrays import Integers, Json
from ..cache import cached
from ..messages import InputError
from ..runs.run import Run
from ..scoring.choosing.choice import Goal
from ..scoring.costs import EACH_MISTAKE
from ..scoring.intervals.rates import TAIL, Interval, Z, group_widening
from ..scoring.intervals.sampling import has_too_few_groups, sum_of_squares, unseen_weights
from ..scoring.intervals.total_cost import difference_interval
from ..scoring.metrics import Metric
from ..scoring.multiclass import PASSED
from ..scoring.outcomes import Outcomes
from ..scoring.scores import ClassScores
from ..scoring.sweep import OUTCOMES, Counts
from ..wording import about, amount, percent, span
from .evaluation import BinaryEvaluation

FOLDS = 5
BEYOND_LUCK = 10**6  # significant after Bonferroni's correction for this many tests: 5.5 standard errors
CONFIRMED = "With no test rows, a narrow difference must also hold in five-fold cross-validation."


@dataclass(frozen=True)
class Difference:
    """One figure of two rules, with the paired 95% interval of the first less the second."""

    goal: Goal
    first: float
    second: float
    interval: Interval | None
    noun: str = ""  # the figure's name; for a cost with no prices, "mistakes"
    rows: str = ""  # as in "on 200 test rows"
    side: int = 0  # 1 where the first is clearly better, -1 where it is clearly worse, and otherwise 0

    @property
    def gap(self) -> float:
        return self.first - self.second

    def side_among(self, tests: int) -> int:
        """1 if the first is significantly better after Bonferroni's correction, -1 if worse, else 0."""
        if self.interval is None:
            return 0
        widening = NormalDist().inv_cdf(1 - TAIL / tests) / Z
        low, high = (self.gap + (end - self.gap) * widening for end in self.interval)
        return (int(low > 0) - int(high < 0)) * (1 if self.goal.metric.higher_is_better else -1)

    def to_dict(self) -> Json:
        values = {"first": self.first, "second": self.second, "difference": self.gap}
        return {
            "figure": self.goal.name,
            "noun": self.noun,
            **values,
            "interval": self.interval,
            "side": self.side,
        }

    def as_saving(self) -> Json:
        """For a cost: how much less the first costs, with its interval."""
        interval = self.interval and (-self.interval[1], -self.interval[0])
        return {"saving": self.second - self.first, "saving_interval": interval}

    def against(self, other: str) -> str:
        """Such as "costs 40 less than the rule in use (12 to 70 less)"."""
        if self.goal.name == "cost":
            said, ends = f"{self._saving} {other}", self._saving_span
        else:
            write = self.goal.metric.write
            said = f"has {self.noun} {write(self.first)} against {write(self.second)} for {other}"
            scale, unit = (100, " points") if write is percent else (1, "")
            ends = f"difference {span(self.interval, lambda end: about(round(end, 3) * scale, 2))}{unit}"
        if self.interval is None:
            return f"{said}, on too few rows for an interval"
        return f"{said} ({ends})" if self.gap else said

    @property
    def _less(self) -> str:
        return "fewer" if self.noun == "mistakes" else "less"

    @property
    def _saving(self) -> str:
        is_same = math.isclose(self.first, self.second, rel_tol=1e-12, abs_tol=1e-12)
        size = about(abs(self.gap), 3 if abs(self.gap) < 1000 else 2)
        if size != amount(abs(self.gap)):  # tables have it in full
            size = f"about {size}"
        change = f"{size} {self._less if self.gap < 0 else 'more'}"
        if self.noun == "mistakes":
            return "makes as many mistakes as" if is_same else f"makes {change} mistakes than"
        return "costs the same as" if is_same else f"costs {change} than"

    @property
    def _saving_span(self) -> str:
        """The interval in the sentence's own words, since a saving with a minus sign reads as a loss."""
        low, high = self.interval or (0, 0)
        if low < 0 < high:
            return f"{about(-low, 2)} {self._less} to {about(high, 2)} more"
        near, far = (about(abs(end), 2) for end in sorted((low, high), key=abs))
        return f"{near} to {far} {self._less if low < 0 else 'more'}"


def compare_rules(
    first: BinaryEvaluation, second: BinaryEvaluation, goal: Goal | None = None, tests: int = 1
) -> Difference:
    """Compares them on the rows that judge the first, by its own goal unless another is given.

    Rows that chose a rule flatter it. So with no test rows, cross-validation must confirm a narrow
    difference, and it alone compares a rule that overfits. `tests` counts the comparisons being made.
    """
    goal = goal or first.rule.goal(first.objective)
    if goal.name == "reviewed_share" and not second.rule.decision.can_pass:
        goal = Goal("cost")
    seen = _difference(goal, first.outcomes(), second.outcomes())
    seen = replace(seen, noun=_noun(goal, first), rows=f"on {first.rows_text()}", side=seen.side_among(tests))
    is_settled = not first.rule.overfits and (not seen.side or seen.side_among(tests * BEYOND_LUCK))
    if first.judged_split == "test" or is_settled:
        return seen
    mine, theirs = held_out(first), held_out(second)
    if mine is None or theirs is None:
        return replace(seen, side=0)
    folded = _difference(goal, mine, theirs)
    if first.rule.overfits:
        return replace(folded, noun=seen.noun, rows="in cross-validation", side=folded.side_among(tests))
    return seen if folded.side_among(tests) == seen.side else replace(seen, side=0)


def _noun(goal: Goal, evaluation: BinaryEvaluation) -> str:
    if goal.name == "cost":
        return "cost" if evaluation.objective.costs or evaluation.rule.reviewer.cost else "mistakes"
    return goal.noun(evaluation.words)


def _difference(goal: Goal, first: Outcomes, second: Outcomes) -> Difference:
    scores = first.scores
    if goal.name == "cost":
        costs = first.costs or EACH_MISTAKE
        mine, theirs = (float(scores.row_weights @ each.row_costs(costs)) for each in (first, second))
        return Difference(goal, mine, theirs, difference_interval(costs, first, second))
    mine, theirs = (float(goal.metric.of(each)) for each in (first, second))
    if math.isnan(mine - theirs) or has_too_few_groups(scores):
        return Difference(goal, mine, theirs, None)
    (my_rows, one_row), (their_rows, _) = (influence(goal.metric, each) for each in (first, second))
    # Rules may differ on few rows, so one more such row is allowed for.
    variance = sum_of_squares(scores, my_rows - their_rows) + one_row**2
    margin = Z * group_widening(scores) * math.sqrt(variance)
    return Difference(goal, mine, theirs, (mine - theirs - margin, mine - theirs + margin))


def influence(metric: Metric, outcomes: Outcomes) -> tuple[Any, float]:
    """Each row's influence on the metric (delta method), and the largest effect of changing one decision."""
    rows, unseen = outcomes.scores.sweep.rows, unseen_weights(outcomes.scores)
    if metric.formula is None:  # the share reviewed, which is a plain mean
        return (outcomes.reviewed - metric.of(outcomes)) / rows, max(unseen) / rows
    outcomes, step = metric.outcomes_for(outcomes), 1e-7 * rows
    cells = np.array([outcomes.counts[cell] for cell in OUTCOMES])
    slopes = (metric(Counts(*(cells[:, None] + step * np.eye(4)))) - metric(outcomes.counts)) / step
    gradient = dict(zip(OUTCOMES, slopes, strict=True))
    one_row = np.abs([gradient["tp"] - gradient["fn"], gradient["fp"] - gradient["tn"]]) * unseen
    return sum(outcomes.cells[cell] * gradient[cell] for cell in OUTCOMES), float(one_row.max())


def held_out(evaluation: BinaryEvaluation) -> Outcomes | None:
    """Decisions on rows that did not choose the rule: the test rows or, without any, each fold in turn.

    None where a fold leaves too few rows to choose on.
    """
    if evaluation.judged_split == "test":
        return evaluation.outcomes("test")
    run, rule, objective = evaluation.run, evaluation.rule, evaluation.objective
    scores, folds = cached(run, "folds", lambda: _in_folds(run))
    if rule.is_fixed:
        return rule.outcomes(scores, objective)
    return cached(run, ("held out", objective), lambda: _cross_validated(evaluation, scores, folds))


def _in_folds(run: Run) -> tuple[ClassScores, Integers]:
    """The tuning rows, and each one's fold. A group stays in one fold, and a count is dealt out over all."""
    scores, random = run.splits["tuning"], np.random.default_rng(run.spec.seed)
    if scores.weights_are_counts and scores.groups is None:
        parts = random.multinomial(scores.row_weights.astype(int), [1 / FOLDS] * FOLDS)
        rows, folds = np.nonzero(parts)
        return replace(scores.subset(rows), weights=parts[rows, folds] * 1.0), folds
    units = np.arange(len(scores.rows))
    if scores.groups is not None:
        units = np.unique(scores.groups, return_inverse=True)[1]
    return scores, random.permutation(units.max() + 1)[units] % FOLDS


def _cross_validated(evaluation: BinaryEvaluation, scores: ClassScores, folds: Integers) -> Outcomes | None:
    rule, objective, decided = evaluation.rule, evaluation.objective, np.zeros(len(folds), dtype=int)
    for fold in np.unique(folds):
        try:
            refitted = rule.fit(objective, rule.subject, scores.subset(folds != fold))
        except InputError:
            return None
        judged = scores.subset(folds == fold)
        decided[folds == fold] = refitted.decide(judged.y_score, judged.columns)
    reviewed = decided == PASSED if rule.decision.can_pass else None
    ranked = scores.against_rest(rule.decision.positive)
    return Outcomes(ranked, decided == 1, objective.costs, None, reviewed, rule.reviewer)
