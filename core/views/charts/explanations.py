"""Charts that explain a model."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...inspection.boundary import Plane
from ...models.pipeline import SearchCurve
from ..palette import MUTED, NEGATIVE, POSITIVE, SERIES
from .base import dots, figure, line, literal, name_rows, point, row_bars, row_height, use_log

MOST_BARS = 12
MOST_NAMED_PATHS = 8
MOST_PATHS = 60


def bars(title: str, axis: str, values: pd.Series) -> go.Figure:
    """A bar chart of the first few values of a sorted series."""
    shown = values.head(MOST_BARS)
    cut = f", the top {len(shown)} of {len(values):,}" if len(shown) < len(values) else ""
    chart = figure(title + cut, axis, "", height=90 + row_height(shown.index) * max(5, len(shown)))
    colours = [POSITIVE if value > 0 else NEGATIVE for value in shown]
    row_bars(chart, shown, marker_color=colours, showlegend=False, hovertemplate="%{x:.3~g}<extra></extra>")
    name_rows(chart, list(shown.index))
    return chart.update_xaxes(showgrid=True, zeroline=True, zerolinecolor=MUTED).update_yaxes(showgrid=False)


def path_chart(path: pd.DataFrame, strength: float) -> go.Figure:
    ranked = path.iloc[:, np.argsort(-path.abs().sum().to_numpy())[:MOST_PATHS]]
    cut = f", the {MOST_PATHS} largest of {path.shape[1]:,}" if path.shape[1] > MOST_PATHS else ""
    chart = figure(f"Weights against C{cut}", "C: the penalty weakens to the right", "weight", height=440)
    for _, weights in ranked.iloc[:, MOST_NAMED_PATHS:].items():
        line(chart, path.index, weights, None, "rgba(133,140,152,0.4)", width=1)
    for (name, weights), colour in zip(ranked.iloc[:, :MOST_NAMED_PATHS].items(), SERIES, strict=False):
        line(chart, path.index, weights, str(name), colour)
    if path.index[0] <= strength <= path.index[-1]:
        chart.add_vline(strength, line={"color": MUTED, "dash": "dash"}, name="this model", showlegend=True)
    use_log(chart, "x")
    return chart


def search_chart(curve: SearchCurve, words: str) -> go.Figure:
    axis = "C: the penalty weakens to the right" if curve.parameter == "C" else words.removeprefix("the ")
    chart = figure("Loss, averaged over five folds", axis, "lower is better", height=420)
    line(chart, curve.values, curve.training_loss, "training", NEGATIVE, mode="lines+markers")
    line(chart, curve.values, curve.validation_loss, "validation", POSITIVE, mode="lines+markers")
    point(chart, curve.best, min(curve.validation_loss), "chosen", SERIES[2])
    if 0 < 1000 * min(curve.values) <= max(curve.values):
        use_log(chart, "x")
    return chart


def boundary_chart(
    plane: Plane, classes: tuple[str, ...], positive: str | None, threshold: float
) -> go.Figure:
    chart = figure("The decision boundary", *map(literal, plane.names), height=390)
    grid = {"x": plane.across.tolist(), "y": plane.up.tolist(), "showscale": False, "hoverinfo": "skip"}
    if positive is None:
        colours = [SERIES[index % len(SERIES)] for index in range(len(classes))]
        scale = [[index / (len(classes) - 1), colour] for index, colour in enumerate(colours)]
        answers = plane.values.argmax(axis=2).tolist()
        chart.add_heatmap(**grid, z=answers, zmin=0, zmax=len(classes) - 1, colorscale=scale, opacity=0.22)
        groups = [(label, plane.y_true == index, colours[index]) for index, label in enumerate(classes)]
    else:
        index = classes.index(positive)
        scores, is_positive = plane.values[:, :, index], plane.y_true == index
        sides = [[0, NEGATIVE], [1, POSITIVE]]
        flagged = (scores >= threshold).astype(int).tolist()
        chart.add_heatmap(**grid, z=flagged, zmin=0, zmax=1, colorscale=sides, opacity=0.18)
        edge = {"type": "constraint", "operation": "=", "value": threshold}
        chart.add_contour(
            **grid, z=scores.tolist(), contours=edge, line={"color": MUTED, "width": 2.5}, name="threshold"
        )
        rest = classes[1 - index] if len(classes) == 2 else "the rest"
        groups = [(rest, ~is_positive, NEGATIVE), (positive, is_positive, POSITIVE)]
    for label, members, colour in groups:
        dots(chart, plane.points[members], label, colour)
    return chart.update_xaxes(range=plane.across[[0, -1]]).update_yaxes(range=plane.up[[0, -1]])
