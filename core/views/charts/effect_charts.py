"""The additive model's small charts: one column's effect on the odds."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...arrays import Floats
from ...inspection.column_effects import CurveEffect, Effect, LevelEffect
from ...models.encoder import EPOCH
from ...wording import percent
from ..palette import MUTED, NEGATIVE, POSITIVE
from .base import figure, literal, name_rows, row_bars, row_height, when_saved

HEIGHT = 220
BINS = 40
STRIP_SHARE = 0.14  # of the chart's height
TAIL = 0.005  # the share of rows at each end that may be left off a chart
MOST_LEVELS_SHOWN = 8
WIDEST_EFFECT = np.log(1e6)
ODDS = "odds ×%{customdata:.3~g}<extra></extra>"


def effect_chart(effect: Effect) -> go.Figure:
    chart = figure(literal(effect.term.name, 30), "", "", height=HEIGHT)
    if isinstance(effect, CurveEffect):
        _draw_curve(chart, effect)
        return when_saved(chart, y="odds, against an average row's")
    _draw_levels(chart, effect)
    return when_saved(chart, x="odds, against an average row's")


def _odds(heights: Floats) -> list[float]:
    return np.exp(np.clip(heights, -WIDEST_EFFECT, WIDEST_EFFECT)).tolist()


def _odds_axis(heights: Floats, ticks: int) -> dict[str, object]:
    """An axis in log-odds, labelled with factors. It spans at least ÷2 to ×2, so a weak effect looks weak."""
    low, high = min(heights.min(), -np.log(2)), max(heights.max(), np.log(2))
    for base in (2, 4, 10, 100, 10_000):
        ends = np.clip([low, high], -WIDEST_EFFECT, WIDEST_EFFECT) / np.log(base)
        first, last = ends.astype(int).tolist()
        powers = range(first, last + 1)
        if len(powers) <= ticks:
            break
    margin = (high - low) / 14
    return {
        "range": [low - margin, high + margin],
        "tickvals": [power * np.log(base) for power in powers],
        "ticktext": [f"{'÷' if power < 0 else '×'}{base ** abs(power):,}" for power in powers],
        "showgrid": True,
        "zeroline": True,
        "zerolinecolor": MUTED,
    }


def _span(effect: CurveEffect, known: Floats) -> tuple[float, float]:
    """The knots' range, less any far tail that would squeeze most rows into a corner."""
    low, high = effect.curve.knots[0], effect.curve.knots[-1]
    if not len(known):
        return low, high
    first, last = np.quantile(known, [TAIL, 1 - TAIL], method="nearest")
    room = last - first
    return (first if 0 < room < first - low else low), (last if 0 < room < high - last else high)


def _draw_curve(chart: go.Figure, effect: CurveEffect) -> None:
    curve, known = effect.curve, effect.values[np.isfinite(effect.values)]
    low, high = _span(effect, known)
    is_date = effect.term.part == "days"

    def placed(values: Floats) -> list[object]:
        return (EPOCH + pd.to_timedelta(values, "D")).astype(str).tolist() if is_date else values.tolist()

    def add(values: Floats, heights: Floats, **style: object) -> None:
        hover = f"%{{x{'' if is_date else ':,.6~g'}}}: {ODDS}"
        chart.add_scatter(
            x=placed(values), y=heights.tolist(), customdata=_odds(heights), hovertemplate=hover, **style
        )

    knots = np.unique(np.clip(curve.knots, low, high))
    heights = np.interp(knots, curve.knots, curve.heights)
    add(knots, heights, mode="lines" if len(knots) > 1 else "markers", line={"color": POSITIVE, "width": 2.4})
    if special := [value for value, _ in curve.special if low <= value <= high]:
        heights = np.append(heights, curve.at(np.array(special)))
        add(np.array(special), heights[len(knots) :], mode="markers", marker={"color": NEGATIVE, "size": 7})
    chart.update_layout(showlegend=False, yaxis=_odds_axis(heights, 5) | {"domain": [STRIP_SHARE + 0.02, 1]})
    if high - low < 2 * BINS and (known == known.round()).all():  # a bin for each whole number
        counts, edges = np.histogram(known, np.arange(low - 0.5, high + 1))
    else:
        counts, edges = np.histogram(known, BINS, (low, high))
    chart.add_bar(
        x=placed((edges[1:] + edges[:-1]) / 2),
        y=np.sqrt(counts).tolist(),  # so that a few rows still show beside many
        yaxis="y2",
        marker_color=MUTED,
        hoverinfo="skip",
    )
    remarks = []
    if len(known) < len(effect.values):
        remarks.append(f"blank: ×{_odds(np.array([curve.blank]))[0]:.3g}")
    if beyond := np.count_nonzero((known < low) | (known > high)):
        remarks.append(f"{percent(beyond / len(known))} lie further out")
    chart.update_layout(yaxis2={"domain": [0, STRIP_SHARE], "visible": False}, bargap=0.1)
    chart.update_xaxes(
        anchor="y2", nticks=5, title={"text": "; ".join(remarks), "font": {"size": 12}, "standoff": 4}
    )


def _draw_levels(chart: go.Figure, effect: LevelEffect) -> None:
    """A bar for each of the strongest levels, as thick as it is common."""
    shown = np.argsort(-np.sqrt(effect.shares) * np.abs(effect.heights), kind="stable")[:MOST_LEVELS_SHOWN]
    shown = shown[np.argsort(-effect.heights[shown], kind="stable")]
    heights, shares = effect.heights[shown], effect.shares[shown]
    row_bars(
        chart,
        heights,
        width=(0.15 + 0.7 * np.sqrt(shares / (shares.max() or 1))).tolist(),
        marker_color=[POSITIVE if height > 0 else NEGATIVE for height in heights],
        customdata=_odds(heights),
        hovertext=[f"{percent(share)} of rows" for share in shares],
        hovertemplate="%{hovertext}: " + ODDS,
        showlegend=False,
    )
    left_off = (
        f"the {len(shown)} strongest of {len(effect.shares)}" if len(shown) < len(effect.shares) else ""
    )
    chart.update_xaxes(_odds_axis(heights, 3), title={"text": left_off, "font": {"size": 12}, "standoff": 4})
    names = [effect.term.level_names[level] for level in shown]
    name_rows(chart, names)
    chart.update_yaxes(tickfont={"size": 11}, range=[max(len(shown), 4) - 0.5, -0.5], showgrid=False)
    chart.update_layout(height=max(HEIGHT, 60 + len(names) * (row_height(names) - 4)))
