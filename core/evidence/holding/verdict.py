"""Whether a rule holds on other rows, for both Evidence and `check`. docs/checking.md has the method."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from ...rules.evaluation import BinaryEvaluation, Evaluation
from ...rules.finding import Verdict
from ...scoring.choosing.limits import OF_ONE_SIDE
from ...scoring.intervals.sampling import class_sizes
from ...wording import capitalised
from .batch import Batch, batch_of, case_count
from .changes import Change
from .measures import COST_THAT_MATTERS, SHARE_THAT_MATTERS, UNDECIDED, Measure, limit_measures, measures_of
from .sampling_error import Estimate, share_estimate, z_score
from .shift import LARGE_PSI, Shift, score_shift

Holding = Literal["holds", "fails", "unsure"]
VERDICT_OF: dict[str, Verdict] = {"holds": "good", "fails": "bad", "unsure": "unsure"}
# Significance levels. The first gives 90% power against a fall of ten points on 500 positives.
# The figures are correlated, so with no drift the share of checks that fail is below their sum.
ALPHA_OF_FIRST, ALPHA_OF_GOAL, ALPHA_OF_OTHERS = 0.03, 0.01, 0.008
# A rule holds only if so large a change for the worse is ruled out: in a rate, and in the mistakes' cost.
LARGE_CHANGE, LARGE_RISE_IN_COST = 0.1, 0.5
MANY_UNLABELLED = 0.2
LEAST_MULTIPLE = 1.5  # when more rows are advised, at least this many times the present number
# The best threshold sits just past a lucky run of positives, which flatters a figure on n rows by about this
# many standard errors over the sixth root of n. The root is from theory, and the factor from simulation.
OPTIMISM = 1.5


@dataclass(frozen=True)
class Judgement:
    changes: dict[str, Change]
    limits: list[Change]
    shift: Shift
    shift_fails: bool
    key_changes: list[Change]  # the rule holds only if each passes a non-inferiority test
    are_labels_biased: bool
    unit: str  # what the two sets of rows are counted in: "positive", or else "row"
    sizes: tuple[float, float]  # of the new rows, and of those that set what is expected
    caveat: str | None = None  # why a failure is in doubt, where it is

    @property
    def failures(self) -> list[Change]:
        return [each for each in (*self.changes.values(), *self.limits) if each.fails]

    @property
    def missed_limits(self) -> list[Change]:
        """The limits that these rows should meet and do not, even if chance explains it."""
        return [each for each in self.limits if each.alpha and not each.is_no_worse]

    @property
    def doubts(self) -> list[Change]:
        return [each for each in self.key_changes if not each.worst_change <= _large_change(each)]

    @property
    def more_needed(self) -> tuple[float, float] | None:
        """What to add to each of `sizes` for 50% power in the non-inferiority tests, or None if unknown."""
        doubts = self.doubts
        if not doubts or not all(math.isfinite(each.worst_change) and _large_change(each) for each in doubts):
            return None
        multiples = [each.multiples_to_rule_out(_large_change(each)) for each in doubts]
        new, old = np.max(multiples, axis=0)
        return (max(new, LEAST_MULTIPLE) - 1) * self.sizes[0], (old - 1) * self.sizes[1]

    @property
    def verdict(self) -> Holding:
        if self.failures or self.shift_fails:
            return "unsure" if self.caveat else "fails"
        return "unsure" if self.missed_limits or self.doubts or not self.key_changes else "holds"

    def table(self, found: str, expected: str) -> pd.DataFrame:
        """A row for each figure and each limit, under these headings for the two sets of rows."""
        limits = [each for each in self.limits if each.alpha or not math.isnan(each.gap)]
        rows = []
        for each in (*self.changes.values(), *limits):
            figure = f"Limit: {each.limit}" if each.limit else capitalised(each.measure.noun)
            rows.append([figure, each.status, *each.texts])
        return pd.DataFrame(rows, columns=["Figure", "Change", f"{found} (95% interval)", expected])


@dataclass(frozen=True, eq=False)
class Expectation:
    """A rule's figures on one split of its study, as the baseline that other rows are tested against."""

    evaluation: Evaluation
    split: str
    shown: tuple[str, ...] = ()  # further metrics to compare, which change no verdict
    undecided_share: float = 0.0  # of the study's rows, those that had no score

    @cached_property
    def batch(self) -> Batch:
        batch = self.batch_of(self.split)
        undecided = case_count(batch.scores) * self.undecided_share / (1 - self.undecided_share)
        return replace(batch, undecided=undecided)

    def batch_of(self, split: str) -> Batch:
        return batch_of(self.evaluation.rule, self.evaluation.objective, self.evaluation.scores(split))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return measures_of(self.evaluation, self.shown)

    def change(self, measure: Measure, found: Batch) -> Change:
        expected = measure.of(self.batch)
        tolerance, optimism = measure.tolerance(self.batch), self._optimism(measure, expected)
        return Change(measure, measure.of(found), expected, tolerance, optimism=optimism)

    def judge(self, found: Batch, tests: int = 1) -> Judgement:
        """Tests these rows against the baseline. Bonferroni's correction is for `tests` such batches."""
        measures = [each for each in self.measures.values() if found.has_labels or not each.needs_labels]
        if found.undecided:
            measures.append(UNDECIDED)
        changes = [self.change(measure, found) for measure in measures]
        limits = [replace(limit, found=limit.measure.of(found)) for limit in self._limits]
        is_biased = _are_labels_biased(found)
        fair = self._unbiased_rates(found) if is_biased else None
        by_scores = is_biased or found.tally[0].sum() > MANY_UNLABELLED * found.tally.sum()

        def counts(each: Change) -> bool:
            """Whether this figure bears on the verdict."""
            measure = each.measure
            if not (measure.is_judged or each.limit):
                return False
            if measure.needs_labels:
                return found.has_labels and (fair is None or measure.key in fair)
            # With labels to go by, flagging more or fewer is no fault in itself, short of all or none.
            is_all_or_none = measure.key == "flagged_share" and each.found.value in (0, 1)
            return by_scores or is_all_or_none or measure.higher_is_better is not None

        known = [each for each in (*changes, *limits) if each.limit or not math.isnan(each.gap)]
        tested = [each for each in known if counts(each)]
        alphas, alpha_of_shift = self._alphas(tested, by_scores, tests)
        shift = score_shift(found, self.batch)
        return Judgement(
            {each.measure.key: replace(each, alpha=alphas.get(each.measure)) for each in changes},
            [replace(each, alpha=alphas.get(each.measure)) for each in limits],
            shift,
            bool(by_scores and shift.psi >= LARGE_PSI and shift.p_value < alpha_of_shift),
            [each for each in changes if _is_key_figure(each.measure, found.has_labels, fair)],
            is_biased,
            *self._sizes(found),
        )

    def _sizes(self, found: Batch) -> tuple[str, tuple[float, float]]:
        now, before = (each.labelled if found.has_labels else each.scores for each in (found, self.batch))
        if isinstance(self.evaluation, BinaryEvaluation) and found.has_labels:
            positive = self.evaluation.rule.decision.positive
            now, before = (each.subset(each.y_true == positive) for each in (now, before))
            return "positive", (case_count(now), case_count(before))
        return "row", (case_count(now), case_count(before))

    def _alphas(
        self, tested: list[Change], by_scores: bool, tests: int
    ) -> tuple[dict[Measure, float], float]:
        """Each figure's significance level, and that of the test on the scores' distribution."""
        alphas = {each.measure: ALPHA_OF_GOAL for each in tested if each.measure.is_goal}
        for_others = ALPHA_OF_OTHERS
        if tested and (isinstance(self.evaluation, BinaryEvaluation) or tested[0].measure.needs_labels):
            alphas[tested[0].measure] = ALPHA_OF_FIRST
        else:  # many classes with no labels, where there is no main figure
            for_others += ALPHA_OF_FIRST
        each_other = for_others / max(1, len(tested) - len(alphas) + by_scores)
        levels = {each.measure: alphas.get(each.measure, each_other) / tests for each in tested}
        return levels, each_other / tests

    @cached_property
    def _limits(self) -> list[Change]:
        """Each limit as an expected value. It has the tuning rows' error, since they set the threshold."""
        limits, tuning = [], self.batch if self.split == "tuning" else self.batch_of("tuning")
        for measure, limit in limit_measures(self.evaluation):
            expected = Estimate(min(limit.value, 1.0), None, measure.of(tuning).size)
            tolerance = measure.tolerance_at(limit.value, 0.5)
            limits.append(Change(measure, Estimate(), expected, tolerance, limit=limit.text))
        return limits

    def _optimism(self, measure: Measure, expected: Estimate) -> float:
        evaluation = self.evaluation
        if not (isinstance(evaluation, BinaryEvaluation) and evaluation.rule.is_tuned):
            return 0.0
        if not (self.split == "tuning" and measure.needs_labels and measure.is_judged):
            return 0.0
        segments = len(evaluation.rule.decision.segment_thresholds)
        # A threshold that a monotonic limit fixes is not picked for its luck. Precision and NPV are jagged.
        is_monotonic = not any(bound.metric in OF_ONE_SIDE for bound in evaluation.bounds)
        if not segments and evaluation.objective.goal in ("precision", "recall") and is_monotonic:
            return 0.0
        size = expected.size or min(class_sizes(evaluation.tuning))
        # Each of k segments has a kth of the rows, and so a larger error and a larger factor.
        return OPTIMISM * size ** (-1 / 6) * max(1, segments) ** (2 / 3)

    def _unbiased_rates(self, batch: Batch) -> tuple[str, ...]:
        """The rates that stay unbiased when only one decision has labels, as with approved loans."""
        if not isinstance(self.evaluation, BinaryEvaluation):
            return ()
        cleared, flagged = batch.tally[1:, 1:].sum(axis=0)
        if cleared and not flagged:
            return "npv", "false_omission_rate"
        return ("precision",) if flagged and not cleared else ()


def _is_key_figure(measure: Measure, has_labels: bool, fair: tuple[str, ...] | None) -> bool:
    if not (has_labels and measure.is_judged):
        return measure.is_judged
    if fair is not None:
        return measure.key in fair
    return measure.is_goal or measure.key in ("recall", "specificity", "accuracy")


def _large_change(each: Change) -> float:
    if each.measure.key == "cost_per_row":
        return each.tolerance / COST_THAT_MATTERS * LARGE_RISE_IN_COST
    if each.measure.key == "flagged_share":  # it is also large for the rows flagged to double
        return min(LARGE_CHANGE, max(each.expected.value, 0.01))
    return LARGE_CHANGE


def _are_labels_biased(batch: Batch) -> bool:
    """Whether one decision is so much likelier to have a label that the figures would mislead."""
    if not (batch.has_labels and batch.tally[0].any()):
        return False
    truth, decision = np.indices(batch.tally.shape)
    for k in np.flatnonzero(batch.tally.sum(axis=0)):
        these, others = (
            share_estimate(batch, (truth > 0) & among, among) for among in (decision == k, decision != k)
        )
        is_large = abs(these.value - others.value) > SHARE_THAT_MATTERS * max(these.value, others.value)
        if is_large and abs(z_score(these, others)) > 3:
            return True
    return False
