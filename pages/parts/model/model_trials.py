"""The Model page's views that fit more models, and so wait to be asked."""

from functools import partial

import streamlit as st

from core.inspection.experiments import SHUFFLES, coefficient_path, compare_solvers, permutation_importance
from core.models.fitting import as_searched
from core.models.spec import ModelSpec
from core.study.study import Study
from core.views.charts.explanations import bars, path_chart, search_chart
from pages.parts import text, widgets
from pages.parts.model import model_draft
from pages.parts.model.model_form import train_button
from pages.parts.model.model_views import class_to_explain


def path(study: Study) -> None:
    run, index = study.run, class_to_explain(study)
    text.plain("A strong penalty pulls every weight to 0. Those that survive longest matter most.")
    found = widgets.on_request("Trace the path", ("path", index), partial(coefficient_path, run, index))
    if found is not None:
        fitted = as_searched(run.required_model_spec, run.model.search)
        widgets.chart(path_chart(found, fitted.param("C", 1.0)), "path")


def importance(study: Study) -> None:
    measure = "AUC" if len(study.run.classes) == 2 else "accuracy"
    text.plain(f"How far does {measure} fall on held-out rows when one column is shuffled?")
    shuffle = partial(permutation_importance, study.run)
    if found := widgets.on_request("Shuffle each column", "importance", shuffle):
        falls, rows = found
        left, right = st.columns([3, 2])
        with left:
            by_column = falls.set_index("Column")["Fall"]
            widgets.chart(bars("Permutation importance", f"fall in {measure}", by_column), "importance")
        with right:
            widgets.table(falls, "importance", row_height=29)
        text.aside(f"The mean of {SHUFFLES} shuffles, on {rows:,} held-out rows of one fold.")


def solvers(study: Study) -> None:
    text.plain(
        "Every solver that can fit this penalty, on one training fold. Those that converge reach the same"
        " loss, except liblinear, which also penalises the intercept."
    )
    found = widgets.on_request("Compare solvers", "solvers", partial(compare_solvers, study.run))
    if found is not None:
        widgets.table(
            found, "solvers", formats={"Training loss": st.column_config.NumberColumn(format="%.5f")}
        )


def search(study: Study, on_form: ModelSpec) -> None:
    """The search curve, or a button that searches from the form's settings, trained or not."""
    curve, searched = study.run.model.search, on_form.changed(search=True)
    name = on_form.family.search.words
    if curve is None or searched != study.run.model_spec:
        text.plain(
            f"Let five-fold cross-validation choose {name}. The search is repeated inside each training fold,"
            " so the tuning rows stay honest, and the test rows take no part."
        )
        if on_form.penalty == "none":
            text.aside("With no penalty there is no C, so the search uses L2.")
        widgets.button(
            f"Search for {name}",
            lambda: model_draft.train(lambda spec: spec.changed(search=True)),
            type="primary",
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.plain(
            f"Validation loss is lowest at {curve.parameter} = {curve.best:g}, which the final model uses."
        )
        train_button(f"Set {name} by hand", as_searched(searched, curve))
    widgets.chart(search_chart(curve, name), "search")
    text.aside("The loss is log loss or, for one-vs-one's votes, the share of mistakes.")
