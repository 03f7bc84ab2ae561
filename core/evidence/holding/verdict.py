"""Weighs all the figures together: the rule holds, it fails, or there are too few rows to tell."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...study.study import Study
from .batch import Batch, split_batch
from .changes import Comparison, compare, limit_comparisons
from .measures import SHARE_THAT_MATTERS, Figure, figures_of
from .sampling_error import share_estimate, standard_gap
from .shift import LARGE_PSI, Shift, score_shift

Verdict = Literal["holds", "fails", "unsure"]
# With no drift, this share of checks may fail. The first figure takes most of it, which is what it needs to
# catch a fall of ten points on 500 positives nine times in ten. The others share the rest.
FALSE_FAILURES, FOR_THE_FIRST = 0.04, 0.03
LARGE_CHANGE = 0.1  # a rule holds only where a change for the worse of this size is ruled out
MANY_UNLABELLED = 0.2


@dataclass(frozen=True)
class Judgement:
    comparisons: dict[str, Comparison]
    limits: list[Comparison]
    shift: Shift
    shift_fails: bool
    grounds: list[Comparison]  # those that must be known well for the rule to hold
    are_labels_skewed: bool

    @property
    def failures(self) -> list[Comparison]:
        return [each for each in (*self.comparisons.values(), *self.limits) if each.fails]

    @property
    def doubts(self) -> list[Comparison]:
        return [each for each in self.grounds if not each.worst_change < _large_change(each)]

    @property
    def verdict(self) -> Verdict:
        if self.failures or self.shift_fails:
            return "fails"
        return "unsure" if self.doubts or not self.grounds else "holds"


def judge(study: Study, found: Batch, split: str, looks: int = 1) -> Judgement:
    """Against that split of the study. `looks` is how many batches share the chance of a false failure."""
    expected, figures = split_batch(study.evaluation, split), figures_of(study)
    shown = [figure for figure in figures.values() if found.has_labels or not figure.needs_labels]
    comparisons = {figure.key: compare(study, figure, found, split) for figure in shown}
    limits = limit_comparisons(study, found, figures)
    is_skewed = _are_labels_skewed(found)
    by_scores = is_skewed or found.tally[0].sum() > MANY_UNLABELLED * found.tally.sum()
    fair = _fair_figures(study, found) if is_skewed else None

    def can_fail(each: Comparison) -> bool:
        figure = each.figure
        if math.isnan(each.gap) or not (figure.is_judged or each.limit):
            return False
        if figure.needs_labels:
            return fair is None or figure.key in fair
        # With labels to go by, flagging more or fewer is no fault in itself.
        return by_scores or figure.higher_is_better is not None

    judged = [each for each in comparisons.values() if can_fail(each)]
    first = judged[0] if judged and (study.binary or judged[0].figure.needs_labels) else None
    others = len(judged) - bool(first) + sum(map(can_fail, limits)) + by_scores
    each_other = (FALSE_FAILURES - FOR_THE_FIRST * bool(first)) / max(others, 1) / looks

    def allowed(each: Comparison) -> Comparison:
        return (
            replace(each, chance=FOR_THE_FIRST / looks if each is first else each_other)
            if can_fail(each)
            else each
        )

    shift = score_shift(found, expected)
    return Judgement(
        {key: allowed(each) for key, each in comparisons.items()},
        list(map(allowed, limits)),
        shift,
        bool(by_scores and shift.psi >= LARGE_PSI and shift.chance < each_other),
        [each for each in comparisons.values() if _is_ground(each.figure, found.has_labels, fair)],
        is_skewed,
    )


def _is_ground(figure: Figure, has_labels: bool, fair: tuple[str, ...] | None) -> bool:
    if not (has_labels and figure.is_judged):
        return figure.is_judged
    return figure.key in (("recall", "specificity", "accuracy") if fair is None else fair)


def _large_change(each: Comparison) -> float:
    """Without labels, it is also large for the rows flagged to double."""
    if each.figure.key != "flagged_share":
        return LARGE_CHANGE
    return min(LARGE_CHANGE, max(each.expected.value, 0.01))


def _are_labels_skewed(batch: Batch) -> bool:
    """Whether one decision is so much likelier to have a label that the figures would mislead."""
    if not (batch.has_labels and batch.tally[0].any()):
        return False
    truth, said = np.indices(batch.tally.shape)
    has_label = np.asarray(truth > 0)
    for decision in np.flatnonzero(batch.tally.sum(axis=0)):
        these, others = (
            share_estimate(batch, has_label, among) for among in (said == decision, said != decision)
        )
        is_large = abs(these.value - others.value) > SHARE_THAT_MATTERS * max(these.value, others.value)
        if is_large and abs(standard_gap(these, others)) > 3:
            return True
    return False


def _fair_figures(study: Study, batch: Batch) -> tuple[str, ...]:
    """Where one side has no labels, as with declined loans, the other side's own rate is still fair."""
    if not study.binary:
        return ()
    cleared, flagged = batch.tally[1:, 1:].sum(axis=0)
    if not flagged and cleared:
        return "npv", "false_omission_rate"
    return ("precision",) if flagged and not cleared else ()
