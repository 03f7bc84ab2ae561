"""The two small forms that every kind of rule comes to. The SQL, the model and the script read only these."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..reading.spellings import label_key
from ..scoring.costs import Costs, expected_saving
from ..scoring.multiclass import PASSED, CostMatrix
from .class_rule import ClassRule
from .rule import Columns, Rule
from .threshold_rule import ThresholdRule


@dataclass(frozen=True)
class CutOffs:
    """One class against the rest. Scores and thresholds are in the user's own units."""

    labels: tuple[str, ...]
    positive: int
    is_low: bool  # low scores mean positive
    threshold: float
    review_threshold: float | None = None
    segment_column: str | None = None
    segment_thresholds: tuple[tuple[str, float], ...] = ()
    costs: Costs | None = None  # the thresholds then apply to what flagging a row is expected to save

    @property
    def direction(self) -> str:
        return "<=" if self.is_low and not self.costs else ">="

    def decide(self, scores: Floats, columns: Columns) -> Integers:
        score = scores if scores.ndim == 1 else scores[:, self.positive]
        if self.costs:
            score = expected_saving(1 - score if self.is_low else score, self.costs, columns)
        threshold = np.array(self.threshold)
        if self.segment_column:
            own = {label_key(name): value for name, value in self.segment_thresholds}
            segments = columns[self.segment_column]
            each = [own.get(label_key(name), self.threshold) for name in segments.categories]
            threshold = np.array([*each, self.threshold])[segments.codes]
        reaches = np.less_equal if self.direction == "<=" else np.greater_equal
        review = threshold if self.review_threshold is None else self.review_threshold
        return np.select([reaches(score, threshold), reaches(score, review)], [1, PASSED], 0)


@dataclass(frozen=True)
class BestClass:
    """One answer out of many classes. A tie goes to the class that comes first."""

    labels: tuple[str, ...]
    is_low: bool
    class_costs: CostMatrix | None = None
    min_confidence: float | None = None
    by_top_score: bool = False

    def decide(self, scores: Floats, columns: Columns) -> Integers:
        answers = scores.argmin(axis=1) if self.is_low else scores.argmax(axis=1)
        if self.class_costs:
            answers = (scores @ np.array(self.class_costs, dtype=float)).argmin(axis=1)
        if self.min_confidence is None:
            return answers
        confidence = scores.max(axis=1) if self.by_top_score else scores[np.arange(len(scores)), answers]
        return np.where(confidence >= self.min_confidence, answers, PASSED)


RuleForm = CutOffs | BestClass


def form_of(rule: Rule) -> RuleForm:
    """A cut that no form has a place for is an error here, and never an export that leaves it out."""
    cuts, is_low = dict(rule.cuts), rule.subject.sign < 0
    if isinstance(rule, ClassRule):
        return BestClass(rule.labels, is_low, rule.costs, by_top_score=rule.by_top_score, **cuts)
    assert isinstance(rule, ThresholdRule)
    return CutOffs(
        rule.labels,
        rule.subject.classes.index(rule.positive),
        is_low,
        segment_column=getattr(rule, "column", None),
        segment_thresholds=tuple(cuts.pop("segment_threshold", {}).items()),
        costs=getattr(rule, "costs", None),
        **cuts,
    )
