"""What the user wants of a rule. The rule itself is derived, so the wish survives retraining."""

from dataclasses import dataclass, field

from ..messages import InputError
from ..scoring.choice import Goal
from ..scoring.classes import CostMatrix
from ..scoring.costs import Costs
from ..scoring.limits import Limits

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
        is_capped = any(cap is not None for cap in (limits.min_precision, limits.max_fpr, limits.max_flagged))
        if self.goal == "precision" and not is_capped and limits.min_recall is None:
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

    @property
    def aim(self) -> Goal:
        return Goal(self.goal or ("cost" if self.costs else "f1"), self.beta)

    @property
    def cost_columns(self) -> tuple[str, ...]:
        return self.costs.columns if self.costs else ()
