"""A threshold for each value of a column."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...arrays import Floats, Integers
from ...cache import cached
from ...messages import InputError, Note
from ...reading.spellings import label_key, match_label
from ...scoring.choice import Choice, choose
from ...scoring.limits import bounds_of
from ...scoring.outcomes import Outcomes
from ...scoring.sampling import class_sizes
from ...scoring.scores import ClassScores, Scores
from ...wording import exact, listed, quoted
from ..objective import Objective
from ..rule import Columns, Subject
from ..threshold_rule import ThresholdRule

FEWEST_OF_A_CLASS = 20
MOST_SEGMENTS = 50
MOST_DESCRIBED = 8


@dataclass(frozen=True, kw_only=True)
class SegmentRule(ThresholdRule):
    """A row whose segment has no threshold of its own takes the shared `threshold`."""

    kind = "segments"
    has_one_cut = False
    column: str
    thresholds: tuple[tuple[str, float], ...] = ()

    @classmethod
    def applies(cls, objective: Objective) -> bool:
        return objective.positive is not None and objective.threshold_by is not None

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None and objective.threshold_by is not None
        rule = cls(subject=subject, positive=objective.positive, column=objective.threshold_by).tuned(
            objective, tuning
        )
        segments = rule.segments(tuning)
        choices = {name: rule._choice_in(scores, objective) for name, scores in segments.items()}
        chosen = {name: rule.own(choice.cut) for name, choice in choices.items() if choice}
        fixed = {rule._known(name, list(segments)): value for name, value in objective.segment_threshold}
        thresholds = tuple((name, (chosen | fixed)[name]) for name in segments if name in chosen | fixed)
        clashes = [
            f'In "{name}": {choice.clash}'
            for name, choice in choices.items()
            if choice and choice.clash and name not in fixed
        ]
        notes = [*rule.notes, *(Note("limits-clash", text, "warning") for text in clashes[:1])]
        small = [name for name in segments if name not in chosen | fixed]
        shared = [f"{quoted(small, MOST_SEGMENTS)}, with too few rows of a class to choose on"] * bool(small)
        shared += [f'rows with a blank "{rule.column}"'] * bool((tuning.columns[rule.column].codes < 0).any())
        if shared:
            notes.append(
                Note("small-segments", f"The shared threshold applies to {', and to '.join(shared)}.")
            )
        by_hand = fixed.keys() >= chosen.keys() and objective.threshold is not None
        reason = "fixed by hand" if by_hand else rule.tuned(objective.unfixed, tuning).reason
        some = f" By hand: {quoted(fixed)}." if fixed else ""
        why = (
            "The thresholds were fixed by hand."
            if by_hand
            else f"Each segment's threshold was chosen for {reason}.{some}"
        )
        return replace(rule, thresholds=thresholds, reason=reason, why=why, notes=tuple(notes))

    def segments(self, scores: ClassScores) -> dict[str, Scores]:
        """The rows of each segment that has any."""
        ranked, column = self.ranked(scores), scores.columns[self.column]

        def parted() -> dict[str, Scores]:
            present = np.flatnonzero(np.bincount(column.codes[column.codes >= 0]))
            if len(present) > MOST_SEGMENTS:
                text = (
                    f'"{self.column}" has {len(present):,} values, and the limit is {MOST_SEGMENTS} segments.'
                )
                raise InputError(f"{text} Choose a column of categories or bands.", "threshold_by")
            return {
                column.categories[code]: ranked.subset(np.flatnonzero(column.codes == code))
                for code in present
            }

        return cached(ranked, ("segments", self.column), parted)

    def _choice_in(self, scores: Scores, objective: Objective) -> Choice | None:
        if min(class_sizes(scores)) >= FEWEST_OF_A_CLASS:
            with suppress(InputError):  # too few positives to hold a floor with confidence
                return choose(
                    scores,
                    objective.aim,
                    bounds_of(objective.limits, scores, self.subject.rows, self.subject.words),
                    objective.costs,
                )
        return None

    def _known(self, name: str, names: list[str]) -> str:
        if (found := match_label(names, name)) is None:
            raise InputError(
                f'"{self.column}" has no segment "{name}". It has {quoted(names, 12)}.', "segment_threshold"
            )
        return found

    @property
    def cuts(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "segment_threshold": dict(self.thresholds)}

    @property
    def required_columns(self) -> tuple[str, ...]:
        return (self.column,)

    def cut_of_rows(self, columns: Columns) -> Floats:
        own, column = {label_key(name): value for name, value in self.thresholds}, columns[self.column]
        each = [own.get(label_key(name), self.threshold) for name in column.categories]
        return self.own(np.array([*each, self.threshold]))[column.codes]

    def decide(self, y_score: Floats, columns: Columns) -> Integers:
        return (self.own(self.score(y_score, columns)) >= self.cut_of_rows(columns)).astype(np.int8)

    def describe(self) -> str:
        each = [f"{exact(value)} for “{name}”" for name, value in self.thresholds[:MOST_DESCRIBED]]
        each += [f"its own for {len(self.thresholds) - MOST_DESCRIBED} more"] * (
            len(self.thresholds) > MOST_DESCRIBED
        )
        reaches = "≤" if self.sign < 0 else "reaches"
        return (
            f"{self.order} when {self.score_name} {reaches} the threshold for its {self.column}:"
            f" {listed([*each, f'{exact(self.threshold)} for any other'])}."
        )

    def outcomes(self, scores: ClassScores, objective: Objective) -> Outcomes:
        return Outcomes(
            self.ranked(scores), self.decide(scores.y_score, scores.columns) == 1, objective.costs
        )
