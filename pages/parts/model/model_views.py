"""The Model page's views that need no more training."""

import numpy as np
import streamlit as st

from core.cache import cached
from core.inspection import coefficients as linear
from core.inspection.boundary import numeric_features, plane
from core.inspection.branches import branches
from core.inspection.contributions import contributions
from core.inspection.covariance import linear_predictor
from core.models.families.trees import Trees
from core.rules.evaluation import BinaryEvaluation
from core.study.study import Study
from core.views import model_text as words
from core.views.charts.explanations import bars, boundary_chart
from core.views.charts.tree_diagram import deeper_branches, tree_chart
from core.wording import exact
from pages.parts import text, widgets
from pages.parts.model.model_form import train_button


def class_to_explain(study: Study) -> int:
    classes = study.run.classes
    if isinstance(study.evaluation, BinaryEvaluation):
        return classes.index(study.evaluation.positive)
    short = text.short_names(classes)
    return classes.index(widgets.pick("Class", classes, "explained-class", format_func=short, width=280))


def _rule(study: Study) -> tuple[str | None, float]:
    """The class and threshold to draw. A rule by each row's own cost has no one line, so 0.5 stands in."""
    evaluation = study.binary
    if evaluation is None:
        return None, 0.5
    return evaluation.positive, 0.5 if evaluation.rule.decision.derived else evaluation.cut


def coefficients(study: Study) -> None:
    run, index = study.run, class_to_explain(study)
    found, intercept = cached(run, ("coefficients", index), lambda: linear.coefficients(run, index))
    if len(found):
        text.plain(words.strongest_sentence(found, run.classes[index]))
    chart = bars("Effect on the log-odds", "numbers: per SD", words.effects(found))
    widgets.chart(chart, "coefficients")
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(words.intervals_sentence(run, found))
        model_spec = run.required_model_spec
        if model_spec.penalty != "none" or model_spec.is_rebalanced:
            label = (
                "Fit with no penalty or rebalancing" if model_spec.is_rebalanced else "Fit with no penalty"
            )
            train_button(label, model_spec.plain.changed({"penalty": "none", "solver": None}, search=False))
    table = words.coefficient_table(found)
    formats = {name: st.column_config.NumberColumn(format="%.4g") for name in table.select_dtypes("float")}
    widgets.table(table, "coefficients", formats=formats)
    against = " Odds are against the average class." if linear_predictor(run.model).is_softmax else ""
    text.aside(
        f"In the chart, a number's effect is that of one standard deviation (SD). The intercept is"
        f" {intercept:.4g}: the log-odds with every number at 0 and every category at its"
        f" commonest.{against}"
    )


def tree(study: Study) -> None:
    run, (positive, threshold) = study.run, _rule(study)
    trees = run.model.predictor
    assert isinstance(trees, Trees)
    index = class_to_explain(study) if trees.sums_log_odds else 0
    found = cached(run, ("branches", index), lambda: branches(run.model, index))
    starts = deeper_branches(found)
    top, *deeper = starts
    if deeper:
        top = widgets.pick(
            "Start from",
            list(starts),
            f"branch-{run.key}",
            format_func=starts.get,
            label_visibility="collapsed",
        )
    widgets.chart(tree_chart(found, top, run.classes, positive, threshold), "tree")
    sentences = []
    if len(trees.roots) > 1:
        sentences.append(f"This is the first of {len(trees.roots):,} trees.")
    if trees.sums_log_odds:
        label = run.classes[index]
        sentences.append(f"Orange raises the log-odds of “{label}”; each later tree corrects those before.")
    elif positive:
        sentences.append(f"Orange is a share of {exact(threshold)} or more.")
    if deeper:
        sentences.append("A box with … goes deeper: pick it above.")
    text.aside(" ".join(sentences))


def one_row(study: Study) -> None:
    run, tuning = study.run, study.run.splits["tuning"]
    with st.container(horizontal=True):
        index = class_to_explain(study)
        rank = len(tuning.rows) // 50
        high = int(tuning.rows[np.argpartition(-tuning.y_score[:, index], rank)[rank]]) + 1
        key, size = f"row-{run.facts.digest}", len(run.dataset.y_true)
        row = widgets.kept(st.number_input, "Row", key, high, min_value=1, max_value=size, width=160) - 1
    found = contributions(run, row, index)
    text.plain(words.row_sentence(found, row, run.classes[index]))
    cells = run.dataset.table.frame.iloc[row]
    named = found.by_column.rename(lambda name: words.cell_label(name, cells[name]))
    widgets.chart(bars("What each column adds", found.unit, named).update_layout(height=340), "one-row")
    text.aside(
        "These are before any calibration. A tuning row's held-out score comes from its fold's model, so it"
        " can differ."
    )


def boundary(study: Study) -> None:
    run, numbers = study.run, numeric_features(study.run)
    if len(numbers) < 2:
        text.info(f"A boundary is drawn over two numeric features, and this model has {len(numbers)}.")
        return
    with st.container(horizontal=True):
        across = widgets.pick("Across", numbers, "boundary-across")
        up = widgets.pick("Up", [name for name in numbers if name != across], "boundary-up")
    positive, threshold = _rule(study)
    found = cached(
        run, ("plane", across, up, positive, threshold), lambda: plane(run, (across, up), positive, threshold)
    )
    widgets.chart(boundary_chart(found, run.classes, positive, threshold), "boundary")
    text.aside(words.plane_sentence(run, found, threshold if positive else None))
