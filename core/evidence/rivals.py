"""Is this rule better than another model's? Both are judged on the same rows, pair by pair."""

from functools import partial
from typing import Any

import pandas as pd

from ..rules.comparison import CONFIRMED, compared, is_clear, less_or_more, paired_cost, side_of, unmet_limits
from ..rules.evaluation import BinaryEvaluation, evaluate_binary
from ..rules.finding import BY_SIDE, Finding, about, bracketed
from ..rules.kinds.review import EACH_MISTAKE
from ..runs.run import Run, named_runs
from ..scoring.formulas import roc_auc
from ..scoring.intervals import paired_auc
from ..wording import amount, decimal, exact
from .tables import rows_named

LEADS = {1: "Yes", 0: "Not clearly", -1: "No"}
RANKS = {1: "ranks rows better than", 0: "cannot be told from", -1: "ranks rows worse than"}


def rival_rules(evaluation: BinaryEvaluation, rivals: tuple[Run, ...]) -> dict[str, BinaryEvaluation]:
    """The same kind of rule for the same goal. Cuts fixed on one model's scores mean nothing on another's."""
    wish = evaluation.objective.unfixed
    return {
        name: evaluate_binary(run, wish, evaluation.positive, evaluation.words)
        for name, run in list(named_runs(evaluation.run, *rivals).items())[1:]
    }


def comparison(evaluation: BinaryEvaluation, rivals: tuple[Run, ...]) -> Finding:
    objective, name = evaluation.objective, evaluation.run.label
    tests = len(rivals) * (2 if objective.costs else 1)
    numbers = {
        label: _pair(evaluation, other, tests) for label, other in rival_rules(evaluation, rivals).items()
    }
    unit = "Cost" if objective.costs else "Mistakes"
    table = pd.DataFrame(
        {
            "B": label,
            "B's threshold": exact(pair["threshold"]),
            "B's AUC": decimal(pair["roc_auc"]["second"]),
            "AUC, A − B": bracketed(pair["roc_auc"]["difference"], pair["roc_auc"]["interval"], about),
            "p": p_text(pair["roc_auc"]["p"]),
            f"{unit}, A − B": bracketed(pair["cost"]["difference"], pair["cost"]["interval"], amount),
        }
        for label, pair in numbers.items()
    )
    label = min(numbers, key=lambda each: (numbers[each]["side"], -numbers[each]["roc_auc"]["second"]))
    auc, cost, side = (numbers[label][key] for key in ("roc_auc", "cost", "side"))
    detail = (
        f"“{name}” {RANKS[auc['side']]} “{label}” (AUC {decimal(auc['first'])} against"
        f" {decimal(auc['second'])})"
    )
    if is_clear(auc["interval"]) and not auc["side"]:
        detail += f" once {tests} comparisons are allowed for"
    if objective.costs:
        detail += f", and your rule costs {less_or_more(cost['first'], cost['second'])} that one's best"
        if cost["interval"] is None:
            detail += ", on too few rows for an interval"
        elif cost["difference"] and not cost["side"]:
            detail += ", which could be noise"
    method = (
        f"A is {name}, with your rule as it stands. Each B has its own rule for the"
        f" {objective.aim.label_in(evaluation.words)}. Brackets hold paired 95% intervals on"
        f" {rows_named(evaluation)}; the verdict allows for how many there are."
    )
    if objective.costs and evaluation.judged_split != "test":
        method += f" {CONFIRMED}"
    return Finding("comparison", BY_SIDE[side], LEADS[side], detail, numbers, table, method)


def _pair(first: BinaryEvaluation, second: BinaryEvaluation, tests: int) -> dict[str, Any]:
    mine, theirs = (each.run.against_rest(first.judged_split, first.positive) for each in (first, second))
    auc = {
        "figure": "roc_auc",
        "first": roc_auc(mine.sweep),
        "second": roc_auc(theirs.sweep),
        **paired_auc(mine, theirs),
    }
    costs, auc_side = first.objective.costs, side_of(auc, tests)
    cost, cost_side = compared(first, second, partial(paired_cost, costs or EACH_MISTAKE), tests)
    # A rule that breaks the limits wins nothing by being cheaper.
    cheaper = first if cost_side > 0 else second
    counts = costs and not unmet_limits(cheaper, cheaper.outcomes("tuning"))
    return {
        "threshold": second.rule.threshold,
        "roc_auc": {**auc, "side": auc_side},
        "cost": {**cost, "side": cost_side},
        "side": cost_side if counts and cost_side else auc_side,
    }


def p_text(p: float | None) -> str:
    return "under 0.001" if p is not None and p < 0.001 else decimal(p)
