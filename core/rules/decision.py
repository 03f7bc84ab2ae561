"""What a rule decides, as plain data in one of two forms: cut-offs, or the best class.

This is the only Python that decides a row, and an exported model carries its source. The SQL, the script and
the explorer translate the same data. Scores and thresholds here are in the user's own units.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError
from ..reading.spellings import label_key
from ..scoring.costs import Costs, expected_saving
from ..scoring.multiclass import PASSED, CostMatrix

Columns = Mapping[str, Any]  # by name: an array of amounts, or a Categorical
PASSED_LABEL = "passed to a person"


@dataclass(frozen=True)
class DerivedScore:
    """A number that is worked out from the score and other columns. High values are flagged."""

    name = "the derived score"  # in a sentence
    axis = "Derived score"  # on a chart

    @property
    def amount_columns(self) -> tuple[str, ...]:
        return ()

    @property
    def category_columns(self) -> tuple[str, ...]:
        return ()

    def of(self, score: Floats, is_low: bool, columns: Columns) -> Floats:
        raise NotImplementedError


@dataclass(frozen=True)
class ExpectedSaving(DerivedScore):
    name = "the expected saving from flagging it"
    axis = "Expected saving"
    costs: Costs

    @property
    def amount_columns(self) -> tuple[str, ...]:
        return self.costs.columns

    def of(self, score: Floats, is_low: bool, columns: Columns) -> Floats:
        return expected_saving(1 - score if is_low else score, self.costs, columns)


@dataclass(frozen=True)
class CutOffs:
    """One class against the rest. A row is flagged once it reaches its threshold, equality included."""

    labels: tuple[str, ...]  # of a row that is cleared, flagged and passed on
    positive: int  # the class's column, where there is a score for each class
    is_low: bool  # whether low scores mean positive
    threshold: float
    review_threshold: float | None = None  # a row that reaches only this one is passed to a person
    segment_column: str | None = None
    segment_thresholds: tuple[tuple[str, float], ...] = ()  # any other segment takes `threshold`
    exact_segments: bool = False  # whether letter case and padding tell segments apart
    derived: DerivedScore | None = None  # what the thresholds apply to, if not the score itself

    @property
    def direction(self) -> str:
        return "<=" if self.is_low and not self.derived else ">="

    @property
    def has_one_cut(self) -> bool:
        return self.review_threshold is None and self.segment_column is None

    @property
    def can_pass(self) -> bool:
        """Whether a row can be passed to a person."""
        return self.review_threshold is not None

    @property
    def cuts(self) -> dict[str, Any]:
        """The cut-offs, as values of the options that set them by hand."""
        cuts: dict[str, Any] = {"threshold": self.threshold}
        if self.can_pass:
            cuts["review_threshold"] = self.review_threshold
        if self.segment_column:
            cuts["segment_threshold"] = dict(self.segment_thresholds)
        return cuts

    @property
    def category_columns(self) -> tuple[str, ...]:
        segments = (self.segment_column,) if self.segment_column else ()
        return segments + (self.derived.category_columns if self.derived else ())

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it reads beside the score."""
        return self.category_columns + (self.derived.amount_columns if self.derived else ())

    def score(self, scores: Floats, columns: Columns) -> Floats:
        """For each row, the number that its threshold applies to."""
        score = scores if scores.ndim == 1 else scores[:, self.positive]
        return self.derived.of(score, self.is_low, columns) if self.derived else score

    def segment_of_rows(self, columns: Columns) -> Integers:
        """Each row's place in `segment_thresholds`, or -1 where it takes the shared threshold."""
        key: Callable[[str], str] = str if self.exact_segments else label_key
        places = {key(name): place for place, (name, _) in enumerate(self.segment_thresholds)}
        segments = columns[self.segment_column or ""]
        by_code = np.array([*(places.get(key(name), -1) for name in segments.categories), -1])
        return by_code[segments.codes]

    def threshold_of_rows(self, columns: Columns) -> Floats | float:
        if self.segment_column is None:
            return self.threshold
        thresholds = np.array([*dict(self.segment_thresholds).values(), self.threshold])
        return thresholds[self.segment_of_rows(columns)]

    def decide(self, scores: Floats, columns: Columns) -> Integers:
        """For each row, an index into `labels`."""
        score = self.score(scores, columns)
        reaches = np.less_equal if self.direction == "<=" else np.greater_equal
        flagged = reaches(score, self.threshold_of_rows(columns))
        decided = flagged.astype(np.int8)
        if self.review_threshold is not None:
            decided[reaches(score, self.review_threshold) & ~flagged] = PASSED
        return decided


@dataclass(frozen=True)
class BestClass:
    """One answer out of many classes: the most likely, or the one of least expected cost."""

    labels: tuple[str, ...]  # the classes, and then the label of a row that is passed on
    is_low: bool
    class_costs: CostMatrix | None = None
    min_confidence: float | None = None  # a row that scores less is passed to a person
    # Whether that is the top score or the answer's own. Costs can make the two differ.
    by_top_score: bool = False
    min_confidences: tuple[float, ...] = ()  # one for each answer, in place of `min_confidence`
    columns: ClassVar[tuple[str, ...]] = ()
    category_columns: ClassVar[tuple[str, ...]] = ()

    @property
    def can_pass(self) -> bool:
        """Whether a row can be passed to a person."""
        return bool(self.least_confidences)

    @property
    def least_confidences(self) -> tuple[float, ...]:
        """What each answer must score. Empty where every row is answered."""
        if self.min_confidence is None:
            return self.min_confidences
        return (self.min_confidence,) * (len(self.labels) - 1)

    @property
    def cuts(self) -> dict[str, Any]:
        """The cut-offs, as values of the options that set them. A class that is never answered has None."""
        cuts: dict[str, Any] = {"min_confidence": self.min_confidence}
        if self.min_confidences:
            each = zip(self.labels, self.min_confidences, strict=False)
            cuts["min_confidences"] = {label: least if least <= 1 else None for label, least in each}
        return cuts

    def answers(self, scores: Floats) -> Integers:
        """Each row's class, before any is passed on. A tie goes to the class that comes first."""
        if self.class_costs:
            return (scores @ np.array(self.class_costs, dtype=float)).argmin(axis=1)
        return scores.argmin(axis=1) if self.is_low else scores.argmax(axis=1)

    def score(self, scores: Floats, columns: Columns) -> Floats:
        """For each row, the number that the least confidence applies to."""
        if self.by_top_score:
            return scores.max(axis=1)
        return scores[np.arange(len(scores)), self.answers(scores)]

    def decide(self, scores: Floats, columns: Columns) -> Integers:
        """For each row, an index into `labels`."""
        answers = self.answers(scores)
        if not self.can_pass:
            return answers
        is_sure = self.score(scores, columns) >= np.array(self.least_confidences)[answers]
        return np.where(is_sure, answers, PASSED)


Decision = CutOffs | BestClass


def costs_of(decision: Decision, export: str) -> Costs | None:
    """The costs of an expected saving, for an export to translate. Any other derived score is refused."""
    derived = decision.derived if isinstance(decision, CutOffs) else None
    if derived is None:
        return None
    if isinstance(derived, ExpectedSaving):
        return derived.costs
    raise InputError(f"{export} cannot work out {derived.name}. Export the decisions or the model instead.")
