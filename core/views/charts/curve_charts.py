"""Several sets of scores, overlaid."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from ...arrays import Json
from ...scoring.calibration import reliability
from ...scoring.formulas import roc_auc
from ...scoring.metrics import RATIOS
from ...scoring.scores import Scores
from ...scoring.vocabulary import Vocabulary
from ...wording import capitalised, decimal, span
from ..palette import SERIES
from .base import figure, guide, line, literal, see_through, when_saved

POINTS = 300
BINS = 25
LABEL_WIDTH, LABEL_HEIGHT = 0.3, 0.06  # as shares of an axis


def marked_curves(numbers: Json, words: Vocabulary) -> list[go.Figure]:
    """The ROC and precision-recall curves of each set of scores, with its rule marked."""
    charts = []
    for title, x, y in (
        ("ROC curve", "fpr", "recall"),
        (f"{words.label('precision')} against {words.noun('recall')}", "recall", "precision"),
    ):
        across = "1 − specificity" if x == "fpr" and "npv" in words.figures else words.noun(x)
        chart = figure(title, capitalised(across), words.label(y), height=400 + 20 * len(numbers))
        labelled: list[tuple[float, float]] = []
        for (name, each), colour in zip(numbers.items(), cycle(SERIES)):
            area = f"average precision {decimal(each['average_precision'])}"
            if x == "fpr":
                area = f"AUC {decimal(each['roc_auc'])} ({span(each['interval'], decimal)})"
            line(chart, each["curve"][x], each["curve"][y], name, colour)
            chart.data[-1].name = f"{literal(name, 32)}: {area}"
            for text, at in each["marks"].items():
                # A label goes on the side away from its curve, unless it would leave the chart there.
                is_below = at[y] > 0.2 if x == "fpr" else at[y] > 0.8 or (at[x] > 0.9 and at[y] > 0.2)
                lines = _lines_apart(at[x], at[y], labelled, down=is_below)
                marker = {"color": colour, "size": 11, "line": {"color": "white", "width": 1.5}}
                chart.add_scatter(
                    x=[at[x]],
                    y=[at[y]],
                    text=[f"{lines} {literal(text)}" if is_below else f" {literal(text)}{lines}"],
                    mode="markers+text",
                    textfont={"color": colour},
                    marker=marker,
                    showlegend=False,
                    cliponaxis=False,
                    textposition=("bottom" if is_below else "top") + (" left" if at[x] > 0.9 else " right"),
                    hovertemplate="%{x:.1%}, %{y:.1%}<extra></extra>",
                )
        if x == "fpr":
            guide(chart, [0, 1], [0, 1])
        axis = {"range": [-0.01, 1.02], "dtick": 0.2, "tickformat": ".0%", "showgrid": True}
        chart.update_layout(xaxis=axis, yaxis=axis, legend_orientation="v")
        charts.append(when_saved(chart, width=540, height=580 + 20 * len(numbers)))
    return charts[:1] if "pr" in words.omitted else charts


def _lines_apart(x: float, y: float, labelled: list[tuple[float, float]], *, down: bool) -> str:
    """Empty lines that move a dot's label clear of those in `labelled`, which gains its place."""
    lines, step = 0, -LABEL_HEIGHT if down else LABEL_HEIGHT
    while any(
        abs(x - at) < LABEL_WIDTH and abs(y + lines * step - up) < 0.9 * LABEL_HEIGHT for at, up in labelled
    ):
        lines += 1
    labelled.append((x, y + lines * step))
    return " <br> " * lines


def _curves(title: str, x: str, y: str, named: Mapping[str, Scores], height: int) -> go.Figure:
    chart = figure(title, RATIOS[x].noun, RATIOS[y].noun, height=height)
    for (name, scores), colour in zip(named.items(), cycle(SERIES)):
        counts = scores.sweep.counts(scores.sweep.thinned(POINTS))
        label = f"{name}, AUC {decimal(roc_auc(scores.sweep))}" if x == "fpr" else name
        line(chart, RATIOS[x](counts), RATIOS[y](counts), label, colour)
    return chart.update_xaxes(range=[0, 1.01]).update_yaxes(range=[0, 1.02])


def precision_recall(named: Mapping[str, Scores], height: int) -> go.Figure:
    return _curves("Precision against recall", "recall", "precision", named, height)


def roc(named: Mapping[str, Scores], height: int) -> go.Figure:
    chart = _curves("ROC", "fpr", "recall", named, height)
    guide(chart, [0, 1], [0, 1])
    return chart


def reliability_curves(named: Mapping[str, Scores], height: int) -> go.Figure:
    chart = figure("Reliability", "mean score", "share positive", height=height)
    guide(chart, [0, 1], [0, 1])
    for (name, scores), colour in zip(named.items(), cycle(SERIES)):
        if scores.scale == "probability":
            bins = reliability(scores)
            line(chart, bins["mean_score"], bins["share"], name, colour, mode="lines+markers")
    return chart


def histograms(named: Mapping[str, Scores], height: int) -> go.Figure:
    """Positives above the line and negatives below it, each as shares of its own class."""
    chart = figure("Scores of each class", "score", "negative | positive", height=height)
    top = max(1.0, *(float(scores.sweep.cuts[-2]) for scores in named.values()))
    edges = np.linspace(0, top, BINS + 1)
    for (name, scores), colour in zip(named.items(), cycle(SERIES)):
        at = np.append(scores.sweep.index(edges[:-1]), -1)
        for flagged, sign in ((scores.sweep.tp, 1), (scores.sweep.fp, -1)):
            shares = -sign * np.diff(flagged[at]) / flagged[0]
            line(chart, edges, [*shares, shares[-1]], name if sign > 0 else None, colour, shape="hv")
            chart.data[-1].update(fill="tozeroy", line_width=1.5, fillcolor=see_through(colour, 0.18))
    guide(chart, [0, top], [0, 0])
    return chart.update_yaxes(showticklabels=False, showgrid=False)
