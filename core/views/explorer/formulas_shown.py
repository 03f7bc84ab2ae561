"""The curves that the explorer can draw, and the formulas behind them and its figures."""

from typing import Any

from ...scoring.bands import score_bands
from ...scoring.metrics import METRICS, Metric
from ...scoring.scores import Scores
from ...scoring.terms import FN, FP, ROWS, TP, Term
from ...scoring.vocabulary import PLAIN, Vocabulary
from ...wording import amount, capitalised, decimal, percent, ratio_text

FORMATS: dict[Any, str] = {percent: "percent", decimal: "decimal", ratio_text: "ratio", amount: "amount"}
NEEDS_PROBABILITIES = ("net_benefit", "reliability")
ODDS = Term("odds")  # of the risk at the threshold


def curves_in(words: Vocabulary) -> dict[str, Any]:
    """Each curve's title and axes. `top` is None where the axis is fitted to the curve."""
    rates = ["precision", "recall", "f1", "specificity", "accuracy"]
    table = {
        "pr": (f"{words.label('precision')} against {words.noun('recall')}", "recall", ["precision"], 1),
        "roc": ("ROC", "fpr", ["recall"], 1),
        "cost": ("Total cost", "threshold", ["cost"], None),
        "gain": ("Gain", "flagged_share", ["recall"], 1),
        "lift": ("Lift", "flagged_share", ["lift"], None),
        "ks": ("KS", "threshold", ["recall", "fpr"], 1),
        "net_benefit": ("Net benefit", "threshold", ["net_benefit"], None),
        "reliability": ("Reliability", "risk", ["observed"], 1),
        "rates": ("Metrics against the threshold", "threshold", rates, 1),
    }
    return {name: dict(zip(("title", "x", "y", "top"), entry, strict=True)) for name, entry in table.items()}


CURVES = curves_in(PLAIN)


def figure(metric: Metric, noun: str) -> dict[str, Any]:
    return {
        "label": capitalised(noun),
        "noun": noun,
        "format": FORMATS[metric.write],
        "term": metric.term and metric.term.as_json(),
        "view": metric.view,
        "undefined_when": metric.undefined_when,
    }


def figures_in(words: Vocabulary) -> dict[str, Any]:
    found = {name: figure(metric, words.noun(name)) for name, metric in METRICS.items()}
    found["net_benefit"] |= {"term": ((TP - FP * ODDS) / ROWS).as_json(), "view": "at_threshold"}
    return found | {
        "lift": {
            **found["lr_positive"],
            "label": "Lift",
            "noun": "lift",
            "term": (TP / (TP + FP) / ((TP + FN) / ROWS)).as_json(),
        },
        "risk": {**found["brier"], "label": "Mean score", "noun": "mean score"},
        "observed": {**found["brier"], "label": "Share positive", "noun": "share positive"},
    }


def reliability_points(scores: Scores) -> list[list[float]]:
    """Mean score and share positive, by tenths of the rows."""
    if not (risks := scores.as_probabilities()):
        return []
    bands = score_bands(risks, 10, risks.y_score).query("rows > 0")[::-1]
    return bands.assign(mean=bands["amount"] / bands["rows"])[["mean", "rate"]].to_numpy().tolist()
