"""The charts under each finding, drawn from its numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ...evidence.finding import FIGURES, NEARLY, Finding
from ..palette import GOOD, NEGATIVE, POSITIVE
from .base import figure, guide, line, name_rows, point, use_log, whiskers

Numbers = dict[str, Any]
BAND = {"fillcolor": GOOD, "opacity": 0.14, "line_width": 0, "showlegend": True}


def charts_of(finding: Finding, threshold: float) -> list[go.Figure]:
    draw = CHARTS.get(finding.key)
    return draw(finding.numbers, threshold) if draw and finding.numbers else []


def _forest(title: str, x: str, labels: list[str], series: dict[str, list[tuple[Any, Any]]]) -> go.Figure:
    """A dot and its interval for each label, in one or two series."""
    chart = figure(title, x, "", height=max(200, 110 + 36 * len(labels)))
    for index, ((name, entries), colour) in enumerate(
        zip(series.items(), (NEGATIVE, POSITIVE), strict=False)
    ):
        values = [value for value, _ in entries]
        lows, highs = zip(*(interval or (value, value) for value, interval in entries), strict=True)
        rows = np.arange(len(labels)) + 0.3 * (index - (len(series) - 1) / 2)
        chart.add_scatter(
            x=values, y=rows.tolist(), name=name, mode="markers", marker={"color": colour, "size": 9},
            error_x=whiskers(values, lows, highs), showlegend=len(series) > 1, hovertemplate="%{x:.4~g}",
        )  # fmt: skip
    name_rows(chart, labels)
    return chart.update_xaxes(showgrid=True).update_yaxes(showgrid=False)


def _holding(numbers: Numbers, _: float) -> list[go.Figure]:
    names = [name for name in FIGURES if name != "cost"]
    series = {
        f"{part.capitalize()} rows": [(numbers[part][name], intervals[name]) for name in names]
        for part, intervals in numbers["intervals"].items()
    }
    return [_forest("With 95% intervals", "", [FIGURES[name][0] for name in names], series)]


def _firmness(numbers: Numbers, threshold: float) -> list[go.Figure]:
    goal = numbers["goal"].split(maxsplit=1)[1]
    x, y = np.array(numbers["curve"]["threshold"]), np.array(numbers["curve"]["value"])
    low, high = np.sort([*numbers["nearly_as_good"], *numbers.get("spread", []), threshold])[[0, -1]]
    reach = 1.5 * (high - low) or np.ptp(x) / 4
    shown = (x >= low - reach) & (x <= high + reach)
    curve = figure(f"The {goal} around the best threshold", "threshold", goal)
    line(curve, x[shown], y[shown], None, NEGATIVE)
    curve.add_vrect(*numbers["nearly_as_good"], name="nearly as good", **BAND)
    charts = [curve]
    if "chosen" in numbers:
        spread = figure("Where each resample puts it", "threshold", "resamples")
        chosen = numbers["chosen"]
        spread.add_histogram(
            x=np.repeat(chosen["threshold"], chosen["times"]).tolist(),
            nbinsx=40,
            marker_color=NEGATIVE,
            showlegend=False,
        )
        charts.append(spread.update_layout(bargap=0.1))
    for chart in charts:
        chart.add_vline(
            threshold, line={"color": POSITIVE, "width": 2}, name="this threshold", showlegend=True
        )
    return charts


def _cost_ratio(numbers: Numbers, threshold: float) -> list[go.Figure]:
    ratios, axis = numbers["ratio"], "cost of a miss ÷ cost of a false alarm"
    best = figure("The best threshold at each ratio", axis, "threshold")
    line(best, ratios, numbers["best_threshold"], "measured", NEGATIVE, shape="hvh")
    if numbers["textbook"] is not None:
        guide(best, ratios, numbers["textbook"], "textbook")
    line(best, ratios[[0, -1]], [threshold] * 2, "this threshold", POSITIVE)
    regret = figure("Regret from keeping this threshold", axis, "extra cost")
    line(regret, ratios, numbers["regret"], None, NEGATIVE)
    if holds := numbers["holds_between"]:
        regret.add_vrect(*holds, name=f"within {NEARLY:.0%}", **BAND)
    regret.update_yaxes(tickformat=".0%", range=[-0.01, 0.6])
    for chart in (best, regret):
        use_log(chart, "x")
        if numbers["assumed_ratio"]:
            chart.add_vline(
                numbers["assumed_ratio"],
                line={"color": GOOD, "width": 1.5, "dash": "dash"},
                name="your costs",
                showlegend=True,
            )
    return [best, regret]


def _prevalence(numbers: Numbers, _: float) -> list[go.Figure]:
    curve, charts = numbers["curve"], []
    titles = {
        "precision": "Precision at this threshold",
        "cost_per_1000": "Cost per 1,000 rows",
        "best_threshold": "The best threshold",
    }
    for name, title in titles.items():
        if name in curve:
            chart = figure(title, "share of rows that are positive", "")
            line(chart, curve["prevalence"], curve[name], None, NEGATIVE)
            if name == "cost_per_1000":
                guide(chart, curve["prevalence"], curve["cost_per_1000_at_best"], "if chosen again")
            for when, label, colour in (("now", "now", NEGATIVE), ("asked", "in production", POSITIVE)):
                point(chart, numbers[when]["prevalence"], numbers[when][name], label, colour)
            charts.append(chart.update_xaxes(type="log", tickformat=".2~%", minorloglabels="complete"))
    return charts


def _calibration(numbers: Numbers, _: float) -> list[go.Figure]:
    bins = numbers["bins"]
    chart = figure("Reliability", "mean score", "share positive")
    top = 1.05 * max(*bins["high"], *bins["mean_score"])
    guide(chart, [0, top], [0, top], "perfectly calibrated")
    line(chart, bins["mean_score"], bins["share"], "these scores", NEGATIVE, mode="lines+markers")
    chart.data[-1].error_y = whiskers(bins["share"], bins["low"], bins["high"])
    return [chart]


def _benefit(numbers: Numbers, _: float) -> list[go.Figure]:
    curve, gain = numbers["decision_curve"], numbers["gain"]
    decision = figure("Decision curve", "risk at which you would act", "net benefit")
    line(decision, curve["risk"], curve["model"], "the model", NEGATIVE)
    line(decision, curve["risk"], curve["everyone"], "flag everyone", POSITIVE)
    guide(decision, [0, 1], [0, 0], "flag nobody")
    top = max(curve["model"].max(), curve["everyone"].max(), 1e-6)
    charts = [decision.update_yaxes(range=[-0.15 * top, 1.05 * top])]
    for name, title, axis, chance in (
        ("recall", "Gain", "share of positives caught", [0, 1]),
        ("lift", "Lift", "times better than chance", [1, 1]),
    ):
        chart = figure(title, "share of rows flagged", axis)
        line(chart, gain["flagged"], gain[name], None, NEGATIVE)
        guide(chart, [0, 1], chance, "chance")
        point(chart, numbers["flagged"], numbers[name], "this threshold", POSITIVE)
        charts.append(chart.update_xaxes(tickformat=".0%"))
    return charts


def _groups(numbers: Numbers, _: float) -> list[go.Figure]:
    labels = [label + (" (small)" if group["small"] else "") for label, group in numbers.items()]
    return [
        _forest(
            FIGURES[name][0],
            "",
            labels,
            {name: [(group[name], group["intervals"][name]) for group in numbers.values()]},
        ).update_xaxes(tickformat=".0%")
        for name in ("recall", "precision", "specificity")
    ]


def _comparison(numbers: Numbers, _: float) -> list[go.Figure]:
    charts = []
    for name, title, axis in (
        ("roc_auc", "AUC, A − B", "right of 0, A is better"),
        ("cost", "Cost or mistakes, A − B", "left of 0, A is better"),
    ):
        entries = [(pair[name]["difference"], pair[name]["interval"]) for pair in numbers.values()]
        chart = _forest(title, axis, list(numbers), {name: entries})
        charts.append(chart.update_xaxes(zeroline=True, zerolinecolor=POSITIVE, rangemode="tozero"))
    return charts


CHARTS: dict[str, Callable[[Numbers, float], list[go.Figure]]] = {
    "holding": _holding,
    "firmness": _firmness,
    "cost_ratio": _cost_ratio,
    "prevalence": _prevalence,
    "calibration": _calibration,
    "benefit": _benefit,
    "groups": _groups,
    "comparison": _comparison,
}
