"""What every chart shares."""

import html
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from ...arrays import Json
from ...wording import shortened
from ..palette import MUTED

WEB = Path(__file__).parent / "web"
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtons": [["resetScale2d"]],
}
GRID = "rgba(133,140,152,0.2)"


def literal(text: Any, most: int = 60) -> str:
    """Plotly reads tags in text, and %{...} in a hover template."""
    return html.escape(shortened(str(text), most), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def figure(title: str, x: str, y: str, *, height: int = 340) -> go.Figure:
    axis = {
        "gridcolor": GRID,
        "zeroline": False,
        "automargin": True,
        "exponentformat": "none",
        "separatethousands": True,
        "ticklabelstandoff": 3,
    }
    beside = {"standoff": 10, "font": {"size": 14}}
    return go.Figure(
        layout={
            "template": "none",
            "title": {
                "text": title,
                "x": 0,
                "xref": "container",
                "y": 0.98,
                "yanchor": "top",
                "font": {"size": 15, "weight": 600},
            },
            "xaxis": {**axis, "title": {"text": x, **beside}, "showgrid": False},
            "yaxis": {**axis, "title": {"text": y, **beside}},
            "height": height,
            "margin": {"l": 8, "r": 12, "t": 34, "b": 8},
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
            "font": {"size": 13},
            "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": MUTED},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
        }
    )


def when_saved(chart: go.Figure, **said: Any) -> go.Figure:
    """What only its file has: a `caption`, titles for `x` and `y`, a `width` and a `height`."""
    return chart.update_layout(meta={**(chart.layout.meta or {}), **said})


def _plain(values: Any) -> list[Any]:
    return values.tolist() if hasattr(values, "tolist") else list(values)


def line(chart: go.Figure, x: Any, y: Any, name: str | None, colour: str, **style: Any) -> None:
    chart.add_scatter(
        x=_plain(x),
        y=_plain(y),
        name=literal(name or ""),
        showlegend=name is not None,
        mode=style.pop("mode", "lines"),
        line={"color": colour, "width": 2.2, **style},
        hovertemplate="%{x:.4~g}, %{y:.4~g}",
    )


def guide(chart: go.Figure, x: Any, y: Any, name: str | None = None) -> None:
    line(chart, x, y, name, MUTED, dash="dot", width=1.5)


def point(chart: go.Figure, x: float, y: float, name: str, colour: str) -> None:
    chart.add_scatter(x=[x], y=[y], name=literal(name), mode="markers", marker={"color": colour, "size": 11})


def dots(chart: go.Figure, places: Any, name: str, colour: str, **marker: Any) -> None:
    """`places` has a row for each dot."""
    if len(places):
        x, y = places.T.tolist()
        style = {"color": colour, "size": 6, "opacity": 0.65, **marker}
        chart.add_scatter(x=x, y=y, name=literal(name), mode="markers", marker=style, hoverinfo="skip")


def upright(chart: go.Figure, x: float, name: str, **style: Any) -> None:
    """A vertical line across the chart, named in the legend."""
    chart.add_shape(
        type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=style, name=name, showlegend=True, opacity=1
    )


def row_bars(chart: go.Figure, lengths: Any, rows: Any = None, **style: Any) -> None:
    """Horizontal bars, on these rows or else on every row from the first."""
    rows = range(len(lengths)) if rows is None else rows
    chart.add_bar(x=_plain(lengths), y=_plain(rows), orientation="h", **style)


def see_through(colour: str, opacity: float) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity})"


def whiskers(values: Any, lows: Any, highs: Any) -> Json:
    above = [high - value for value, high in zip(values, highs, strict=True)]
    below = [value - low for value, low in zip(values, lows, strict=True)]
    return {"array": above, "arrayminus": below, "thickness": 1.5, "width": 4}


def row_height(labels: Iterable[str]) -> int:
    """The pixels that a row needs, so that no name prints over the next."""
    return 34 if any("<br>" in _in_two_lines(label) for label in labels) else 22


def name_rows(chart: go.Figure, labels: list[str]) -> None:
    """Rows are numbered and then labelled, so that labels which look alike or like numbers stay apart."""
    chart.update_yaxes(
        tickvals=list(range(len(labels))),
        ticktext=[_in_two_lines(label) for label in labels],
        range=[len(labels) - 0.5, -0.5],
    )


def _in_two_lines(label: str) -> str:
    """A long name would leave a narrow chart no room."""
    spaces = [at for at, letter in enumerate(label) if letter == " "]
    if len(label) <= 20 or not spaces:
        return literal(label, 42)
    middle = min(spaces, key=lambda at: abs(at - len(label) / 2))
    return f"{literal(label[:middle], 24)}<br>{literal(label[middle + 1 :], 24)}"


def use_log(chart: go.Figure, axis: str) -> None:
    """Call it after the lines are drawn: their span decides between ticks at 1, 2, 5 and powers of ten."""
    values = [value for trace in chart.data for value in trace[axis] if value and value > 0] or [1]
    step = "D2" if max(values) < 300 * min(values) else 1
    chart.update_layout({f"{axis}axis": {"type": "log", "minorloglabels": "complete", "dtick": step}})
