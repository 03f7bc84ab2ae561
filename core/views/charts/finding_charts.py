"""The charts under each finding, drawn from its numbers."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from ...arrays import Json
from ...evidence.what_if import SMALL_REGRET
from ...rules.evaluation import BinaryEvaluation
from ...rules.finding import Finding
from ..palette import GOOD, MUTED, NEGATIVE, POSITIVE, SERIES
from . import curve_charts, forests
from .base import (
    figure,
    guide,
    line,
    literal,
    name_rows,
    point,
    row_bars,
    row_height,
    upright,
    use_log,
    when_saved,
    whiskers,
)

HEIGHT = 285
BAND = {"fillcolor": GOOD, "opacity": 0.14, "line_width": 0, "showlegend": True, "layer": "below"}
# Probabilities under this would crowd into one corner of a chart without a log axis.
RARE = 0.02


def charts_of(finding: Finding, evaluation: BinaryEvaluation) -> list[go.Figure]:
    draw = CHARTS.get(finding.key)
    charts = draw(finding.numbers, evaluation) if draw and finding.numbers else []
    # A saved chart says what it is of. The curve of reviews is of the tuning rows, whichever judge the rule.
    split = "tuning" if finding.key == "review" else finding.judged_on
    rows = "" if finding.key == "holding" or not charts else f", on {evaluation.rows_text(split)}"
    caption = literal(f"{evaluation.run.spec.target} = {evaluation.positive}{rows}", 80)
    if finding.key in ("current", "segments", "groups", "comparison"):
        caption += ", with 95% intervals"
    return [when_saved(chart, caption=caption) for chart in charts]


def _figure(title: str, x: str, y: str = "") -> go.Figure:
    return figure(title, x, y, height=HEIGHT)


def _band(chart: go.Figure, ends: list[float], name: str) -> None:
    chart.add_shape(type="rect", x0=ends[0], x1=ends[1], y0=0, y1=1, yref="paper", name=name, **BAND)


def _firmness(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    goal = numbers["goal"].split(maxsplit=1)[1]
    curve = _figure(f"The {goal} around the best threshold", "threshold", goal)
    line(curve, numbers["curve"]["threshold"], numbers["curve"]["value"], None, NEGATIVE)
    _band(curve, numbers["nearly_as_good"], "nearly as good")
    charts = [curve]
    if chosen := numbers.get("chosen"):
        spread = _figure("Where each resample puts it", "threshold", "resamples")
        thresholds = np.repeat(chosen["threshold"], chosen["times"]).tolist()
        spread.add_histogram(x=thresholds, nbinsx=40, marker_color=NEGATIVE, showlegend=False)
        _band(spread, numbers["spread"], "95% of resamples")
        charts.append(spread.update_layout(bargap=0.1))
    for chart in charts:
        upright(chart, evaluation.rule.threshold, "this threshold", color=POSITIVE, width=2)
    return charts


def _cost_ratio(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    ratios, threshold, cells = numbers["ratio"], evaluation.rule.threshold, evaluation.words.cells
    axis = f"cost of one {cells['fn']} ÷ one {cells['fp']}"
    best = _figure("The best threshold at each ratio", axis, "threshold")
    line(best, ratios, numbers["best_threshold"], "measured", NEGATIVE, shape="hvh")
    if numbers["textbook"] is not None:
        guide(best, ratios, numbers["textbook"], "textbook")
    line(best, ratios[[0, -1]], [threshold] * 2, "this threshold", POSITIVE)
    if 0 < threshold < RARE and min(numbers["best_threshold"]) > 0:
        use_log(best, "y")
    regret = _figure("Regret from keeping this threshold", axis, "extra cost")
    line(regret, ratios, numbers["regret"], None, NEGATIVE)
    if holds := numbers["holds_between"]:
        _band(regret, holds, f"within {SMALL_REGRET:.0%}")
        regret.update_yaxes(range=[-0.01, 0.6])
    regret.update_yaxes(tickformat=".0%")
    for chart in (best, regret):
        use_log(chart, "x")
        if numbers["assumed_ratio"]:
            upright(chart, numbers["assumed_ratio"], "your costs", color=MUTED, width=1.5, dash="dash")
    return [best, regret]


def _per_row(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    saving = [(numbers["saving"], numbers["saving_interval"])]
    title, axis = "Saving, with its 95% interval", "right of 0, row by row is cheaper"
    charts = [forests.differences(title, axis, [""], saving)]
    if (own := numbers["own_threshold"]) and len(own["amount"]):
        title = f"The probability at which a row is {evaluation.words.flagged}"
        chart = _figure(title, literal(own["column"]), "threshold")
        line(chart, own["amount"], own["threshold"], "row by row", NEGATIVE)
        line(chart, own["amount"][[0, -1]], [numbers["single_threshold"]] * 2, "one threshold", POSITIVE)
        use_log(chart, "y")
        charts.insert(0, chart)
    return charts


def _prevalence(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    curve, charts = numbers["curve"], []
    titles = {
        "precision": evaluation.words.label("precision"),
        "cost_per_1000": "Cost per 1,000 rows",
        "best_threshold": "Best threshold",
    }
    for name in (name for name in titles if name in curve):
        chart = _figure(titles[name], f"share of rows that are {evaluation.words.positive}", titles[name])
        line(chart, curve["prevalence"], curve[name], None, NEGATIVE)
        if name == "cost_per_1000":
            guide(chart, curve["prevalence"], curve["cost_per_1000_at_best"], "chosen again")
        for when, label, colour in (("now", "now", NEGATIVE), ("asked", "production", POSITIVE)):
            point(chart, numbers[when]["prevalence"], numbers[when][name], label, colour)
        use_log(chart, "x")
        charts.append(chart.update_xaxes(tickformat=".3~%"))
    charts[0].update_yaxes(tickformat=".3~%")
    return charts


def _calibration(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    bins = numbers["bins"]
    chart = figure("Reliability, with 95% intervals", "mean score", "share positive", height=400)
    reach = [0, min(1.0, 1.05 * np.nanmax([*bins["high"], *bins["share"], *bins["mean_score"]]))]
    guide(chart, reach, reach, "perfectly calibrated")
    if smooth := numbers["smooth"]:
        line(chart, smooth["score"], smooth["share"], "smooth curve", POSITIVE)
    mode = "markers" if smooth else "lines+markers"
    line(chart, bins["mean_score"], bins["share"], "bins of these scores", NEGATIVE, mode=mode)
    chart.data[-1].error_y = whiskers(bins["share"], bins["low"], bins["high"])
    return [chart]


def _benefit(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    omitted = evaluation.words.omitted
    charts = [] if "net_benefit" in omitted else [_decision_curve(numbers["decision_curve"], evaluation)]
    return charts if "gain" in omitted else charts + _gain_and_lift(numbers, evaluation)


def _decision_curve(curve: Json, evaluation: BinaryEvaluation) -> go.Figure:
    risks, words = curve["risk"], evaluation.words
    chart = figure(
        "Decision curve",
        "risk at which you would act",
        "net benefit",
        height=HEIGHT + 25 * len(curve["others"]),
    )
    lines = {"model" if evaluation.gives_probabilities else "this rule": curve["model"], **curve["others"]}
    for (name, benefits), colour in zip(lines.items(), cycle(SERIES[:-1])):
        line(chart, risks, benefits, name, colour)
    line(chart, risks, curve["everyone"], f"all {words.flagged}", MUTED)
    guide(chart, risks[[0, -1]], [0, 0], f"all {words.not_flagged}")
    top = max(np.max([curve["everyone"], *lines.values()]), 1e-6)
    if top < RARE and risks[-1] > 30 * risks[0] > 0:
        chart.update_xaxes(type="log", dtick=1)
    return chart.update_yaxes(range=[-0.15 * top, 1.05 * top]).update_xaxes(tickformat=".3~%")


def _gain_and_lift(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    gain, charts = numbers["gain"], []
    for name, title, axis, chance in (
        ("recall", "Gain", evaluation.words.noun("recall"), [0, 1]),
        ("lift", "Lift", "times better than chance", [1, 1]),
    ):
        chart = _figure(title, evaluation.words.noun("flagged_share"), axis)
        # Over the first few rows the lift is mostly luck.
        shown = gain["flagged"] >= (min(0.01, numbers["flagged"] or 1) if name == "lift" else 0)
        line(chart, gain["flagged"][shown], gain[name][shown], None, NEGATIVE)
        guide(chart, [0, 1], chance, "chance")
        point(chart, numbers["flagged"], numbers[name], "this rule", POSITIVE)
        charts.append(chart.update_xaxes(tickformat=".0%"))
    charts[0].update_yaxes(tickformat=".0%")
    return charts


def _review(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    curve, unit = numbers["curve"], numbers["unit"]
    chart = _figure(
        f"{unit.capitalize()} against the share reviewed", "most rows that can be reviewed", f"total {unit}"
    )
    line(chart, curve["reviewed_share"], curve["cost"], "the best two thresholds", NEGATIVE)
    if np.isfinite(single := curve["cost"][0]):
        guide(chart, curve["reviewed_share"][[0, -1]], [single] * 2, "one threshold")
    point(chart, numbers["reviewed_share"], numbers["cost"], "this rule", POSITIVE)
    return [chart.update_xaxes(tickformat=".3~%")]


def _bands(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    rates, labels = numbers["rate"], numbers["labels"]
    chart = figure(
        f"{numbers['title']} by score band",
        numbers["title"].lower(),
        literal(evaluation.rule.subject.score_name, 30),
        height=max(220, 110 + (row_height(labels) + 2) * len(labels)),
    )
    for name, shown, colour in (
        ("", ~numbers["marked"], NEGATIVE),
        ("holds a cut-off", numbers["marked"], POSITIVE),
    ):
        style = {"width": 0.75, "marker_color": colour, "hovertemplate": "%{x:.1%}<extra></extra>"}
        row_bars(chart, rates[shown], np.flatnonzero(shown), name=name, showlegend=bool(name), **style)
    name_rows(chart, labels)
    chart.update_xaxes(tickformat=".3~%", showgrid=True).update_yaxes(showgrid=False)
    return [chart.update_layout(barmode="overlay")]


CHARTS: dict[str, Callable[[Json, BinaryEvaluation], list[go.Figure]]] = {
    "holding": forests.holding,
    "current": forests.current,
    "review": _review,
    "segments": forests.segments,
    "bands": _bands,
    "ranking": lambda numbers, evaluation: curve_charts.marked_curves(numbers, evaluation.words),
    "firmness": _firmness,
    "cost_ratio": _cost_ratio,
    "per_row": _per_row,
    "prevalence": _prevalence,
    "calibration": _calibration,
    "benefit": _benefit,
    "groups": forests.groups,
    "comparison": forests.comparison,
}
