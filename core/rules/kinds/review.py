"""Two thresholds, with the rows between them passed to a person."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...cache import cached
from ...messages import InputError, Note
from ...scoring.costs import Costs
from ...scoring.limits import Bound, allowed_by
from ...scoring.multiclass import PASSED
from ...scoring.outcomes import Outcomes
from ...scoring.scores import ClassScores, Scores
from ...scoring.thresholds import threshold_at
from ...scoring.zones import best_pair, zone_costs
from ...wording import listed
from ..objective import Objective
from ..rule import Columns, Subject
from ..threshold_rule import ThresholdRule

EACH_MISTAKE = Costs(fn=1.0, fp=1.0)


@dataclass(frozen=True, kw_only=True)
class ReviewRule(ThresholdRule):
    """A row is reviewed once it reaches `review_threshold`, and flagged once it reaches `threshold`."""

    kind = "review"
    has_one_cut = False
    review_threshold: float = 0.0

    @classmethod
    def applies(cls, objective: Objective) -> bool:
        return objective.positive is not None and objective.review

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None
        rule = cls(subject=subject, positive=objective.positive)
        single, fixed = rule.choice(objective, tuning), (objective.review_threshold, objective.threshold)
        if None not in fixed:
            return rule._at(
                *map(rule.own, fixed), reason="fixed by hand", why="Both thresholds were fixed by hand."
            )
        scores = rule.ranked(tuning)
        lower, upper = (None if cut is None else rule.own(cut) for cut in fixed)
        pair = cached(
            scores,
            ("pair", objective),
            lambda: _pair(scores, objective, single.bounds, subject.rows, lower, upper),
        )
        wants = [bound.text for bound in single.bounds]
        if objective.max_review:
            wants.append(objective.max_review.words("reviewed", objective.limits.per_rows or subject.rows))
        reason = f"the {objective.review_aim}" + (f", given {listed(wants)}" if wants else "")
        notes: tuple[Note, ...] = ()
        if pair is None:
            notes = (
                Note("limits-clash", f"No two thresholds give {listed(wants)}. Loosen a limit.", "warning"),
            )
            reason = f"coming nearest to {listed(wants)}, which no thresholds give"
        elif pair[0] == pair[1] and fixed == (None, None):
            why = (
                "no review is worth its cost"
                if objective.reviews_by_cost
                else "it meets your limits with no review"
            )
            notes = (Note("no-zone", f"One threshold is enough: {why}."),)
        if pair is None or (notes and not objective.reviews_by_cost):
            pair = (int(scores.sweep.index(single.cut)),) * 2
        low, high = (threshold_at(scores, at) for at in pair)
        high = upper if upper is not None else high if lower is None else max(high, lower)
        hand = (
            "One threshold was fixed by hand, and the other"
            if fixed != (None, None)
            else "The two thresholds were"
        )
        return rule._at(
            min(low, high) if lower is None else lower,
            high,
            reason=reason,
            why=f"{hand} chosen for {reason}.",
            notes=notes,
        )

    def _at(self, lower: float, upper: float, **said: Any) -> Self:
        if lower > upper:
            side = "above" if self.sign > 0 else "below"
            raise InputError(
                f"The review threshold cannot lie {side} the threshold.", "review_threshold", "threshold"
            )
        return replace(self, review_threshold=self.own(lower), threshold=self.own(upper), **said)

    @property
    def cuts(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "review_threshold": self.review_threshold}

    @property
    def review_cut(self) -> float:
        return self.own(self.review_threshold)

    def decide(self, y_score: Floats, columns: Columns) -> Integers:
        score = self.own(self.score(y_score, columns))
        return np.select([score >= self.cut, score >= self.review_cut], [1, PASSED], 0).astype(np.int8)

    def describe(self) -> str:
        if self.review_threshold == self.threshold:
            return super().describe()
        reviewed = self.condition(self.review_threshold)
        return f"{super().describe()} Otherwise pass it to a person when {reviewed}."

    def outcomes(self, scores: ClassScores, objective: Objective) -> Outcomes:
        decided = self.decide(scores.y_score, {})
        return Outcomes(
            self.ranked(scores), decided == 1, objective.costs, None, decided == PASSED, objective.reviewer
        )


def _pair(
    scores: Scores,
    objective: Objective,
    bounds: list[Bound],
    rows: float,
    lower: float | None,
    upper: float | None,
) -> tuple[int, int] | None:
    sweep = scores.sweep
    flagged, most = sweep.tp + sweep.fp, sweep.rows
    if objective.max_review:
        most *= objective.max_review.share_of(objective.limits.per_rows or rows)
    parts: Any = (flagged, -flagged)
    if objective.reviews_by_cost:
        parts = zone_costs(scores, objective.costs or EACH_MISTAKE, objective.reviewer)
    return best_pair(
        parts[0],
        parts[1],
        flagged,
        most,
        _allowed(scores, bounds, lower, True),
        _allowed(scores, bounds, upper, False),
    )


def _allowed(scores: Scores, bounds: list[Bound], fixed: float | None, is_lower: bool) -> Flags:
    if fixed is not None:
        return np.arange(len(scores.sweep.cuts)) == scores.sweep.index(fixed)
    return allowed_by(
        [bound for bound in bounds if bound.is_about_cleared == is_lower], scores.sweep.counts()
    )
