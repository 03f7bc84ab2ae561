"""The goal, costs and limits that a rule is fitted for. Unlike the rule, they survive retraining."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..messages import InputError
from ..scoring.choosing.choice import Goal
from ..scoring.choosing.limits import ON_CLEARED, Limits
from ..scoring.costs import LARGEST_COST, Costs
from ..scoring.multiclass import CostMatrix

USUAL_PASS_COST = 0.3
ABOVE_EVERY_SCORE = 1.01  # the confidence that passes every row on


@dataclass(frozen=True)
class Objective:
    positive: str | None = None
    costs: Costs | None = None
    goal: str | None = None
    beta: float = 1.0
    limits: Limits = field(default_factory=Limits)
    threshold: float | None = None  # in the score's own units; where set, it overrules the goal
    settings: tuple[tuple[str, Any], ...] = ()  # the options of `rules/kinds` that are set, by name
    smooth: bool = False  # whether the goal is judged on smoothed counts
    # These apply among three or more classes, while none of them is `positive`.
    class_cost: CostMatrix | None = None
    min_confidence: float | None = None
    by_class: bool = False  # whether each answer has its own least confidence, chosen for a precision floor
    min_confidences: tuple[tuple[str, float], ...] = ()  # of those, the ones that are fixed by hand
    confidence_of: str = "answer"
    pass_cost: float | None = None

    def __post_init__(self) -> None:
        if not 0 < self.beta <= 1000:
            text = "Beta must be above 0 and at most 1,000: 2 counts recall twice as much as precision."
            raise InputError(text, "beta")
        if self.goal == "cost" and self.costs is None:
            text = "The lowest cost needs costs. Say what a miss and a false alarm cost."
            raise InputError(text, "cost fn=5,fp=1", code="needs-more")
        if self.goal == "precision" and not self.limits.names:
            text = (
                "The best precision comes from flagging almost nobody. Add a limit, such as the least recall."
            )
            raise InputError(text, "min_recall", code="needs-more")
        if self.goal == "recall" and self.limits.names <= ON_CLEARED:
            text = (
                "The best recall comes from flagging everyone. Add a limit, such as the least precision or"
                " the most rows flagged."
            )
            raise InputError(text, "min_precision", "max_flagged", code="needs-more")
        if not 0 <= (self.pass_cost or 0) <= LARGEST_COST:
            raise InputError("The cost of passing a row on must be 0 or more.", "pass_cost")
        fixed = [("min_confidences", least) for _, least in self.min_confidences]
        for name, least in (("min_confidence", self.min_confidence or 0), *fixed):
            if not 0 <= least <= ABOVE_EVERY_SCORE:
                raise InputError("The least confidence must lie between 0 and 1, such as 0.8 or 80%.", name)

    def setting(self, name: str, default: Any = None) -> Any:
        """The value of an option that a kind of rule declares."""
        return dict(self.settings).get(name, default)

    def with_settings(self, **values: Any) -> "Objective":
        """A copy with these options changed. None, False and () leave one unset."""
        settings = sorted((dict(self.settings) | values).items())
        kept = [(name, value) for name, value in settings if value not in (None, ()) and value is not False]
        return replace(self, settings=tuple(kept))

    @property
    def aim(self) -> Goal:
        """The goal, or its default: the lowest cost where there are costs, and otherwise the best F1."""
        return Goal(self.goal or ("cost" if self.costs else "f1"), self.beta)

    @property
    def cost_of_passing(self) -> float | None:
        """Among many classes, what passing a row on costs. None where no cost at all is given."""
        if self.pass_cost is None and self.class_cost:
            return USUAL_PASS_COST
        return self.pass_cost

    @property
    def cost_columns(self) -> tuple[str, ...]:
        return self.costs.columns if self.costs else ()
