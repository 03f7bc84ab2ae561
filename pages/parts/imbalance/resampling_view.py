"""The Imbalance page's view of the training rows themselves."""

from functools import partial

import streamlit as st

from core.inspection.resampled import Resampled, resampled
from core.rules.evaluation import BinaryEvaluation
from core.views.charts.rebalanced_rows import counts_chart, scatter
from core.wording import percent
from pages.parts import text, widgets

PROJECTION = "A projection of all features"


def show(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> None:
    run, model_spec = rebalanced.run, rebalanced.run.required_model_spec
    work = partial(resampled, run, model_spec)
    rows = widgets.on_request("Resample", ("resampled", run.key), work, unasked=True)
    if rows is None:
        return
    left, right = st.columns([1, 3], gap="large")
    with left:
        axes = _axes(rows)
        chart = counts_chart(rows.counts, model_spec.sampler.weighs_classes or bool(run.spec.weight))
        widgets.chart(chart.update_layout(height=max(230, 34 * len(rows.counts))), "class-counts")
    with right:
        key = f"resampled-{run.key[:8]}"
        chosen = _chosen_point(rows, key)
        names = rebalanced.positive, rebalanced.rule.negative
        figure = scatter(rows, axes, run.classes.index(rebalanced.positive), names, chosen)
        widgets.chart(figure, key, on_select="rerun", selection_mode="points")
        if chosen is not None:
            text.plain(_parents_sentence(rows, chosen))
        if rows.share_drawn < 1:
            text.aside(f"To keep it readable, {percent(rows.share_drawn)} of each kind of row is drawn.")


def _axes(rows: Resampled) -> tuple[str, str] | None:
    numbers = list(rows.axes)
    across = widgets.pick("Across", [PROJECTION, *(numbers if len(numbers) > 1 else [])], "scatter-across")
    if across == PROJECTION:
        return None
    return across, widgets.pick("Up", [name for name in numbers if name != across], "scatter-up")


def _chosen_point(rows: Resampled, key: str) -> int | None:
    clicked = [point["customdata"] for point in widgets.selected_points(key) if "customdata" in point]
    return clicked[0] if clicked else rows.outlying_synthetic


def _parents_sentence(rows: Resampled, point: int) -> str:
    if (found := rows.parents(point)) is None:
        return (
            "With categories alone, a synthetic row takes its neighbours' commonest values, and lies between"
            " no two."
        )
    (first, second), along = found[0].origin + 1, found[1]
    return (
        f"The selected point lies {along:.0%} of the way from row {first:,} to row {second:,}. Click another"
        " diamond."
    )
