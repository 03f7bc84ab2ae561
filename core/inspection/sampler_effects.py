"""What an imbalance sampler does, beside its rival: the plain model with its threshold moved."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..cache import cached
from ..rules.comparison import compare_rules
from ..rules.evaluation import BinaryEvaluation
from ..scoring.choosing.limits import ROUNDING
from ..scoring.choosing.thresholds import threshold_at
from ..scoring.figures import figures_at
from ..scoring.formulas import brier, mean_of, roc_auc
from ..scoring.intervals.rates import paired_auc
from ..scoring.metrics import METRICS
from ..wording import capitalised, cost_against, count_text, decimal, exact, percent

JUST_MOVE = "Just move the threshold"
SLIGHT_CHANGE_IN_AUC = 0.01
TERMS = {
    "SMOTE": "It adds rows to the rare class, each on the line between a real row and one of its k nearest"
    " neighbours. The other methods copy rows, remove rows, or weigh them.",
    "Folds": "The tuning rows are cut into parts, and each is scored by a model trained on the others.",
    "Noise": "How much a figure would change with other rows of the same kind.",
    "Calibrate": "It turns the rebalanced model's scores back into probabilities.",
    JUST_MOVE: "The plain model, trained on the rows as they are, with its threshold chosen in the same way.",
    "At equal recall": "The plain model's threshold is moved to find as many as the other does at 0.5.",
    "The two curves": "Each point is a threshold. Where the lines lie together, the models rank rows alike.",
    "Scores of each class": "Positives are above the line, and negatives below. Rebalancing moves both up.",
    "Reliability": "Each bin's mean score against its share of positives. Probabilities lie on the diagonal.",
}


def effects_table(
    plain: BinaryEvaluation, rebalanced: BinaryEvaluation, split: str = "tuning"
) -> pd.DataFrame:
    """The two models at 0.5, at their best thresholds, and at the recall that the rebalanced one has at 0.5.

    0.5 means nothing to votes, so there the recall is that at the rebalanced model's best threshold.
    """
    name = capitalised(rebalanced.run.required_model_spec.rebalancing)
    best = f"At the {plain.objective.aim.label()}"
    has_half = rebalanced.tuning.scale == "probability"
    usual = 0.5 if has_half else rebalanced.cut
    recall = figures_at(rebalanced.tuning, usual, None)["recall"]
    lines = [("At 0.5", "Plain model", plain, 0.5), ("At 0.5", name, rebalanced, 0.5)] if has_half else []
    lines += [
        (best, JUST_MOVE, plain, plain.cut),
        (best, name, rebalanced, rebalanced.cut),
        ("At equal recall", JUST_MOVE, plain, threshold_for_recall(plain, recall)),
        ("At equal recall", name, rebalanced, usual),
    ]
    return pd.DataFrame(
        {
            "Compared": way,
            "Model": model,
            "Threshold": exact(threshold),
            **_with_spread(evaluation, threshold, split),
        }
        for way, model, evaluation, threshold in lines
    )


def glossary(rebalanced: BinaryEvaluation, cases: str, others: str) -> dict[str, str]:
    """What each number and chart means, with the rebalanced model at its best threshold as the example."""
    figures, words = rebalanced.figures("tuning"), rebalanced.words
    tp, fp, fn = (figures[cell] for cell in ("tp", "fp", "fn"))
    counts = {"tp": tp, "fp": fp, "fn": fn, "flagged": tp + fp, "positives": tp + fn, "wrong": fp + fn}
    slots = {name: figures.text(name) for name in METRICS}
    slots |= {name: count_text(count) for name, count in counts.items()}
    slots |= {"cases": cases, "others": others, "flag": words.flag}
    shown = ("precision", "recall", "f1", "cost", "roc_auc", "brier")
    metrics = [METRICS[name] for name in shown if figures[name] is not None]
    return {metric.label: metric.meaning.format(**slots) for metric in metrics} | TERMS


def threshold_for_recall(evaluation: BinaryEvaluation, recall: float) -> float:
    """The highest threshold that gives this recall."""
    sweep = evaluation.tuning.sweep
    enough = np.flatnonzero(sweep.tp / sweep.positives >= recall - ROUNDING)
    return threshold_at(evaluation.tuning, int(enough[-1]))


def _with_spread(evaluation: BinaryEvaluation, threshold: float, split: str) -> dict[str, str]:
    run, scores, costs = evaluation.run, evaluation.splits[split], evaluation.objective.costs
    fold_of_row = np.asarray(run.fold_of_row) if split == "tuning" else np.zeros(len(scores.y_true))
    folds = cached(
        run,
        ("folds", evaluation.positive, split),
        lambda: [scores.subset(fold_of_row == fold) for fold in np.unique(fold_of_row)],
    )
    whole = figures_at(scores, threshold, costs)
    each = pd.DataFrame(
        {name: figures[name] for name in ("rows", "precision", "recall", "f1", "cost")}
        for figures in (figures_at(fold, threshold, costs) for fold in folds)
    ).astype(float)
    each["cost"] *= whole["rows"] / each["rows"]
    spread = each.std()
    written = {}
    for name in ("precision", "recall", "f1", *(["cost"] if costs else [])):
        label, write = METRICS[name].label, METRICS[name].write
        margin = "" if np.isnan(spread[name]) else f" ± {_rounded(spread[name], write)}"
        written[label] = write(whole[name]) + margin
    return written


def _rounded(spread: float, write: Callable[[Any], str]) -> str:
    return f"{spread:.1%}" if write is percent else write(float(f"{spread:.2g}"))


def verdict(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> str:
    name = capitalised(rebalanced.run.required_model_spec.rebalancing)
    if np.array_equal(plain.tuning.y_score, rebalanced.tuning.y_score):
        return f"{name} did not help, since every score is the plain model's."
    runs = plain, rebalanced
    lead = "helped" if _side(*runs) > 0 else "did not help"
    payoff = f"at its own best threshold {_payoff(*runs)}"
    return f"{name} {lead}. It {_ranking(*runs)}, and {payoff}. {_probabilities(*runs)}"


def _side(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> int:
    """Above 0 if the sampler wins. Only the tuning rows judge, so that the test rows are not used up."""
    return cached(
        rebalanced.run,
        ("helps", plain.run.key, plain.objective),
        lambda: compare_rules(_without_test_rows(rebalanced), _without_test_rows(plain)).side,
    )


def _without_test_rows(evaluation: BinaryEvaluation) -> BinaryEvaluation:
    run = evaluation.run
    return replace(evaluation, run=replace(run, splits={"tuning": run.splits["tuning"]}))


def _ranking(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> str:
    paired = paired_auc(rebalanced.tuning, plain.tuning)
    gap, interval = paired["difference"], paired["interval"]
    mine, theirs = (decimal(roc_auc(each.tuning.sweep)) for each in (rebalanced, plain))
    figures = f"(AUC {mine} against {theirs})"
    if interval is None or interval[0] <= 0 <= interval[1]:
        return f"changes the ranking by no more than noise {figures}"
    size = "slightly " if abs(gap) < SLIGHT_CHANGE_IN_AUC else ""
    return f"ranks rows {size}{'better' if gap > 0 else 'worse'}, by more than noise {figures}"


def _payoff(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> str:
    costs = plain.objective.costs
    mine, theirs = (figures_at(each.tuning, each.cut, costs) for each in (rebalanced, plain))
    if costs:
        return f"costs {cost_against(mine['cost'], theirs['cost'])} just moving the threshold"
    return f"has F1 {decimal(mine['f1'])}, against {decimal(theirs['f1'])} from just moving the threshold"


def _probabilities(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> str:
    scores = rebalanced.tuning
    if scores.scale != "probability":
        return "One-vs-one gives votes, so there are no probabilities to be off."
    average = (
        f"Its scores average {percent(mean_of(scores, scores.y_score))} where "
        f"{percent(scores.sweep.positives / scores.sweep.rows)} of rows are positive"
    )
    meaning = ", so they are not probabilities" if rebalanced.run.is_inflated else ""
    return f"{average}{meaning} (Brier {decimal(brier(scores))} against {decimal(brier(plain.tuning))})."
