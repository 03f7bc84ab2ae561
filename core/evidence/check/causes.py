"""Why the figures moved: the share of positives, the scores' level, or the ranking."""

import math
from dataclasses import dataclass

import numpy as np

from ...scoring.formulas import roc_auc
from ...scoring.intervals import Z, auc_variance
from ...study.study import Study
from ...wording import decimal, percent
from ..holding.batch import Batch, split_batch
from ..holding.changes import Comparison, compare
from ..holding.measures import class_shares
from ..holding.verdict import Judgement

AUC_THAT_MATTERS = 0.075  # of the way to 1
LIKELY = 1.645


@dataclass(frozen=True)
class Cause:
    key: str  # "prevalence", "level" or "ranking"
    text: str  # completes "because ..."


def causes_of(study: Study, judgement: Judgement, found: Batch, split: str) -> list[Cause]:
    if not found.has_labels or judgement.are_labels_skewed:
        return []
    expected = split_batch(study.evaluation, split)
    (now, now_variance), (before, variance) = _auc(study, found), _auc(study, expected)
    has_kept_order = before - now <= AUC_THAT_MATTERS * max(1 - before, 0.02)
    causes = []
    if level := _level(study, judgement.comparisons, has_kept_order):
        causes.append(Cause("level", f"the scores' level has {level}"))
    if not has_kept_order and before - now > Z * math.sqrt(variance + now_variance):
        causes.append(Cause("ranking", f"the ranking is worse (AUC {decimal(now)}, from {decimal(before)})"))
    shares = (
        [judgement.comparisons["positive_share"]]
        if study.binary
        else [compare(study, figure, found, split) for figure in class_shares(study)]
    )
    moved = max((each for each in shares if each.has_moved), key=lambda each: abs(each.gap), default=None)
    # The share of positives has no bearing on a rate within one class.
    if moved and any(
        not each.figure.key.startswith(("recall", "specificity", "fpr")) for each in judgement.failures
    ):
        change = f"{'risen' if moved.gap > 0 else 'fallen'} to {percent(moved.found.value)}"
        text = f"the {moved.figure.noun} has {change} from {percent(moved.expected.value)}"
        causes.append(Cause("prevalence", text))
    return causes


def _auc(study: Study, batch: Batch) -> tuple[float, float]:
    """With its variance. Among many classes, the mean of each against the rest."""
    classes, positive = study.run.classes, study.objective.positive
    each = (batch.labelled.against_rest(k) for k, name in enumerate(classes) if positive in (None, name))
    pairs = [(roc_auc(scores.sweep), auc_variance(scores)) for scores in each]
    known = np.array([pair for pair in pairs if not math.isnan(pair[0])] or [(math.nan, math.nan)])
    return float(known[:, 0].mean()), float(known[:, 1].mean())


def _level(study: Study, comparisons: dict[str, Comparison], has_kept_order: bool) -> str | None:
    """A change of level moves both classes across the threshold the same way. A worse ranking mixes them."""
    rates = [each for key, each in comparisons.items() if key.startswith(("recall", "specificity"))]
    has_moved = has_kept_order and any(each.has_moved for each in rates)
    if not study.binary:
        return "moved" if has_moved else None
    flagged = [rates[0].standard_gap, -rates[1].standard_gap]  # more of the positives, and of the negatives
    is_one_way = (min(flagged) > LIKELY or max(flagged) < -LIKELY) and all(
        abs(each.gap) > each.tolerance / 2 for each in rates
    )
    if not (is_one_way or has_moved):
        return None
    return "risen" if max(flagged, key=abs) * study.rule.subject.sign > 0 else "fallen"
