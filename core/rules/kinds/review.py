"""A review zone: two thresholds, with the rows between them passed to a person."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self, TypedDict

import numpy as np

from ...arrays import Floats
from ...cache import cached
from ...messages import InputError, Note
from ...option_values import OF_A_KIND, Option, OptionChange, Share, Values, capacity, number, switch
from ...scoring.choosing.choice import Goal
from ...scoring.choosing.limits import RATE_LIMITS, Bound, as_stated, limits_text, promising
from ...scoring.choosing.more_labels import advice_to_promise
from ...scoring.choosing.smoothing import smoothed
from ...scoring.choosing.thresholds import threshold_at
from ...scoring.choosing.zones import Zones, has_a_pair, zone_costs
from ...scoring.costs import EACH_MISTAKE, LARGEST_COST, Reviewer, total_cost
from ...scoring.scores import ClassScores, Scores
from ...wording import about, capitalised, exact, listed, rough_percent, share_text
from ..comparison import CONFIRMED, Difference, compare_rules
from ..evaluation import BinaryEvaluation
from ..finding import VERDICT_OF_SIDE, Answers, Finding, Question, Verdict, rules_table
from ..form_fields import Field, check_field, text_field
from ..objective import Objective
from ..rule import Subject
from ..threshold_rule import BY_HAND, aim_text
from .kind import Kind

QUESTION = Question("review", "Reviews", "What is another reviewer worth?", is_printed=True)
LEADS = {1: "Reviews pay", 0: "No clear saving", -1: "Reviews cost more than they save"}
IMPLY_A_ZONE = ("review_cost", "max_review", "review_threshold")
FIRST_CAPACITY = "10%"  # where the box is ticked and nothing says yet how to choose a zone
MORE_REVIEWS = 0.05  # of all rows
MOST_CUTS = 3000


# fmt: off
class ReviewOptions(TypedDict, total=False):
    review_cost: Annotated[float, Option(OF_A_KIND, "C", number,
        "What passing a row to a person costs. The zone is then chosen by cost.")]
    max_review: Annotated[Share, Option(OF_A_KIND, "MOST", capacity,
        "The most rows reviewed: a count, or a share such as 15%.")]
    reviewer_accuracy: Annotated[Share, Option(OF_A_KIND, "SHARE", number,
        "The share that a reviewer gets right. Default: all.", needs=("review",))]
    review: Annotated[bool, Option(OF_A_KIND, "", switch,
        "Add a review zone. With limits alone, it is the narrowest that meets them.")]
    review_threshold: Annotated[float, Option(OF_A_KIND, "T", number,
        "A fixed threshold between cleared and reviewed.")]
# fmt: on


def is_by_cost(objective: Objective) -> bool:
    """Whether the zone minimises cost. Otherwise it is the narrowest that meets the limits."""
    if objective.setting("review_cost") is not None:
        return True
    limits_a_rate = objective.limits.names & RATE_LIMITS.keys()
    return objective.setting("max_review") is not None and bool(objective.costs or not limits_a_rate)


def _can_choose(objective: Objective) -> bool:
    return is_by_cost(objective) or bool(objective.limits.names)


def _why_no_pair(limits: list[Bound], scores: Scores) -> str:
    if has_a_pair(limits, scores) or not has_a_pair(as_stated(limits), scores):
        return f"No two thresholds give {limits_text(limits)}. Loosen a limit."
    advice = advice_to_promise(limits, scores, has_a_pair)
    return f"The tuning rows cannot promise {limits_text(limits)}. {advice}"


def _why_no_zone(limits: list[Bound], by_cost: bool) -> str:
    if any(limit.metric == "reviewed_share" and limit.value and limit.demanded <= 0 for limit in limits):
        return "Nothing is reviewed: on so few rows, no zone can be promised to stay within your limit."
    why = "no review is worth its cost" if by_cost else "it meets your limits with no review"
    return f"One threshold is enough: {why}."


class ReviewRule(Kind):
    """A row is reviewed once it reaches the review threshold, and flagged once it reaches the threshold."""

    title = "a review zone"
    options, switch, fixed_options = ReviewOptions, "review", ("review_threshold",)

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None
        price, accuracy = objective.setting("review_cost", 0.0), objective.setting("reviewer_accuracy", 1.0)
        rule = replace(cls.at(objective.positive, subject), reviewer=Reviewer(price, accuracy))
        single = rule.choice(objective, tuning)
        fixed = objective.setting("review_threshold"), objective.threshold
        lower, upper = (None if threshold is None else rule.own(threshold) for threshold in fixed)
        if lower is not None and upper is not None:
            return rule._between(lower, upper, reason=BY_HAND, why=f"Both thresholds were {BY_HAND}.")

        scores = rule.ranked(tuning)
        limits = promising(rule.limits(objective), rule.promise(objective), scores)
        costs = (objective.costs or EACH_MISTAKE) if is_by_cost(objective) else None
        expected = smoothed(scores) if objective.smooth else None
        zones = partial(Zones.of, scores, costs, rule.reviewer, limits, lower, upper, expected)
        pair = cached(scores, ("zone", objective), lambda: zones().best())
        wanted, goal, notes = limits_text(limits), rule.goal_label(objective), list[Note]()
        aim = aim_text(goal, objective) if costs else f"the {goal}"
        reason = f"{aim}, given {wanted}" if wanted else aim
        is_single = pair is not None and pair[0] == pair[1] and fixed == (None, None)
        if pair is None:
            notes.append(Note("limits-clash", _why_no_pair(limits, scores), "warning"))
            reason = f"coming nearest to {wanted}, which no thresholds give"
        elif is_single:
            notes.append(Note("no-zone", _why_no_zone(limits, is_by_cost(objective))))
        elif objective.smooth and not costs:
            notes.append(Note("not-smoothed", "Smoothing has no effect on a zone that limits alone choose."))
        if pair is None or (is_single and not costs):  # with no zone to choose, the goal places the cut
            pair = (int(scores.sweep.index(single.cut)),) * 2

        low, high = (threshold_at(scores, at) for at in pair)
        which = f"One threshold was {BY_HAND}, and the other"
        if lower is not None:
            low, high = lower, max(high, lower)
        elif upper is not None:
            low, high = min(low, upper), upper
        else:
            which = "The two thresholds were"
        why = f"{which} chosen for {reason}."
        return rule._between(low, high, is_fixed=False, reason=reason, why=why, notes=tuple(notes))

    def _between(self, lower: float, upper: float, **fields: Any) -> Self:
        if lower > upper:
            text = f"The review threshold cannot lie {'above' if self.sign > 0 else 'below'} the threshold."
            raise InputError(text, "review_threshold", "threshold")
        return replace(self.with_cuts(review_threshold=self.own(lower), threshold=self.own(upper)), **fields)

    @property
    def review_threshold(self) -> float:
        assert self.decision.review_threshold is not None
        return self.decision.review_threshold

    def describe(self) -> str:
        if self.review_threshold == self.threshold:
            return super().describe()
        passing = self.subject.words.zone.passing.format("it")
        return f"{super().describe()} Otherwise {passing} when {self.condition(self.review_threshold)}."

    @property
    def cuts_text(self) -> str:
        return f"{self.cut_text(self.threshold)}; review {self.cut_text(self.review_threshold)}"

    def sentence(self, usual: str) -> str:
        words = self.subject.words
        passing = words.zone.passing.format("{reviewed}")
        return f"You {words.clear} {{cleared}}, {passing} and {words.flag} {{flagged}}."

    def goal(self, objective: Objective) -> Goal:
        return Goal("cost" if is_by_cost(objective) else "reviewed_share")

    def goal_label(self, objective: Objective) -> str:
        if not is_by_cost(objective):
            return "fewest reviews"
        return "lowest cost" if objective.costs else "fewest mistakes"

    def limits(self, objective: Objective) -> list[Bound]:
        """The limits, with any on reviews. A limit on a rate names the cut-off that it applies to."""
        limits = [
            replace(bound, text=f"{bound.text} at the {'review ' if bound.is_about_cleared else ''}threshold")
            for bound in self.stated_bounds(objective)
        ]
        if most := objective.setting("max_review"):
            rows = objective.limits.per_rows or self.subject.rows
            text = most.words("reviewed", rows)
            limits.append(Bound("reviewed_share", most.share_of(rows), False, text, "share reviewed"))
        return limits

    def assumptions(self) -> list[str]:
        cost, accuracy = self.reviewer.cost, self.reviewer.accuracy
        right = "always right" if accuracy == 1 else f"right {share_text(accuracy)} of the time"
        return [f"a review costs {exact(cost) if cost else 'nothing'}", f"the reviewer is {right}"]

    @classmethod
    def unfixed(cls, objective: Objective) -> Objective:
        return super().unfixed(objective).with_settings(review=_can_choose(objective))

    @classmethod
    def for_one_threshold(cls, objective: Objective) -> Objective:
        """The objective to compare with: the lowest cost if the zone minimises cost, whatever `goal` is."""
        if is_by_cost(objective):
            objective = replace(objective, goal="cost" if objective.costs else "accuracy")
        return super().for_one_threshold(objective)

    @classmethod
    def check(cls, objective: Objective) -> None:
        is_placed = _can_choose(objective) or objective.setting("review_threshold") is not None
        if cls.is_on(objective) and not is_placed:
            text = "A review zone needs the cost of a review, the most rows to review, or limits to meet."
            raise InputError(text, "review_cost", "max_review", "min_recall", code="needs-more")
        if not 0 <= objective.setting("review_cost", 0) <= LARGEST_COST:
            raise InputError("The cost of a review must be 0 or more.", "review_cost")
        if not 0.5 <= objective.setting("reviewer_accuracy", 1) <= 1:
            text = "The share that a reviewer gets right must be from 50% to 100%."
            raise InputError(text, "reviewer_accuracy")

    @classmethod
    def adjust(cls, change: OptionChange) -> None:
        new = change.new
        if "review" not in change.named and any(map(change.is_set, IMPLY_A_ZONE)):
            new["review"] = True
        if change.has_changed("max_review"):
            change.clear_cuts(["threshold", "review_threshold"], "the class or the limits have changed")
        if not new["review"]:
            change.clear("review_threshold")
            return
        has_a_basis = any(new[name] is not None for name in (*IMPLY_A_ZONE, *RATE_LIMITS, "max_flagged"))
        if not (change.is_set("review") or has_a_basis):
            new["review"] = False
            text = "Nothing is left to choose a review zone by, so it is off."
            change.notes.append(Note("review-off", text))
        elif change.is_set("goal") and new["goal"] not in ("cost", change.old["goal"]):
            text = (
                "A review zone is chosen by cost or by limits, so this goal waits until there is"
                " one threshold."
            )
            change.notes.append(Note("waits", text))

    @classmethod
    def main_fields(cls, evaluation: BinaryEvaluation) -> list[Field]:
        objective = evaluation.objective
        price = text_field("review_cost", "A review costs", objective.setting("review_cost"), "not set")
        return [price] if cls.is_on(objective) else []

    @classmethod
    def fields(cls, evaluation: BinaryEvaluation) -> list[Field]:
        objective, accuracy = evaluation.objective, share_text(evaluation.rule.reviewer.accuracy)
        box = check_field("review", "Pass unsure rows to a person", cls.is_on(objective))
        most = text_field("max_review", "Rows reviewed at most", objective.setting("max_review"), "500 or 5%")
        right = text_field("reviewer_accuracy", "The reviewer gets right", accuracy)
        return [box, most, right] if cls.is_on(objective) else [box]

    @classmethod
    def goals(cls, evaluation: BinaryEvaluation, usual: dict[str, str]) -> dict[str, str]:
        objective = evaluation.objective
        if not cls.is_on(objective):
            return usual
        return {objective.aim.name: capitalised(evaluation.rule.goal_label(objective))}

    @classmethod
    def options_of_edit(cls, evaluation: BinaryEvaluation, name: str, typed: Any) -> Values:
        objective = evaluation.objective
        if name in ("threshold", "review_threshold") and cls.is_on(objective):
            return evaluation.rule.cuts  # the other handle stays where it is
        # The default is a capacity, since a default price could send nearly every row to review.
        if name == "review" and typed and not is_by_cost(objective) and len(evaluation.bounds) < 2:
            return {"max_review": FIRST_CAPACITY}
        return {}

    @classmethod
    def hint(cls, evaluation: BinaryEvaluation) -> Note | None:
        if not cls.is_on(evaluation.objective):
            return None
        return Note("reviewer", f"The figures assume that {listed(evaluation.rule.assumptions())}.")

    @classmethod
    def answers(cls, evaluation: BinaryEvaluation) -> Answers:
        return {QUESTION: partial(review, evaluation)} if cls.is_on(evaluation.objective) else {}


def review(evaluation: BinaryEvaluation) -> Finding:
    """What the zone saves against one threshold, and what more reviews would add."""
    costs, tuning = evaluation.objective.costs, evaluation.figures("tuning")
    cost, now = compare_rules(evaluation, evaluation.single, Goal("cost")), tuning["reviewed_share"]
    more = min(1.0, now + MORE_REVIEWS)
    capacities = np.union1d(np.linspace(0, min(1.0, max(0.3, 2 * now)), 41), [now, more])
    curve = _least_costs(evaluation, capacities)
    here, further = curve[np.searchsorted(capacities, [now, more])]
    worth = (here - further) / (MORE_REVIEWS * tuning["rows"])
    numbers = {
        "unit": "cost" if costs else "mistakes",
        "single_threshold": evaluation.single.rule.threshold,
        **cost.as_saving(),
        "reviewed_share": now,
        "cost": float(tuning.outcomes.scores.row_weights @ tuning.outcomes.row_costs(costs or EACH_MISTAKE)),
        "saving_per_further_review": worth,
        "curve": {"reviewed_share": capacities, "cost": curve},
    }
    verdict, lead, detail = _answer(evaluation, cost)
    if worth > 1e-12:
        detail += f"; on the tuning rows each further review would save about {about(worth, 2)}"
    elif np.isfinite(worth):
        detail += "; more reviews would save nothing"
    method = (
        f"It assumes that {listed(evaluation.rule.assumptions())}. Brackets hold a paired 95% interval. The"
        " curve is the least cost on the tuning rows with room for so many reviews, their price included. To"
        f" price another review, the capacity is raised by {MORE_REVIEWS:.0%} of the rows."
    )
    if not costs:
        method += " With no costs set, each mistake counts 1."
    if evaluation.judged_split != "test":
        method += f" {CONFIRMED}"
    with_zone = replace(evaluation, name="With the review zone")
    table = rules_table([with_zone.figures(), evaluation.single.figures()])
    return Finding(QUESTION, evaluation.judged_split, verdict, lead, detail, numbers, table, method)


def _answer(evaluation: BinaryEvaluation, cost: Difference) -> tuple[Verdict, str, str]:
    figures = evaluation.figures()
    if not (reviews := figures["reviewed_share"] * figures["rows"]):
        return None, "Nothing is reviewed", "the two thresholds have no row between them"
    share, against = rough_percent(figures["reviewed_share"]), cost.against("the best single threshold")
    detail = f"reviewing {share} of {figures.origin.rows} {against}"
    if cost.side < 0 and evaluation.single.choice.clash:
        return None, "Reviews are the price of your limits", detail
    if cost.side > 0 and evaluation.objective.setting("review_cost") is None:
        unit = "" if evaluation.objective.costs else " of a mistake"
        return None, f"Reviews pay if each costs under {about(-cost.gap / reviews, 2)}{unit}", detail
    return VERDICT_OF_SIDE[cost.side], LEADS[cost.side], detail


def _least_costs(evaluation: BinaryEvaluation, capacities: Floats) -> Floats:
    """The least cost with room to review each share of the rows. NaN where the limits need more reviews."""
    scores, rule, costs = evaluation.tuning, evaluation.rule, evaluation.objective.costs or EACH_MISTAKE
    present = scores.sweep.index(rule.own(np.array([*rule.cuts.values()])))
    cuts = np.union1d(scores.sweep.thinned(MOST_CUTS), present)
    zones = Zones.of(scores, costs, rule.reviewer, evaluation.bounds).among(cuts)
    lower, upper = (part[cuts] for part in zone_costs(scores, costs, rule.reviewer))
    constant = total_cost(scores, costs, 0) - lower[0] - upper[0]
    pairs = (replace(zones, most=share * scores.sweep.rows).best() for share in capacities)
    return np.array([constant + lower[at[0]] + upper[at[1]] if at else np.nan for at in pairs])
