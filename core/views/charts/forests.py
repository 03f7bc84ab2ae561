"""The evidence's charts of a dot and its interval for each row."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ...evidence.groups import RATES, marked
from ...evidence.segments import GAPS
from ...rules.evaluation import BinaryEvaluation
from ...scoring.metrics import METRICS
from ...wording import percent
from ..palette import MUTED, NEGATIVE, POSITIVE
from .base import figure, literal, name_rows, when_saved, whiskers

Estimates = list[tuple[Any, Any]]  # each value with its interval, or None


def _forest(title: str, x: str, labels: list[str], series: dict[str, Estimates]) -> go.Figure:
    row_height = 12 * len(series) + 16
    chart = figure(title, x, "", height=max(180, 120 + row_height * len(labels)))
    for index, (name, estimates) in enumerate(series.items()):
        values = [value for value, _ in estimates]
        lows, highs = zip(*(interval or (value, value) for value, interval in estimates), strict=True)
        chart.add_scatter(
            x=values,
            y=(np.arange(len(labels)) + 0.3 * (index - (len(series) - 1) / 2)).tolist(),
            name=name,
            mode="markers",
            marker={"color": (NEGATIVE, POSITIVE)[index], "size": 9},
            error_x=whiskers(values, lows, highs),
            showlegend=len(series) > 1,
            hovertemplate="%{x:.4~g}",
        )
    name_rows(chart, labels)
    return chart.update_xaxes(showgrid=True).update_yaxes(showgrid=False)


def differences(title: str, x: str, labels: list[str], estimates: Estimates) -> go.Figure:
    chart = _forest(title, x, labels, {"difference": estimates})
    # A point at 0 keeps the line in view, with a margin on both sides.
    chart.add_scatter(x=[0], y=[0], opacity=0, showlegend=False, hoverinfo="skip")
    return chart.update_xaxes(zeroline=True, zerolinecolor=MUTED, zerolinewidth=2)


def holding(numbers: dict[str, Any], evaluation: BinaryEvaluation) -> list[go.Figure]:
    words = evaluation.words
    shares = [name for name in words.figures if METRICS[name].write is percent or name == "f1"]
    names = [*shares, "roc_auc"]
    series = {
        f"{split} rows" if "test" in numbers else "as scored": [
            (numbers[split][n], intervals[n]) for n in names
        ]
        for split, intervals in numbers["intervals"].items()
    }
    if corrected := numbers.get("corrected"):
        series["less optimism"] = [(corrected[name], None) for name in names]
    chart = _forest("Does the rule hold?", "value, with its 95% interval", [*map(words.label, names)], series)
    return [when_saved(chart, y="figure")]


def groups(numbers: dict[str, Any], evaluation: BinaryEvaluation) -> list[go.Figure]:
    labels, charts, words = [marked(label, group) for label, group in numbers.items()], [], evaluation.words
    for name in RATES:
        estimates = [(group[name], group["intervals"][name]) for group in numbers.values()]
        chart = _forest(f"{words.label(name)} by group", words.noun(name), labels, {name: estimates})
        charts.append(when_saved(chart, y="group").update_xaxes(tickformat=".3~%"))
    return charts


def segments(numbers: dict[str, Any], evaluation: BinaryEvaluation) -> list[go.Figure]:
    found, charts, words = numbers["segments"], [], evaluation.words
    for name in GAPS:
        series = {
            title: [(each[kind][name], each[kind]["intervals"][name]) for each in found.values()]
            for kind, title in (("single", "one threshold"), ("by_segment", "its own"))
        }
        chart = _forest(words.label(name), words.noun(name), list(found), series)
        charts.append(when_saved(chart, y=literal(numbers["column"], 30)).update_xaxes(tickformat=".3~%"))
    return charts


def current(numbers: dict[str, Any], evaluation: BinaryEvaluation) -> list[go.Figure]:
    is_cost = numbers["figure"] == "cost"
    noun = "cost" if is_cost else evaluation.objective.aim.label_in(evaluation.words).removeprefix("best ")
    axis = f"{'left' if is_cost else 'right'} of 0, this rule is better"
    return [differences(f"Difference in {noun}", axis, [""], [(numbers["difference"], numbers["interval"])])]


def comparison(numbers: dict[str, Any], _: BinaryEvaluation) -> list[go.Figure]:
    def estimates(name: str) -> Estimates:
        return [(pair[name]["difference"], pair[name]["interval"]) for pair in numbers.values()]

    charts = [
        differences("AUC, A − B", "right of 0, A is better", list(numbers), estimates("roc_auc")),
        differences("Cost of mistakes, A − B", "left of 0, A is better", list(numbers), estimates("cost")),
    ]
    return [when_saved(chart, y="model B") for chart in charts]
