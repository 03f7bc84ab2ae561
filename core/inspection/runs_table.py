"""Several runs in one table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..rules.evaluation import BinaryEvaluation
from ..rules.kinds import at_own_best, evaluate_classes, positive_of
from ..rules.objective import Objective
from ..runs.run import Run
from ..scoring.figures import figures_at
from ..scoring.formulas import roc_auc
from ..scoring.multiclass import cross_entropy, top_k_accuracy
from ..study.implications import reordered
from ..wording import exact


def runs_table(runs: Mapping[str, Run], objective: Objective) -> pd.DataFrame:
    def figures(run: Run) -> dict[str, Any]:
        positive = positive_of(run, objective)
        if positive is None:
            return _many_classes(run, objective, next(iter(runs.values())).classes)
        return _one_class(at_own_best(run, objective, positive))

    table = pd.DataFrame({"Run": name, **figures(run)} for name, run in runs.items())
    return table.dropna(axis="columns", how="all")  # votes have no Brier score, and nothing at 0.5


def _one_class(evaluation: BinaryEvaluation) -> dict[str, Any]:
    tuning, costs = evaluation.tuning, evaluation.objective.costs
    at_best = figures_at(tuning, evaluation.cut, costs)
    training = evaluation.splits.get("training")
    return {
        **({"Training AUC": roc_auc(training.sweep)} if training else {}),
        "Tuning AUC": at_best["roc_auc"],
        "AP": at_best["average_precision"],
        "Brier": at_best["brier"],
        "Mean score": at_best["mean_score"],
        "F1 at 0.5": figures_at(tuning, tuning.half, None)["f1"] if tuning.half else np.nan,
        "Own best threshold": exact(evaluation.rule.threshold),
        "F1 there": at_best["f1"],
        # A single tree has fewer tuning rows than other runs, so totals would not compare.
        **({"Cost per 1,000": at_best["cost"] * 1000 / at_best["rows"]} if costs else {}),
    }


def _many_classes(run: Run, objective: Objective, classes: tuple[str, ...]) -> dict[str, Any]:
    """`classes` are in the order of the objective's cost matrix, which need not be this run's."""
    splits = {name.capitalize(): run.splits[name] for name in ("training", "tuning") if name in run.splits}
    figures = {
        **{f"{name} accuracy": top_k_accuracy(scores, 1) for name, scores in splits.items()},
        **{f"{name} cross-entropy": cross_entropy(scores) for name, scores in splits.items()},
    }
    if (pass_cost := objective.cost_of_passing) is not None:
        costs = objective.class_cost and reordered(objective.class_cost, classes, run.classes)
        rule, tuning = evaluate_classes(run, replace(objective, class_cost=costs)).rule, run.splits["tuning"]
        # A run that cannot decide by the costs is still priced by them.
        priced = replace(rule, decision=replace(rule.decision, class_costs=costs))
        cost = priced.cost(tuning, rule.decide(tuning.y_score, {}), pass_cost)
        figures["Cost per 1,000"] = 1000 * cost / tuning.row_weights.sum()
    return figures
