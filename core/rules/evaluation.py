"""An Evaluation: a rule that was fitted on a run's tuning rows, and its figures on each split."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..messages import Note
from ..runs.run import Run
from ..scoring.choosing.choice import Choice
from ..scoring.choosing.limits import ON_CLEARED, ONLY_JUST, Bound
from ..scoring.figures import BinaryFigures, Origin
from ..scoring.intervals.sampling import class_sizes
from ..scoring.metrics import METRICS
from ..scoring.multiclass import ClassFigures
from ..scoring.outcomes import Outcomes
from ..scoring.scores import ClassScores, Scores
from ..scoring.vocabulary import Vocabulary
from ..wording import count_text, exact, listed, percent, share_text
from .class_rule import ClassRule
from .objective import Objective
from .rule import Figures, Rule, Subject, only_just, outside_limits
from .threshold_rule import ThresholdRule

FAULTS = ("limits-clash", "outside-limits", "best-precision", "handful")
# A rule rests on a handful of rows if it catches fewer positives than this, and less than this share of them.
HANDFUL, HANDFUL_SHARE = 30, 0.05
# The tuning rows of each class that one of several labels needs, to choose its own threshold.
FEWEST_CASES = 10


@dataclass(frozen=True, eq=False)
class Evaluation:
    run: Run
    objective: Objective  # as it applies to this run
    rule: Rule
    set_aside: tuple[Note, ...] = ()  # about the parts of the objective that this run cannot meet
    name: str = "This rule"  # in a table of several

    @property
    def judged_split(self) -> str:
        """The rows that verdicts rest on: the test rows, where there are any."""
        return "test" if "test" in self.run.splits else "tuning"

    @property
    def held_out_splits(self) -> list[str]:
        """The splits whose scores come from a model that had not seen them."""
        return [split for split in self.run.splits if split != "training"]

    @property
    def words(self) -> Vocabulary:
        return self.rule.subject.words

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.set_aside, *self.rule.notes)

    @property
    def faults(self) -> list[str]:
        """What must be said wherever the rule is shown or exported, such as that it breaks a limit."""
        return [note.text for note in self.notes if note.code in FAULTS]

    @property
    def sentence(self) -> str:
        """What the rule is, why it was chosen, and any limit that it breaks."""
        broken = [note.text for note in self.notes if note.code == "outside-limits"]
        return " ".join([self.rule.describe(), self.rule.why, *broken]).strip()

    def scores(self, split: str | None = None) -> ClassScores:
        """A split's scores. Here and in the other methods, the default is `judged_split`."""
        return self.run.splits[split or self.judged_split]

    def rows_text(self, split: str | None = None) -> str:
        """Such as "200 test rows"."""
        words = [count_text(float(self.scores(split).row_weights.sum()))]
        if self.run.spec.weight:
            words.append("weighted")
        if len(self.run.splits) > 1:
            words.append(split or self.judged_split)
        return " ".join([*words, "rows"])

    def origin(self, split: str | None = None) -> Origin:
        return Origin(self.name, self.run.label, self.rows_text(split), self.words)

    def figures(self, split: str | None = None) -> Figures:
        return self.rule.evaluate(self.scores(split), self.objective, self.origin(split))


@dataclass(frozen=True, eq=False)
class ClassEvaluation(Evaluation):
    """One answer out of three or more classes."""

    rule: ClassRule

    def figures(self, split: str | None = None) -> ClassFigures:
        return self.rule.evaluate(self.scores(split), self.objective, self.origin(split))


@dataclass(frozen=True, eq=False)
class BinaryEvaluation(Evaluation):
    """One class against the rest."""

    rule: ThresholdRule

    @property
    def positive(self) -> str:
        return self.rule.positive

    @property
    def cut(self) -> float:
        return self.rule.cut

    @cached_property
    def splits(self) -> dict[str, Scores]:
        """Each split's rows, by the number that the rule's cuts apply to."""
        return {name: self.rule.ranked(scores) for name, scores in self.run.splits.items()}

    @property
    def tuning(self) -> Scores:
        return self.splits["tuning"]

    @property
    def gives_probabilities(self) -> bool:
        """Whether the rule's cuts are on probabilities."""
        return self.tuning.half is not None and not self.run.is_inflated

    @property
    def is_rare_label(self) -> bool:
        return bool(self.run.spec.label_set) and min(class_sizes(self.tuning)) < FEWEST_CASES

    @cached_property
    def choice(self) -> Choice:
        return self.rule.choice(self.objective, self.run.splits["tuning"])

    @property
    def bounds(self) -> list[Bound]:
        """The limits that a cut is chosen within."""
        return self.choice.bounds

    def best_for(self, goal: str, smooth: bool = False) -> Choice:
        return self.rule.choice(replace(self.objective, goal=goal, smooth=smooth), self.run.splits["tuning"])

    def limits(self) -> list[Bound]:
        """Every limit on the rule, as it was stated."""
        return self.rule.limits(self.objective)

    def broken_limits(self, split: str = "tuning", by: "BinaryEvaluation | None" = None) -> list[str]:
        """In words, the limits that the rule breaks on these rows, or that another rule would.

        Only the tuning rows must also meet them with the objective's confidence.
        """
        if not (limits := self.limits()):
            return []
        outcomes, broken = (by or self).outcomes(split), []
        confidence = self.objective.limits.confidence if split == "tuning" else None
        for limit in limits:
            if not limit.is_met(outcomes):
                broken.append(limit.text)
            elif confidence and not limit.is_sure(outcomes, confidence):
                broken.append(f"{limit.text} with {share_text(confidence)} confidence")
        return broken

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        if any(note.code == "limits-clash" for note in self.rule.notes):
            about_limits = None
        elif broken := self.broken_limits():
            about_limits = outside_limits(listed(broken))
        else:
            about_limits = self.handful() or self._on_new_rows()
        return (*self.set_aside, *self.rule.notes, *filter(None, [about_limits]))

    def handful(self) -> Note | None:
        """A warning if the rule flags only the few highest scores, whose precision is mostly luck."""
        objective = self.objective
        may_be_luck = objective.limits.min_precision and not objective.limits.confidence
        if self.rule.is_fixed or not (objective.goal == "precision" or may_be_luck):
            return None
        flagged = self.outcomes("tuning").at_threshold.counts
        recall, precision = METRICS["recall"](flagged), self.words.noun("precision")
        catches_enough = recall >= HANDFUL_SHARE or recall * class_sizes(self.tuning)[0] >= HANDFUL
        if self.rule.decision.can_pass or catches_enough:
            return None
        text = (
            f"This rule finds only {count_text(flagged.tp)} of the {count_text(flagged.tp + flagged.fn)}"
            f" {self.words.positive}s, and its {precision} on so few rows is mostly luck."
        )
        if objective.goal == "precision" and not objective.limits.names & {*ON_CLEARED, "max_flagged"}:
            advice = f"The best {precision} needs a limit that keeps rows flagged, such as the least recall."
            return Note("best-precision", f"{text} {advice}", "warning", ("min_recall",))
        return Note("handful", f"{text} Ask for less {precision}, or more recall.", "warning")

    def _on_new_rows(self) -> Note | None:
        """A note on whether the limits are likely to hold on new rows."""
        if not (limits := self.limits()):
            return None
        outcomes, confidence = self.outcomes("tuning"), self.objective.limits.confidence
        if confidence:
            wanted = listed([limit.text for limit in limits])
            reached = listed([percent(limit.rate(outcomes)) for limit in limits])
            text = (
                f"To hold {wanted} on new rows with {share_text(confidence)} confidence, the rule leaves a"
                f" margin: it gives {reached} on these."
            )
            return Note("confident-floor", text)
        binding = [limit.text for limit in limits if not limit.is_sure(outcomes, ONLY_JUST)]
        return only_just(binding) if binding else None

    def outcomes(self, split: str | None = None) -> Outcomes:
        return self.rule.outcomes(self.scores(split), self.objective)

    def figures(self, split: str | None = None) -> BinaryFigures:
        return BinaryFigures(self.outcomes(split), self.origin(split))

    @cached_property
    def single(self) -> "BinaryEvaluation":
        """The best single threshold for the same goal and limits."""
        objective = self.rule.for_one_threshold(self.objective)
        rule = ThresholdRule.fit(objective, self.rule.subject, self.run.splits["tuning"])
        return BinaryEvaluation(self.run, objective, rule, name=f"One threshold, {exact(rule.threshold)}")

    def at_threshold(self, threshold: float, name: str, run: Run | None = None) -> "BinaryEvaluation":
        """A plain threshold at the same costs, on this run's scores or another's, to compare with."""
        run = run or self.run
        rule = ThresholdRule.at(self.positive, subject_of(run, self.words), threshold)
        objective = replace(self.objective, threshold=threshold, settings=())
        return BinaryEvaluation(run, objective, rule, name=name)

    def same_for_all(self, is_flagged: bool) -> "BinaryEvaluation":
        """The rule that flags every row, or none."""
        cut = -float("inf") if is_flagged else float("inf")
        return self.at_threshold(self.rule.subject.sign * cut, self.words.same_for_all(is_flagged))


def subject_of(run: Run, words: Vocabulary) -> Subject:
    sign = run.splits["tuning"].sign
    exact = frozenset(name for name, rule in run.facts.columns.items() if rule.exact)
    return Subject(run.spec.target, run.classes, run.score_name, sign, run.total_weight, words, exact)
