"""What the user wants of a threshold. The threshold itself is derived, so the wish survives retraining."""

import math
from dataclasses import dataclass, field

from ..messages import InputError
from ..scoring.choice import GOAL_LABELS, Goal, GoalName
from ..scoring.classes import ClassRule
from ..scoring.costs import Costs
from ..scoring.limits import Limits


@dataclass(frozen=True)
class Questions:
    """What the evidence is asked, beyond what it always answers."""

    by: str | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise InputError("The prevalence is a share above 0 and below 1, such as 0.02 or 2%.")


@dataclass(frozen=True)
class Objective:
    positive: str | None = None
    costs: Costs | None = None
    goal: GoalName | None = None
    beta: float = 1.0
    limits: Limits = field(default_factory=Limits)
    threshold: float | None = None  # where set, it overrules the goal
    per_row: bool = False  # the score becomes each row's expected saving, and the threshold 0
    class_rule: ClassRule = field(default_factory=ClassRule)
    questions: Questions = field(default_factory=Questions)

    def __post_init__(self) -> None:
        if self.goal is not None and self.goal not in GOAL_LABELS:
            raise InputError(f'"{self.goal}" is not a known goal. Choose from: {", ".join(GOAL_LABELS)}.')
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise InputError("The threshold must be a finite number.")
        if not 0 < self.beta <= 1000:
            raise InputError(
                "Beta must be above 0 and at most 1,000: 2 counts recall twice as much as precision."
            )
        if self.goal == "cost" and self.costs is None:
            raise InputError(
                "The lowest cost needs costs. Say what a miss and a false alarm cost (--cost fn=5,fp=1)."
            )
        if self.goal in ("precision", "recall") and not self._is_held_back(self.goal):
            way, limit = {
                "precision": ("almost nobody", "the least recall (--min-recall)"),
                "recall": (
                    "everyone",
                    "the least precision or the most rows flagged (--min-precision, --max-flagged)",
                ),
            }[self.goal]
            raise InputError(f"The best {self.goal} comes from flagging {way}. Add a limit, such as {limit}.")
        if self.per_row and not (self.costs and self.costs.columns):
            raise InputError(
                "Deciding row by row needs a cost that comes from a column, such as --cost fn=amount,fp=5."
            )

    def _is_held_back(self, goal: str) -> bool:
        limits = self.limits
        caps = (limits.min_precision, limits.max_fpr, limits.max_flagged, limits.max_flagged_share)
        return any(limit is not None for limit in (caps if goal == "recall" else (limits.min_recall, *caps)))

    @property
    def aim(self) -> Goal:
        return Goal(self.goal or ("cost" if self.costs else "f1"), self.beta)
