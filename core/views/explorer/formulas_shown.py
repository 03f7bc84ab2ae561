"""The curves that the explorer can draw, and the formulas behind them and its figures."""

from typing import Any

from ...arrays import Json
from ...scoring.bands import score_bands
from ...scoring.formulas import FN, FP, ROWS, TP, Term
from ...scoring.metrics import METRICS, Metric
from ...scoring.scores import Scores
from ...scoring.vocabulary import PLAIN, Vocabulary
from ...wording import amount, capitalised, decimal, percent, ratio_text

FORMATS: dict[Any, str] = {percent: "percent", decimal: "decimal", ratio_text: "ratio", amount: "amount"}
NEEDS_PROBABILITIES = ("net_benefit", "reliability")
ODDS = Term("odds")  # of the risk at the threshold

# For each curve: its sentence, and the metric that sums it up.
# fmt: off
CURVE_MEANINGS = {
    "pr": ("Each point is a threshold. At yours, the dot, you find {recall} of {cases}, and {precision} of"
        " those that you {flag} are {cases}. Guessing is the dashed line.", "average_precision"),
    "roc": ("Each point is a threshold. At yours, the dot, you {flag} {recall} of {cases} and {fpr} of"
        " {others}.", "roc_auc"),
    "cost": ("What each threshold would cost, at your prices or else at 1 a mistake. Yours, the dot, comes to"
        " {cost}. The dashed line is the cost of acting on nobody.", "cost"),
    "gain": ("When you {flag} {flagged_share} of the rows, you find {recall} of {cases}.", "gini"),
    "lift": ("The rows that you {flag} hold {lift} times as many {cases} as random ones would.", "gini"),
    "ks": ("At your threshold you {flag} {recall} of {cases} and {fpr} of {others}.", "ks"),
    "net_benefit": ("What acting at each threshold is worth. Acting on nobody is worth 0.", "net_benefit"),
    "reliability": ("Each tenth of the rows, by its mean score and its real share of {cases}. True"
        " probabilities lie on the diagonal.", "brier"),
    "rates": ("Each figure at every threshold. A higher one trades recall for precision.", "f1"),
}
# fmt: on


def curves_in(words: Vocabulary) -> Json:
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
    curves = {
        name: dict(zip(("title", "x", "y", "top"), entry, strict=True)) for name, entry in table.items()
    }
    for name, (sentence, summary) in CURVE_MEANINGS.items():
        metric = METRICS[summary]
        meaning = sentence if name in ("cost", "lift", "rates") else f"{sentence} {metric.meaning}"
        curves[name] |= {"meaning": meaning, "lesson": metric.lesson}
    return curves


CURVES = curves_in(PLAIN)


def figure(metric: Metric, noun: str) -> Json:
    return {
        "label": capitalised(noun),
        "noun": noun,
        "format": FORMATS[metric.write],
        "term": metric.term and metric.term.as_json(),
        "view": metric.view,
        "undefined_when": metric.undefined_when,
        "meaning": metric.meaning,
        "lesson": metric.lesson,
    }


def figures_in(words: Vocabulary) -> Json:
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
    bands = score_bands(risks, 10, {"total": risks.y_score}).query("rows > 0")[::-1]
    return bands.assign(mean=bands["total"] / bands["rows"])[["mean", "rate"]].to_numpy().tolist()
