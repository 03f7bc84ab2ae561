"""The labels' figures together: their averages, and what a threshold for each gains."""

import numpy as np
import pandas as pd

from ..arrays import Json
from ..rules.finding import LEAD_OF_SIDE
from ..scoring.metrics import METRICS
from ..scoring.sweep import OUTCOMES, Counts
from ..wording import amount, count_text, counted, exact
from .label_set import LabelSet
from .one_threshold import against_one_threshold, usual_goal

AVERAGED = ("recall", "precision", "f1", "specificity", "accuracy")
OF_RANKING = ("roc_auc", "average_precision")  # these have no counts to pool
QUESTION = "Does a threshold for each label beat one for all?"


def averages(labels: LabelSet, split: str) -> dict[str, Json]:
    """The macro and micro averages, as in scikit-learn with zero_division=0."""
    figures = [each.figures(split) for each in labels.evaluations.values()]
    counts = [each.outcomes.after_review.counts for each in figures]
    pooled = Counts(*(sum(each[cell] for each in counts) for cell in OUTCOMES))
    averaged = [labels.evaluations[label].figures(split) for label in labels.averaged(split)]
    costs = [each["cost"] for each in figures]
    return {
        "macro": {name: _mean([each[name] for each in averaged]) for name in (*AVERAGED, *OF_RANKING)},
        "micro": {
            **pooled.as_dict(),
            **{name: float(METRICS[name](pooled)) for name in AVERAGED},
            "cost": None if None in costs else sum(costs),
        },
    }


def _mean(values: list[float]) -> float:
    return float(np.nan_to_num(values).mean()) if values else np.nan


def shown_figures(labels: LabelSet) -> list[str]:
    has_costs = all(each.objective.costs for each in labels.evaluations.values())
    return [*AVERAGED[:3], "cost"] if has_costs else [*AVERAGED[:3]]


def figures_table(labels: LabelSet, split: str) -> pd.DataFrame:
    """A row of text for each label, and one for each average."""
    names, rows = [*shown_figures(labels), "roc_auc"], []
    for label, each in labels.evaluations.items():
        figures, positives = each.figures(split), count_text(each.splits[split].sweep.positives)
        rows.append([label, each.rule.cuts_text, positives, *map(figures.text, names)])
    for kind, found in averages(labels, split).items():
        cells = ["" if found.get(name) is None else METRICS[name].write(found[name]) for name in names]
        positives = amount(round(found["tp"] + found["fn"])) if "tp" in found else ""
        rows.append([f"{kind.capitalize()} average", "", positives, *cells])
    words = labels.first.evaluation.words
    return pd.DataFrame(rows, columns=["Label", "Threshold", "Positives", *map(words.label, names)])


def each_or_one(labels: LabelSet) -> Json:
    """The answer to QUESTION, as the JSON has it."""
    threshold, evaluations = labels.shared_threshold, list(labels.evaluations.values())
    found = {"question": QUESTION, "threshold": threshold, "judged_on": None, "numbers": None}
    if threshold is None:
        return found | {"answer": "These scores need not share a scale, so one threshold cannot serve them."}
    if "test" not in labels.splits:
        text = f"One for all would be {exact(threshold)}. Hold out a share of test rows to compare the two."
        return found | {"answer": f"Only test rows can tell. {text}"}
    if usual_goal(evaluations).name != "cost":
        evaluations = [labels.evaluations[label] for label in labels.averaged("test")] or evaluations
    difference = against_one_threshold(evaluations, threshold)
    said = difference.against(f"one for all, {exact(threshold)}")
    answer = f"{LEAD_OF_SIDE[difference.side]}: {difference.rows}, a threshold for each {said}."
    if any(each.limits() for each in evaluations):
        own = sum(bool(each.broken_limits("test")) for each in evaluations)
        shared = sum(
            bool(each.broken_limits("test", each.at_threshold(threshold, ""))) for each in evaluations
        )
        answer += f" It misses a limit for {counted(own, 'label')}, and one for all does for {shared}."
    return found | {"answer": answer, "judged_on": "test", "numbers": difference.to_dict()}
