"""One threshold, for one class against the rest. Each kind of rule in `kinds/` is a subclass."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from ..cache import cached
from ..messages import InputError, Note
from ..scoring.choosing.choice import Choice, Goal, choose
from ..scoring.choosing.limits import Bound, bounds_of, limits_text, promising
from ..scoring.choosing.promises import Promise
from ..scoring.choosing.smoothing import smoothed
from ..scoring.costs import Reviewer, check_costs
from ..scoring.figures import BinaryFigures, Origin
from ..scoring.multiclass import PASSED
from ..scoring.outcomes import Outcomes
from ..scoring.scores import ClassScores, Scores
from ..wording import exact
from .decision import PASSED_LABEL, CutOffs
from .objective import Objective
from .rule import Rule, Subject

BY_HAND = "fixed by hand"


@dataclass(frozen=True, kw_only=True)
class ThresholdRule(Rule):
    """A binary rule. `threshold` is in the user's units, and `cut` is on the scores that `ranked` gives."""

    decision: CutOffs
    is_fixed: bool = field(default=False, compare=False)  # whether every cut-off was given, and none chosen
    reviewer: Reviewer = field(default_factory=Reviewer, compare=False)
    fixed_options: ClassVar[tuple[str, ...]] = ()  # beside `threshold`, the options that fix its cut-offs
    # Whether it has so many cut-offs that only held-out rows can compare it with a simpler rule.
    overfits: ClassVar[bool] = False

    @classmethod
    def at(cls, positive: str, subject: Subject, threshold: float = 0.0, **more: Any) -> Self:
        """The rule with this threshold, and any other fields of CutOffs."""
        others = [name for name in subject.classes if name != positive]
        labels = (others[0] if len(others) == 1 else f"not {positive}", positive, PASSED_LABEL)
        decision = CutOffs(labels, subject.classes.index(positive), subject.sign < 0, threshold, **more)
        return cls(decision=decision, subject=subject, is_fixed=True)

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None
        return cls.at(objective.positive, subject).tuned(objective, tuning)

    def tuned(self, objective: Objective, tuning: ClassScores) -> Self:
        """The rule with the threshold that the objective fixes or, failing that, the best for its goal."""
        choice = self.choice(objective, tuning)
        # Whether a fixed threshold has the confidence is judged on that threshold alone.
        clash = None if objective.threshold is not None and choice.lacks_confidence else choice.clash
        notes = (Note("limits-clash", clash, "warning"),) if clash else ()
        if objective.threshold is not None:
            rule = self.with_cuts(threshold=objective.threshold)
            why = f"The threshold was {BY_HAND}."
            return replace(rule, is_fixed=True, reason=BY_HAND, why=why, notes=notes)
        rule = self.with_cuts(threshold=self.own(choice.cut))
        reason = reason_for(aim_text(objective.aim.label(self.subject.words), objective), choice)
        why = f"The threshold was chosen for {reason}."
        return replace(rule, is_fixed=False, reason=reason, why=why, notes=notes)

    def choice(self, objective: Objective, tuning: ClassScores) -> Choice:
        """The best single cut for the goal, even while a fixed threshold overrules it."""
        scores = self.ranked(tuning)
        if not (scores.sweep.positives and scores.sweep.negatives):
            raise InputError(
                f'The tuning rows need some weight on "{self.positive}" and some on the rest.', "weight"
            )
        if objective.costs:
            check_costs(objective.costs, scores.amounts)
        bounds = promising(self.stated_bounds(objective), self.promise(objective), scores)
        expected = smoothed(scores) if objective.smooth else None
        return choose(scores, objective.aim, bounds, objective.costs, expected)

    def stated_bounds(self, objective: Objective) -> list[Bound]:
        """The limits on a single threshold, with no confidence."""
        return bounds_of(objective.limits, self.subject.rows, self.subject.words)

    def promise(self, objective: Objective, parts: int = 1) -> Promise | None:
        """The confidence asked for, with its risk split over the limits in each of `parts` segments."""
        confidence = objective.limits.confidence
        return Promise(confidence, parts * len(self.limits(objective))) if confidence else None

    def with_cuts(self, **changes: Any) -> Self:
        """The rule with these fields of its CutOffs changed."""
        return replace(self, decision=replace(self.decision, **changes))

    @classmethod
    def unfixed(cls, objective: Objective) -> Objective:
        """The objective with no cut-off fixed by hand, since those mean nothing on another run's scores."""
        return replace(objective, threshold=None).with_settings(**dict.fromkeys(cls.fixed_options))

    @classmethod
    def for_one_threshold(cls, objective: Objective) -> Objective:
        """The objective of the single threshold that this kind of rule is set against."""
        return replace(objective, threshold=None, settings=())

    def goal(self, objective: Objective) -> Goal:
        """What it is chosen for, and so what it is judged by."""
        return objective.aim

    def goal_label(self, objective: Objective) -> str:
        return self.goal(objective).label(self.subject.words)

    def limits(self, objective: Objective) -> list[Bound]:
        """Every limit that it must meet, with no confidence."""
        return self.stated_bounds(objective)

    def assumptions(self) -> list[str]:
        """What its figures rest on beside the costs, each completing "It assumes that"."""
        return []

    def sentence(self, usual: str) -> str:
        """The explorer's sentence, with its slots. `usual` is the vocabulary's, as in "you catch {tp}"."""
        return f"At {{score}} ≤ {{threshold}} {usual}" if self.sign < 0 else f"At {{threshold}} {usual}"

    @property
    def is_tuned(self) -> bool:
        """Whether the tuning rows chose it, and so flatter it."""
        return not self.is_fixed

    @property
    def positive(self) -> str:
        return self.labels[1]

    @property
    def negative(self) -> str:
        return self.labels[0]

    @property
    def threshold(self) -> float:
        return self.decision.threshold

    @property
    def has_one_cut(self) -> bool:
        return self.decision.has_one_cut

    @property
    def sign(self) -> int:
        """-1 where a row is flagged at or below its threshold."""
        return -1 if self.decision.direction == "<=" else 1

    @property
    def cut(self) -> float:
        return self.own(self.threshold)

    def own(self, cut: Any) -> Any:
        """Multiplies by the sign: from a cut to a threshold, or back."""
        return self.sign * cut + 0.0

    @property
    def score_name(self) -> str:
        """What the thresholds apply to, in a sentence."""
        return self.decision.derived.name if self.decision.derived else self.subject.score_name

    def describe(self) -> str:
        return f"{self.command} when {self.condition(self.threshold)}."

    @property
    def command(self) -> str:
        """How its sentence begins, as in "Flag a row as churn = yes"."""
        return self.subject.words.command.format(label=f"{self.subject.target} = {self.positive}")

    def condition(self, threshold: float) -> str:
        return f"{self.score_name} is {exact(threshold)} or {'less' if self.sign < 0 else 'more'}"

    def cut_text(self, threshold: float) -> str:
        """One threshold in a table, as in "≥ 0.4"."""
        return f"{'≥' if self.sign > 0 else '≤'} {exact(threshold)}"

    @property
    def cuts_text(self) -> str:
        """All its thresholds in one cell of a table."""
        return self.cut_text(self.threshold)

    def ranked(self, scores: ClassScores) -> Scores:
        """The rows as a binary problem, scored by the number that the cuts apply to. High is positive."""
        plain, derived = scores.against_rest(self.decision.positive), self.decision.derived
        if derived is None:
            return plain
        return cached(
            plain,
            derived,
            lambda: replace(plain, y_score=self.score(scores.y_score, scores.columns), scale="raw", sign=1),
        )

    def outcomes(self, scores: ClassScores, objective: Objective) -> Outcomes:
        """Each row's decision and truth. The plain score is kept, so the AUC is the same for any rule."""
        decided, lower = self.decide(scores.y_score, scores.columns), self.decision.review_threshold
        cut = None if self.decision.segment_column or self.decision.derived else self.cut
        outcomes = Outcomes(scores.against_rest(self.decision.positive), decided == 1, objective.costs, cut)
        if lower is None:
            return outcomes
        reviewed = decided == PASSED
        return replace(outcomes, reviewed=reviewed, reviewer=self.reviewer, review_cut=self.own(lower))

    def evaluate(self, scores: ClassScores, objective: Objective, origin: Origin) -> BinaryFigures:
        return BinaryFigures(self.outcomes(scores, objective), origin)


def aim_text(goal: str, objective: Objective) -> str:
    return f"the {goal} on a smoothed curve" if objective.smooth else f"the {goal}"


def reason_for(aim: str, choice: Choice) -> str:
    """Completes "It was chosen for"."""
    limits = limits_text(choice.bounds)
    if choice.clash:
        return f"coming nearest to {limits}, which no threshold gives"
    return f"{aim}, given {limits}" if limits else aim
