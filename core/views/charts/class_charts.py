"""The many-class matrix, and images."""

import numpy as np
import plotly.graph_objects as go

from ...arrays import Floats
from ...scoring.multiclass import row_shares
from ...wording import amount, percent
from ..palette import GOOD, MUTED, NEGATIVE, POSITIVE
from .base import figure, literal, name_rows

MATRIX_VIEWS = ("Counts", "Shares", "Errors only")
MOST_CLASSES_WITH_NUMBERS = 16
CLEAR = "rgba(133,140,152,0.06)"


def matrix_chart(matrix: Floats, classes: tuple[str, ...], view: str, cell: tuple[int, int]) -> go.Figure:
    """The confusion matrix. The diagonal has its own colour scale, or it would drown the mistakes."""
    size, is_right = len(classes), np.eye(len(classes), dtype=bool)
    values = np.nan_to_num(row_shares(matrix)) if view == "Shares" else matrix.astype(float)
    if view == "Errors only":
        values[is_right] = 0
    shade = np.where(
        is_right, values / (values[is_right].max() or 1), -values / (values[~is_right].max() or 1)
    )
    written = [
        (percent(v, 0 if size > 6 else 1) if view == "Shares" else amount(v)) if v else ""
        for v in values.ravel().tolist()
    ]
    chart = figure("", "answered as", "true class", height=max(430, 140 + 15 * size))
    scale = [[0, "rgba(59,139,208,0.8)"], [0.5, CLEAR], [1, "rgba(217,130,11,0.7)"]]
    chart.add_heatmap(
        z=shade.tolist(), zmin=-1, zmax=1, colorscale=scale, showscale=False, xgap=1, ygap=1, hoverinfo="skip"
    )
    # A heatmap cannot be selected, so each cell has an unseen marker that can.
    true, said = np.indices((size, size)).reshape(2, -1).tolist()
    chart.add_scatter(
        x=said,
        y=true,
        mode="markers+text" if size <= MOST_CLASSES_WITH_NUMBERS else "markers",
        text=written,
        hovertext=[
            f"{literal(classes[t])} as {literal(classes[s])}: {w or 0}"
            for t, s, w in zip(true, said, written, strict=True)
        ],
        hoverinfo="text",
        marker={"opacity": 0, "symbol": "square", "size": max(12, 330 / size)},
        selected={"marker": {"opacity": 0}},
        unselected={"marker": {"opacity": 0}, "textfont": {"color": MUTED}},
        textfont_size=18 if size <= 6 else 13,
        showlegend=False,
    )
    row, column = cell
    box = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    chart.add_shape(type="rect", **box, line={"color": GOOD, "width": 3})
    name_rows(chart, list(classes))
    labels = [literal(label, 18) for label in classes]
    chart.update_xaxes(tickvals=list(range(size)), ticktext=labels, range=[-0.5, size - 0.5], side="top")
    chart.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True, showgrid=False)
    return chart.update_layout(margin={"t": 8}, clickmode="event+select", font_size=13 if size <= 25 else 11)


def gallery(title: str, images: Floats, across: int, down: int, height: int) -> go.Figure:
    """Images side by side, dark or orange where their values are high and blue where they are below 0."""
    side = images.shape[1] + 2
    tiles = np.zeros((across * down, side, side))
    tiles[: len(images), 1:-1, 1:-1] = images / (np.abs(images).max(initial=0) or 1)
    sheet = tiles.reshape(down, across, side, side).swapaxes(1, 2).reshape(down * side, across * side)
    chart = figure(title, "", "", height=height)
    scale = [[0, NEGATIVE], [0.5, CLEAR], [1, POSITIVE]]
    chart.add_heatmap(
        z=sheet.astype(np.float32), zmin=-1, zmax=1, colorscale=scale, showscale=False, hoverinfo="skip"
    )
    axis = {"visible": False, "fixedrange": True, "constrain": "domain"}
    chart.update_xaxes(axis, constraintoward="left")
    chart.update_yaxes(axis, constraintoward="top", autorange="reversed", scaleanchor="x")
    return chart.update_layout(margin={"l": 0, "r": 0, "t": 26, "b": 0}, title_font_size=14)
