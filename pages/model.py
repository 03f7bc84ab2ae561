"""Choose the model, and see what it has learnt."""

import streamlit as st

from core.views.model_text import fit_sentence, model_sentence
from pages.parts import text, widgets
from pages.parts.model import kept_runs, model_form, model_trials, model_views, one_row
from pages.parts.state import session

study = session.study()
run = study.run

if run.model_spec is None or run.table is None:
    text.no_model(run, "set or explain")
    if run.model_spec:
        kept_runs.show(study)
    elif study.rivals:
        st.page_link("pages/evidence.py", label="Or compare your scores under Evidence →")
    raise session.NotReady

settings, results = st.columns([3, 8], gap="large")
with settings:
    on_form = model_form.show(study)
with results:
    with st.container(gap="xsmall"):
        text.answer(model_sentence(study))
        text.aside(fit_sentence(study))
    model_form.offer_convergence(study)
    model_views.offer_curves(study)
    views = {
        "Coefficients": model_views.coefficients,
        "Words": model_views.top_words,
        "Curves": model_views.curves,
        "Path": model_trials.path,
        "Tree": model_views.tree,
        "Importance": model_trials.importance,
        "One row": one_row.show,
        "Boundary": model_views.boundary,
        "Search": lambda study: model_trials.search(study, on_form),
        "Solvers": model_trials.solvers,
        "Compare runs": kept_runs.show,
    }
    views[widgets.switch("View", [*model_views.view_names(run), "Compare runs"], "model-view")](study)
    text.notes(note for note in run.notes if note.code != "not-converged")
