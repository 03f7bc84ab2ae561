"""The evidence's charts of a dot and its interval for each row."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ...arrays import Json
from ...evidence.groups import marked
from ...rules.evaluation import BinaryEvaluation
from ...rules.kinds.segments import GAPS
from ...scoring.choosing.choice import Goal
from ...scoring.metrics import METRICS
from ...wording import capitalised, percent
from ..palette import MUTED, NEGATIVE, POSITIVE
from .base import figure, literal, name_rows, row_height, when_saved, whiskers

Estimates = list[tuple[Any, Any]]  # each value with its interval, or None


def _estimate(figures: Json, name: str) -> tuple[float, Any]:
    return np.nan if figures[name] is None else figures[name], figures["intervals"][name]


def _forest(title: str, x: str, labels: list[str], series: dict[str, Estimates]) -> go.Figure:
    each = max(row_height(labels), 12 * len(series) + 16)
    chart = figure(title, x, "", height=max(180, 120 + each * len(labels)))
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


def holding(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    words, has_zone = evaluation.words, evaluation.rule.decision.can_pass
    names = [*(name for name in words.figures if METRICS[name].write is percent or name == "f1"), "roc_auc"]
    series = {
        evaluation.rows_text(split): [_estimate(numbers[split], name) for name in names]
        for split in evaluation.held_out_splits
    }
    if corrected := numbers.get("corrected"):
        series["less optimism"] = [(corrected[name], None) for name in names]
    labels = [words.label(name, has_zone) for name in names]
    chart = _forest("Does the rule hold?", "value, with its 95% interval", labels, series)
    return [when_saved(chart, y="figure")]


def groups(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    """Crossed groups are many and small, and are left to the table."""
    numbers = {label: group for label, group in numbers.items() if len(group["columns"]) == 1}
    labels, charts, words = [marked(label, group) for label, group in numbers.items()], [], evaluation.words
    for name in (
        ("cleared_share", "recall", "specificity")
        if words.approves
        else ("recall", "precision", "specificity")
    ):
        estimates = [_estimate(group, name) for group in numbers.values()]
        noun = words.noun(name, evaluation.rule.decision.can_pass)
        chart = _forest(f"{capitalised(noun)} by group", noun, labels, {name: estimates})
        charts.append(when_saved(chart, y="group").update_xaxes(tickformat=".3~%"))
    return charts


def segments(numbers: Json, evaluation: BinaryEvaluation) -> list[go.Figure]:
    found, charts, words = numbers["segments"], [], evaluation.words
    for name in GAPS:
        series = {
            title: [_estimate(each[kind], name) for each in found.values()]
            for kind, title in (("single", "one threshold"), ("by_segment", "its own"))
        }
        chart = _forest(words.label(name), words.noun(name), list(found), series)
        charts.append(when_saved(chart, y=literal(numbers["column"], 30)).update_xaxes(tickformat=".3~%"))
    return charts


def current(numbers: Json, _: BinaryEvaluation) -> list[go.Figure]:
    return [_against({"": numbers}, "today's")]


def comparison(numbers: Json, _: BinaryEvaluation) -> list[go.Figure]:
    figures = ({name: each[figure] for name, each in numbers.items()} for figure in ("goal", "roc_auc"))
    return [when_saved(_against(each, "the rival's"), y="rival") for each in figures]


def _against(named: dict[str, Json], other: str) -> go.Figure:
    """Differences in one figure, each as `Difference.to_dict` gives it."""
    first = next(iter(named.values()))
    side = "right" if Goal(first["figure"]).metric.higher_is_better else "left"
    estimates = [(each["difference"], each["interval"]) for each in named.values()]
    title = f"{capitalised(first['noun'])}, less {other}"
    return differences(title, f"{side} of 0, this rule is better", list(named), estimates)
