"""Several sets of scores, overlaid."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from ...scoring.calibration import reliability
from ...scoring.metrics import RATIOS
from ...scoring.scores import Scores
from ..palette import SERIES
from .base import figure, guide, line

POINTS = 300
BINS = 25


def _curves(title: str, x: str, y: str, named: Mapping[str, Scores], height: int) -> go.Figure:
    chart = figure(title, RATIOS[x].label.lower(), "", height=height)
    for (name, scores), colour in zip(named.items(), cycle(SERIES)):
        counts = scores.sweep.counts(scores.sweep.thinned(POINTS))
        line(chart, RATIOS[x](counts), RATIOS[y](counts), name, colour)
    return chart.update_xaxes(range=[0, 1.01]).update_yaxes(range=[0, 1.02])


def precision_recall(named: Mapping[str, Scores], height: int = 300) -> go.Figure:
    return _curves("Precision against recall", "recall", "precision", named, height)


def roc(named: Mapping[str, Scores], height: int = 300) -> go.Figure:
    chart = _curves("ROC", "fpr", "recall", named, height)
    guide(chart, [0, 1], [0, 1])
    return chart


def reliability_curves(named: Mapping[str, Scores], height: int = 300) -> go.Figure:
    chart = figure("Reliability: share positive", "mean score", "", height=height)
    guide(chart, [0, 1], [0, 1])
    for (name, scores), colour in zip(named.items(), cycle(SERIES)):
        if scores.scale == "probability":
            bins = reliability(scores)
            line(chart, bins["mean_score"], bins["share"], name, colour, mode="lines+markers")
    return chart


def histograms(named: Mapping[str, Scores], height: int = 300) -> go.Figure:
    """Positives above the line and negatives below it, each as shares of its own class."""
    chart = figure("Scores of each class", "score", "negative | positive", height=height)
    top = max(1.0, *(float(scores.sweep.cuts[-2]) for scores in named.values()))
    edges = np.linspace(0, top, BINS + 1)
    for (name, scores), colour in zip(named.items(), cycle(SERIES)):
        at = np.append(scores.sweep.index(edges[:-1]), -1)
        for flagged, sign in ((scores.sweep.tp, 1), (scores.sweep.fp, -1)):
            shares = -sign * np.diff(flagged[at]) / flagged[0]
            line(chart, edges, [*shares, shares[-1]], name if sign > 0 else None, colour, shape="hv")
            chart.data[-1].update(fill="tozeroy", line_width=1.5, fillcolor=_see_through(colour))
    return chart.update_yaxes(showticklabels=False, showgrid=False)


def _see_through(colour: str) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},0.18)"
