"""Training rows before and after a sampler."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...inspection.resampled import Resampled
from ..palette import GOOD, MUTED, NEGATIVE, POSITIVE, SERIES
from .base import dots, figure, line, literal, name_rows, row_bars

MADE = SERIES[4]


def counts_chart(counts: pd.DataFrame, is_weighted: bool) -> go.Figure:
    chart = figure("Weight of each class" if is_weighted else "Rows of each class", "", "", height=380)
    for when, colour in (("Before", MUTED), ("After", MADE)):
        style = {"marker_color": colour, "texttemplate": "%{x:,.0f}", "hoverinfo": "skip"}
        row_bars(chart, counts[when], name=when.lower(), **style)
    name_rows(chart, counts["Class"].tolist())
    return chart.update_xaxes(visible=False).update_yaxes(showgrid=False)


def scatter(
    rows: Resampled, axes: tuple[str, str] | None, positive: int, names: tuple[str, str], chosen: int | None
) -> go.Figure:
    """The rows after rebalancing. `names` label the positive class and the rest."""
    titles = axes or ("first principal component", "second component")
    chart = figure("Training rows after rebalancing", *map(literal, titles), height=380)
    points, is_positive, kinds = rows.coordinates(rows.matrix, axes), rows.y_true == positive, rows.kinds
    cross = {"symbol": "x-thin", "line": {"color": MUTED, "width": 1}}
    dots(chart, points[kinds == "removed"], "removed", MUTED, **cross)
    dots(chart, points[(kinds == "real") & ~is_positive], names[1], NEGATIVE)
    dots(chart, points[kinds == "copied"], "copied", MADE, symbol="circle-open", size=10)
    if len(made := np.flatnonzero(kinds == "synthetic")):
        dots(chart, points[made], "synthetic", MADE, symbol="diamond", size=7)
        chart.data[-1].update(customdata=made.tolist(), hoverinfo="none")
    dots(chart, points[(kinds == "real") & is_positive], names[0], POSITIVE)
    if chosen is not None and (found := rows.parents(chosen)):
        parents = rows.coordinates(found[0].matrix, axes)
        line(chart, parents[:, 0], parents[:, 1], None, GOOD)
        ringed = {"size": 14, "opacity": 1, "line": {"color": GOOD, "width": 3}}
        dots(chart, parents, "its two real rows", POSITIVE, **ringed)
        dots(chart, points[[chosen]], "selected", MADE, symbol="diamond", **ringed)
    chart.update_traces(unselected={"marker": {"opacity": 0.65}})
    return chart.update_layout(dragmode="zoom", clickmode="event+select")
