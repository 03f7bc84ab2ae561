"""Why the figures moved: the scores' level, their ranking, the share of positives, or the amounts."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...rules.evaluation import BinaryEvaluation
from ...scoring.formulas import roc_auc
from ...scoring.intervals.rates import Z, auc_variance
from ...wording import about, decimal, percent
from ..holding.batch import Batch
from ..holding.measures import COST_THAT_MATTERS, class_shares
from ..holding.sampling_error import mean_estimate, z_score
from ..holding.verdict import Expectation, Judgement

AUC_THAT_MATTERS = 0.075  # of the way to 1
LIKELY, CLEAR = 1.645, 2.576  # in standard errors
WITHIN_A_CLASS = ("recall", "specificity", "fpr")


@dataclass(frozen=True)
class Cause:
    key: str  # "level", "ranking", "prevalence" or "amounts"
    text: str  # completes "because ..."


def causes_of(expectation: Expectation, judgement: Judgement, found: Batch) -> list[Cause]:
    if not found.has_labels or judgement.are_labels_biased:
        return []
    (now, now_variance), (before, variance) = _auc(found), _auc(expectation.batch)
    has_kept_order = before - now <= AUC_THAT_MATTERS * max(1 - before, 0.02)
    causes = []
    if level := _level(expectation, found, has_kept_order):
        causes.append(Cause("level", f"the scores' level has {level}"))
    if not has_kept_order and before - now > Z * math.sqrt(variance + now_variance):
        causes.append(Cause("ranking", f"the ranking is worse (AUC {decimal(now)}, from {decimal(before)})"))

    own_share = expectation.measures.get("positive_share")
    measures = [own_share] if own_share else class_shares(expectation.evaluation)
    shares = [expectation.change(each, found) for each in measures]
    moved = max((each for each in shares if each.has_moved), key=lambda each: abs(each.gap), default=None)
    # The share of positives has no bearing on a rate within one class.
    if moved and not all(each.measure.key.startswith(WITHIN_A_CLASS) for each in judgement.failures):
        change = f"{'risen' if moved.gap > 0 else 'fallen'} to {percent(moved.found.value)}"
        text = f"the {moved.measure.noun} has {change} from {percent(moved.expected.value)}"
        causes.append(Cause("prevalence", text))

    for column in found.objective.cost_columns:
        new, old = (
            mean_estimate(each.labelled, each.labelled.amounts[column]) for each in (found, expectation.batch)
        )
        is_large = abs(new.value - old.value) > COST_THAT_MATTERS * abs(old.value)
        if is_large and abs(z_score(new, old)) > CLEAR:
            text = f"“{column}” averages {about(new.value)} where it was {about(old.value)}"
            causes.append(Cause("amounts", text))
    return causes


def _auc(batch: Batch) -> tuple[float, float]:
    """The AUC and its variance. Among many classes, the mean of each against the rest."""
    classes, positive = batch.rule.subject.classes, batch.objective.positive
    each = (batch.labelled.against_rest(k) for k, name in enumerate(classes) if positive in (None, name))
    pairs = [(roc_auc(scores.sweep), auc_variance(scores)) for scores in each]
    known = np.array([pair for pair in pairs if not math.isnan(pair[0])] or [(math.nan, math.nan)])
    return float(known[:, 0].mean()), float(known[:, 1].mean())


def _level(expectation: Expectation, found: Batch, has_kept_order: bool) -> str | None:
    """How the scores' level moved, if it did: both classes then cross the threshold the same way."""
    evaluation = expectation.evaluation
    if isinstance(evaluation, BinaryEvaluation) and evaluation.rule.decision.derived:
        # Other columns move such a rule too, so a threshold on the score alone is tested.
        expectation = replace(expectation, evaluation=evaluation.single)
        found = replace(found, rule=evaluation.single.rule)
    measures = [
        each for key, each in expectation.measures.items() if key.startswith(("recall", "specificity"))
    ]
    rates = [expectation.change(measure, found) for measure in measures]
    has_moved = has_kept_order and any(each.has_moved for each in rates)
    if not isinstance(evaluation, BinaryEvaluation):
        return "moved" if has_moved else None
    more_flagged = [rates[0].z_score, -rates[1].z_score]  # of the positives, and of the negatives
    is_one_way = min(more_flagged) > LIKELY or max(more_flagged) < -LIKELY
    if not (has_moved or (is_one_way and all(abs(each.gap) > each.tolerance / 2 for each in rates))):
        return None
    return "risen" if max(more_flagged, key=abs) * evaluation.rule.subject.sign > 0 else "fallen"
