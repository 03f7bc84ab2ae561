"""Each row is flagged by its own expected cost, where a cost comes from a column."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Self, TypedDict

import numpy as np

from ...arrays import Json
from ...cache import cached
from ...messages import InputError, Note
from ...option_values import OF_A_KIND, Option, OptionChange, switch
from ...scoring.choosing.limits import Limits
from ...scoring.choosing.thresholds import threshold_at
from ...scoring.costs import Costs
from ...scoring.scores import ClassScores, Scores
from ...wording import cost_against, exact
from ..comparison import compare_rules
from ..decision import ExpectedSaving
from ..evaluation import BinaryEvaluation
from ..finding import LEAD_OF_SIDE, VERDICT_OF_SIDE, Answers, Finding, Question, rules_table
from ..objective import Objective
from ..rule import Subject
from ..threshold_rule import reason_for
from .kind import Kind

QUESTION = Question(
    "per_row", "Row by row", "Is it cheaper to decide row by row?", is_about_probabilities=True
)
METHOD = (
    "Each row gets the decision with the lower expected cost, given its own probability and amounts. That"
    " takes the scores as calibrated. Both rules ignore your limits. Brackets hold a paired 95% interval."
)


# fmt: off
class PerRowOptions(TypedDict, total=False):
    per_row: Annotated[bool, Option(OF_A_KIND, "", switch,
        "Flag each row by its own expected cost. It needs a cost column, and probabilities.")]
# fmt: on


class PerRowRule(Kind):
    """A rule whose threshold applies to each row's expected saving from being flagged."""

    title = "row-by-row costs"
    options, switch = PerRowOptions, "per_row"
    offer, needs_probabilities = "Decide row by row", True

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None and objective.costs
        rule = cls.at(objective.positive, subject, derived=ExpectedSaving(objective.costs))
        rule = rule.tuned(objective, tuning)
        if rule.is_fixed:
            return rule
        # Any saving is worth having, so the cut leaves 0 only as far as the limits force it.
        scores, choice = rule.ranked(tuning), rule.choice(objective, tuning)
        allowed, at_zero = np.flatnonzero(choice.allowed), int(scores.sweep.index(0.0))
        if choice.allowed[at_zero]:
            rule = rule.with_cuts(threshold=0.0)
        elif len(allowed):
            nearest = allowed[np.abs(allowed - at_zero).argmin()]
            rule = rule.with_cuts(threshold=threshold_at(scores, int(nearest)))
        why = f"Each row is judged by {reason_for('its own costs', choice)}."
        if objective.smooth:
            text = "Smoothing has no effect row by row, where no threshold is tuned."
            rule = replace(rule, notes=(*rule.notes, Note("not-smoothed", text)))
        return replace(rule, reason=reason_for("each row's own expected cost", choice), why=why)

    @property
    def is_tuned(self) -> bool:
        return False

    @property
    def cuts_text(self) -> str:
        return "row by row"

    @classmethod
    def check(cls, objective: Objective) -> None:
        if cls.is_on(objective) and not objective.cost_columns:
            raise InputError(
                "Deciding row by row needs a cost that comes from a column.", "cost fn=amount,fp=5"
            )

    @classmethod
    def adjust(cls, change: OptionChange) -> None:
        named, new = change.named, change.new
        if change.is_set("per_row"):
            if named.get("goal") not in (None, "cost"):
                text = "Row by row, each is flagged by its own expected cost, so there is no goal."
                raise InputError(text, "per_row", "goal")
            change.clear("goal")
        if "per_row" in named:
            if change.is_set("per_row") or change.has_changed("per_row"):
                change.clear_cuts(["threshold"], "it was in other units")
        elif change.is_set("goal") or "beta" in named:
            change.clear("per_row")
        elif new["per_row"] and not (new["cost"] and new["cost"].columns):
            change.clear("per_row")
            text = "No cost comes from a column now, so one threshold serves all rows."
            change.notes.append(Note("per-row-off", text))
            change.clear_cuts(["threshold"], "it was on the expected saving")

    @classmethod
    def goals(cls, evaluation: BinaryEvaluation, usual: dict[str, str]) -> dict[str, str]:
        if not _is_possible(evaluation):
            return usual
        return {"cost": usual["cost"], cls.switch: "Row by row"} | usual

    @classmethod
    def hint(cls, evaluation: BinaryEvaluation) -> Note | None:
        if not (_is_possible(evaluation) and evaluation.run.gives_probabilities):
            return None
        objective = evaluation.objective
        key = ("row by row", objective.positive, objective.costs)
        text = cached(evaluation.run, key, lambda: _on_tuning_rows(evaluation))
        return Note("row-by-row", text, options=() if cls.is_on(objective) else (cls.switch,))

    @classmethod
    def answers(cls, evaluation: BinaryEvaluation) -> Answers:
        return {QUESTION: partial(per_row, evaluation)} if _is_possible(evaluation) else {}


def _is_possible(evaluation: BinaryEvaluation) -> bool:
    return evaluation.rule.has_one_cut and bool(evaluation.objective.cost_columns)


def _both_rules(evaluation: BinaryEvaluation) -> tuple[BinaryEvaluation, BinaryEvaluation]:
    """The row-by-row rule and the cheapest single threshold, both free of limits."""
    run = evaluation.run
    objective = replace(evaluation.objective, goal="cost", limits=Limits(), threshold=None, settings=())
    objective = objective.with_settings(per_row=True)
    rule = PerRowRule.fit(objective, evaluation.rule.subject, run.splits["tuning"])
    by_row = BinaryEvaluation(run, objective, rule, name="Row by row")
    return by_row, by_row.single


def _on_tuning_rows(evaluation: BinaryEvaluation) -> str:
    by_row, single = _both_rules(evaluation)
    against = cost_against(by_row.figures("tuning")["cost"], single.figures("tuning")["cost"])
    return (
        f"On these rows, flagging each by its own expected cost comes to {against} the best single threshold,"
        f" {exact(single.rule.threshold)}."
    )


def per_row(evaluation: BinaryEvaluation) -> Finding:
    run, split, costs = evaluation.run, evaluation.judged_split, evaluation.objective.costs
    assert costs
    if not run.gives_probabilities:
        return Finding(QUESTION, split, None, "That cannot be tried", run.why_not_probabilities.rstrip("."))
    by_row, single = _both_rules(evaluation)
    cost = compare_rules(by_row, single)
    numbers = {
        "single_threshold": single.rule.threshold,
        "single_cost": cost.second,
        "per_row_cost": cost.first,
        **cost.as_saving(),
        "own_threshold": _thresholds_by_amount(single.splits[split], costs),
    }
    against = cost.against("the best single threshold")
    detail = f"{cost.rows}, deciding each by its own expected cost {against}"
    # A higher cost is a problem only if this is the user's rule.
    is_harmless = cost.side < 0 and not PerRowRule.is_on(evaluation.objective)
    verdict = None if is_harmless else VERDICT_OF_SIDE[cost.side]
    table = rules_table([single.figures(), by_row.figures()])
    return Finding(QUESTION, split, verdict, LEAD_OF_SIDE[cost.side], detail, numbers, table, METHOD)


def _thresholds_by_amount(scores: Scores, costs: Costs) -> Json | None:
    """The probability at which a row of each amount is flagged, where one column sets it."""
    if len(costs.columns) > 1:
        return None
    (column,) = costs.columns
    amounts = np.unique(np.quantile(scores.amounts[column], np.linspace(0.01, 0.999, 100)))
    miss, false_alarm, amounts = np.broadcast_arrays(*costs.regrets({column: amounts}), amounts)
    usual = (miss > 0) & (false_alarm > 0)
    thresholds = false_alarm[usual] / (false_alarm + miss)[usual]
    return {
        "column": column,
        "amount": amounts[usual],
        "threshold": thresholds if scores.sign > 0 else 1 - thresholds,
    }
