"""A check's charts: the two distributions of scores, and each figure by period."""

import math

import numpy as np
import plotly.graph_objects as go

from ...evidence.check.checking import Check
from ...evidence.check.periods import Periods
from ...evidence.holding.changes import Change
from ...evidence.holding.shift import distributions
from ...wording import capitalised, percent
from ..check_text import period_figures, shift_sentence
from ..palette import MUTED, NEGATIVE, POSITIVE
from .base import figure, literal, see_through, upright, use_log, when_saved, whiskers

MOST_TICKS = 4


def scores_chart(check: Check) -> go.Figure:
    edges, found, expected, is_log = distributions(check.batch, check.expected)
    binary = check.study.binary
    axis = binary.rule.subject.score_name if binary else "the answer's score"
    chart = figure("The scores, beside those expected", literal(axis), "share of rows", height=320)
    for name, shares, colour in (("expected", expected, MUTED), (check.name, found, NEGATIVE)):
        chart.add_scatter(
            x=edges.tolist(),
            y=np.append(shares, shares[-1]).tolist(),
            name=literal(name, 24),
            mode="lines",
            line={"color": colour, "width": 2, "shape": "hv"},
            fill="tozeroy",
            fillcolor=see_through(colour, 0.25),
            hovertemplate="%{x:.3~g}: %{y:.1%}",
        )
    decision = check.study.rule.decision
    shared = "shared " if decision.category_columns else ""
    is_on_scores = not (binary and binary.rule.decision.derived)
    for name, cut in decision.cuts.items():
        if isinstance(cut, float) and is_on_scores:
            dash = "dot" if name == "review_threshold" else "solid"
            upright(chart, cut, shared + name.replace("_", " "), color=POSITIVE, width=2, dash=dash)
    if is_log:
        use_log(chart, "x")
    return when_saved(chart, caption=literal(shift_sentence(check), 90)).update_yaxes(tickformat=".0%")


def period_charts(check: Check, periods: Periods) -> list[go.Figure]:
    return [_by_period(each, periods) for each in period_figures(check)]


def _by_period(overall: Change, periods: Periods) -> go.Figure:
    """Each period's value with its interval, over the band that was expected."""
    shown, expected = overall.measure, overall.expected
    chart = figure(literal(capitalised(shown.noun), 30), "", "", height=190)
    found = [shown.of(period.batch) for period in periods.each]
    names, places = [literal(period.name, 14) for period in periods.each], list(range(len(found)))
    values = [each.value for each in found]
    ends = [each.interval or (each.value, each.value) for each in found]
    fails = [shown.key in (each.measure.key for each in period.judgement.failures) for period in periods.each]
    if expected.interval:
        low, high = expected.interval
        chart.add_hrect(low, high, fillcolor=MUTED, opacity=0.2, line_width=0, layer="below")
    if not math.isnan(expected.value):
        chart.add_hline(expected.value, line={"color": MUTED, "dash": "dot", "width": 1.5}, opacity=1)
    chart.add_scatter(
        x=places,
        y=values,
        mode="lines+markers",
        line={"color": NEGATIVE, "width": 2},
        marker={
            "color": [POSITIVE if failed else NEGATIVE for failed in fails],
            "symbol": ["diamond" if failed else "circle" for failed in fails],
            "size": [11 if failed else 6 for failed in fails],
        },
        error_y=whiskers(values, *zip(*ends, strict=True)) | {"color": NEGATIVE, "thickness": 1, "width": 0},
        text=[f"{name}: {literal(shown.write(each.value))}" for name, each in zip(names, found, strict=True)],
        hoverinfo="text",
        showlegend=False,
    )
    key = "Grey: what was expected. Whiskers: 95% intervals. A diamond fails."
    when_saved(chart, caption=key, x=literal(periods.unit), y=literal(shown.noun))
    step = math.ceil(len(names) / (MOST_TICKS - (periods.unit == "week")))
    chart.update_xaxes(
        tickvals=places[::step], ticktext=names[::step], range=[-0.5, len(names) - 0.5], tickfont_size=11
    )
    return chart.update_yaxes(tickformat=".1~%" if shown.write is percent else ",.3~r", nticks=5)
