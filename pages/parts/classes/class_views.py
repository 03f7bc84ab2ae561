"""The Classes page's views of each class, and of the ways to fit many."""

from functools import partial

import streamlit as st

from core.data.samples.digits import as_images
from core.inspection.coefficients import weights_by_class
from core.inspection.experiments import compare_strategies
from core.rules.evaluation import ClassEvaluation
from core.views.charts import curve_charts
from core.views.charts.base import literal
from core.views.charts.class_charts import gallery
from core.views.class_text import VOTES, overall_sentence, report_table
from core.views.palette import SERIES
from pages.parts import text, widgets
from pages.parts.state import session

IMAGES_ACROSS = 5


def report(evaluation: ClassEvaluation) -> None:
    run, sentence = evaluation.run, st.container()
    left, right = st.columns([2, 3], gap="large")
    with left:
        split = widgets.rows_shown(run)
        figures = evaluation.figures(split)
        table = report_table(figures)
        height, formats = min(460, 38 + 29 * len(table)), {"Class": st.column_config.Column(width=130)}
        widgets.table(table, "class-report", formats=formats, row_height=29, height=height)
    with sentence:
        text.answer(overall_sentence(figures))
    with right:
        hardest = sorted(run.classes, key=lambda label: figures.per_class[label]["f1"] or 0)[: len(SERIES)]
        picked = session.workspace().choices.get("class curves", sorted(hardest, key=run.classes.index))
        shown = [label for label in picked if label in run.classes]
        st.multiselect(
            "Each class against the rest",
            run.classes,
            format_func=text.short_names(run.classes),
            max_selections=len(SERIES),
            **widgets.chosen("class curves", shown, run.classes),
        )
        named = {label: run.against_rest(split, label) for label in shown}
        curves = (curve_charts.roc, curve_charts.precision_recall)
        widgets.chart_grid({f"classes-{draw.__name__}": draw(named, 400) for draw in curves}, 2)
    text.aside(
        "With one label a row the micro average equals accuracy, so it hides rare classes. An undefined"
        " figure counts as 0 in an average."
    )
    if run.splits[split].scale == "votes":
        text.info(VOTES)


def strategies(evaluation: ClassEvaluation) -> None:
    run = evaluation.run
    if run.model_spec is None or run.table is None:
        text.no_model(run, "fit in other ways")
        return
    text.answer(
        "Softmax fits all classes at once; one-vs-rest fits a model for each class, and one-vs-one for each"
        " pair."
    )
    found = widgets.on_request("Compare the three", "strategies", partial(compare_strategies, run))
    if found is not None:
        widgets.table(found, "strategies", width=620)
        text.aside("Each is fitted on one training fold and judged on its held-out rows.")
    text.info(VOTES)
    st.page_link("pages/model.py", label="Choose one on the Model page →")


def weights(evaluation: ClassEvaluation) -> None:
    run = evaluation.run
    if "Coefficients" not in run.required_model_spec.family.views:
        text.info(
            "This model gives a pixel no single weight. Choose softmax or one-vs-rest on the Model page."
        )
        return
    images = as_images(weights_by_class(run))
    text.answer("Ink on an orange pixel counts for that class, and ink on a blue one against it.")
    charts = {
        f"weights-{index}": gallery(literal(run.classes[index]), images[[index]], 1, 1, height=240)
        for index in range(len(images))
    }
    widgets.chart_grid(charts, IMAGES_ACROSS)
