"""The Model page's views that need no more training."""

from typing import TypeVar

import streamlit as st

from core.cache import cached
from core.inspection import coefficients as linear
from core.inspection import word_weights
from core.inspection.boundary import numeric_features, plane
from core.inspection.branches import branches
from core.inspection.column_effects import bent_columns, column_effects
from core.inspection.covariance import linear_predictor
from core.models.families.trees import Trees
from core.rules.evaluation import BinaryEvaluation
from core.runs.run import Run
from core.study.study import Study
from core.views import model_text as words
from core.views.charts.base import literal
from core.views.charts.effect_charts import effect_chart
from core.views.charts.explanations import MOST_BARS, bars, boundary_chart
from core.views.charts.tree_diagram import deeper_branches, tree_chart
from core.views.palette import NEGATIVE, POSITIVE
from core.views.write_up.equation import equation
from core.wording import exact
from pages.parts import text, widgets
from pages.parts.model.model_form import train_button

CHARTS_ACROSS, CHARTS_AT_A_TIME = 3, 12
Item = TypeVar("Item")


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
        text.plain(words.strongest_sentence(run, found, run.classes[index]))
    chart = bars("Effect on the log-odds", "numbers: per SD", words.effects(found))
    widgets.chart(chart, "coefficients")
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(words.intervals_sentence(run, found))
        model_spec = run.required_model_spec
        if (model_spec.penalty != "none" or model_spec.is_rebalanced) and not run.model.encoder.texts:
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
    if lines := cached(run, ("equation", index), lambda: equation(run, run.classes[index])):
        st.code("\n".join(lines), None, wrap_lines=True)


def curves(study: Study) -> None:
    run, index = study.run, class_to_explain(study)
    effects = cached(run, ("effects", index), lambda: column_effects(run, index))
    text.plain(words.curves_sentence(run.classes[index]))
    shown = enumerate(_one_page(effects, "Columns"), 1)
    widgets.chart_grid({f"curve-{number}": effect_chart(effect) for number, effect in shown}, CHARTS_ACROSS)
    text.aside(words.CURVES_KEY)


def top_words(study: Study) -> None:
    run, columns = study.run, [term.column for term in study.run.model.encoder.texts]
    column = widgets.pick("Text", columns, "words-column", width=280) if len(columns) > 1 else columns[0]
    text.plain(f"These words of “{column}” count most for each class, by their weights in the log-odds.")
    # The positive class comes first.
    order = sorted(range(len(run.classes)), key=lambda index: run.classes[index] != study.objective.positive)
    charts = {}
    for index in _one_page(order, "Classes"):
        weights = word_weights.top_words(run, column, index, MOST_BARS)
        chart = bars(f"For “{literal(run.classes[index], 24)}”", "weight", weights)
        is_rest = study.binary and run.classes[index] != study.binary.positive
        charts[f"words-{index}"] = chart.update_traces(marker_color=NEGATIVE if is_rest else POSITIVE)
    widgets.chart_grid(charts, min(len(order), CHARTS_ACROSS))


def _one_page(items: list[Item], noun: str) -> list[Item]:
    """As many as can be charted at once, with a choice of which."""
    starts, first = range(0, len(items), CHARTS_AT_A_TIME), 0
    if len(starts) > 1:
        first = widgets.pick(
            noun,
            starts,
            f"{noun.lower()}-from",
            format_func=lambda at: (
                f"{noun} {at + 1} to {min(at + CHARTS_AT_A_TIME, len(items))} of {len(items)}"
            ),
            label_visibility="collapsed",
            width=280,
        )
    return items[first : first + CHARTS_AT_A_TIME]


def view_names(run: Run) -> list[str]:
    names, encoder = list(run.required_model_spec.family.views), run.model.encoder
    if not encoder.texts:
        return names
    if not encoder.without_text.terms:
        names = [name for name in names if name not in ("Coefficients", "Curves", "Importance", "Boundary")]
    return ["Words", *names]


def offer_curves(study: Study) -> None:
    run, model_spec = study.run, study.run.required_model_spec
    if model_spec.model == "logistic" and (bent := cached(run, "bent", lambda: bent_columns(run))):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                text.info(words.bends_sentence(bent))
            train_button("Fit curves", model_spec.changed(model="additive"))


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
        drawn = "" if trees.sums_log_odds else " Its rows were drawn at random, and shares count each draw."
        sentences.append(f"This is the first of {len(trees.roots):,} trees.{drawn}")
    if trees.sums_log_odds:
        label = run.classes[index]
        sentences.append(f"Orange raises the log-odds of “{label}”; each later tree corrects those before.")
    elif positive:
        sentences.append(f"Orange is a share of {exact(threshold)} or more.")
    if deeper:
        sentences.append("A box with … goes deeper: pick it above.")
    text.aside(" ".join(sentences))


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
