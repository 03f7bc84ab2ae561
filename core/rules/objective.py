"""What the user wants of a rule. The rule itself is derived, so the wish survives retraining."""

from dataclasses import dataclass, field, replace

from ..messages import InputError
from ..scoring.choice import Goal
from ..scoring.costs import LARGEST_COST, Costs, Reviewer
from ..scoring.limits import RATE_LIMITS, Capacity, Limits
from ..scoring.multiclass import CostMatrix

ABOVE_EVERY_SCORE = 1.01  # the confidence that passes every row on


@dataclass(frozen=True)
class Objective:
    positive: str | None = None
    costs: Costs | None = None
    goal: str | None = None
    beta: float = 1.0
    limits: Limits = field(default_factory=Limits)
    threshold: float | None = None  # in the score's own units; where set, it overrules the goal
    per_row: bool = False
    review: bool = False
    review_cost: float | None = None
    max_review: Capacity | None = None
    reviewer_accuracy: float = 1.0
    review_threshold: float | None = None
    threshold_by: str | None = None
    segment_threshold: tuple[tuple[str, float], ...] = ()  # those that are fixed by hand
    # These apply among three or more classes, while none of them is `positive`.
    class_cost: CostMatrix | None = None
    min_confidence: float | None = None
    confidence_of: str = "answer"
    pass_cost: float = 0.3

    def __post_init__(self) -> None:
        if not 0 < self.beta <= 1000:
            text = "Beta must be above 0 and at most 1,000: 2 counts recall twice as much as precision."
            raise InputError(text, "beta")
        if self.goal == "cost" and self.costs is None:
            text = "The lowest cost needs costs. Say what a miss and a false alarm cost."
            raise InputError(text, "cost fn=5,fp=1", code="needs-more")
        limits = self.limits
        limited = {name for name in (*RATE_LIMITS, "max_flagged") if getattr(limits, name) is not None}
        is_capped = bool(limited - {"min_recall", "min_npv"})
        if self.goal == "precision" and not limited:
            text = (
                "The best precision comes from flagging almost nobody. Add a limit, such as the least recall."
            )
            raise InputError(text, "min_recall", code="needs-more")
        if self.goal == "recall" and not is_capped:
            text = (
                "The best recall comes from flagging everyone. Add a limit, such as the least precision or"
                " the most rows flagged."
            )
            raise InputError(text, "min_precision", "max_flagged", code="needs-more")
        if self.per_row and not self.cost_columns:
            raise InputError(
                "Deciding row by row needs a cost that comes from a column.", "cost fn=amount,fp=5"
            )
        if not 0 <= (self.min_confidence or 0) <= ABOVE_EVERY_SCORE:
            text = "The least confidence must lie between 0 and 1, such as 0.8 or 80%."
            raise InputError(text, "min_confidence")

        self._check_kind(bool(limited))

    def _check_kind(self, is_limited: bool) -> None:
        kinds = {
            "per_row": "row-by-row costs",
            "review": "a review zone",
            "threshold_by": "a threshold for each segment",
        }
        if len(chosen := [name for name in kinds if getattr(self, name)]) > 1:
            text = f"A rule cannot have both {kinds[chosen[0]]} and {kinds[chosen[1]]}. Turn one of them off."
            raise InputError(text, *chosen)
        if self.review and not (self.reviews_by_cost or is_limited or self.review_threshold is not None):
            text = "A review zone needs the cost of a review, the most rows to review, or limits to meet."
            raise InputError(text, "review_cost", "max_review", "min_recall", code="needs-more")
        if not 0 <= (self.review_cost or 0) <= LARGEST_COST:
            raise InputError("The cost of a review must be 0 or more.", "review_cost")
        if not 0.5 <= self.reviewer_accuracy <= 1:
            raise InputError(
                "The share that a reviewer gets right must be from 50% to 100%.", "reviewer_accuracy"
            )
        if self.segment_threshold and not self.threshold_by:
            raise InputError("A segment's threshold needs the column of segments.", "threshold_by")

    @property
    def reviews_by_cost(self) -> bool:
        """And not by limits alone."""
        is_limited = any(getattr(self.limits, name) is not None for name in RATE_LIMITS)
        return self.review_cost is not None or (
            self.max_review is not None and (bool(self.costs) or not is_limited)
        )

    @property
    def review_aim(self) -> str:
        return (
            "fewest reviews"
            if not self.reviews_by_cost
            else "lowest cost"
            if self.costs
            else "fewest mistakes"
        )

    @property
    def reviewer(self) -> Reviewer:
        return Reviewer(self.review_cost or 0.0, self.reviewer_accuracy)

    @property
    def unfixed(self) -> "Objective":
        """Cuts fixed on one model's scores mean nothing on another's."""
        is_aimless = self.review and not (
            self.reviews_by_cost or self.limits != Limits(per_rows=self.limits.per_rows)
        )
        return replace(
            self,
            threshold=None,
            review_threshold=None,
            segment_threshold=(),
            review=self.review and not is_aimless,
        )

    @property
    def single(self) -> "Objective":
        """The same wish, for one threshold. A zone that is chosen by cost has no use for another goal."""
        by_cost = "cost" if self.costs else "accuracy"
        goal = by_cost if self.review and self.reviews_by_cost else self.goal
        return replace(self.unfixed, goal=goal, per_row=False, review=False, threshold_by=None)

    @property
    def aim(self) -> Goal:
        return Goal(self.goal or ("cost" if self.costs else "f1"), self.beta)

    @property
    def cost_columns(self) -> tuple[str, ...]:
        return self.costs.columns if self.costs else ()
