"""What a treatment for imbalance does, beside the plain model."""

import streamlit as st

from core.inspection.effects import verdict
from core.study.assessment import at_own_best
from pages.parts import positive, text, widgets
from pages.parts.imbalance import imbalance_views, resampling_view, treatment_form
from pages.parts.state import session

study = session.study()
if study.run.recipe is None or study.run.table is None:
    text.no_model(study.run, "train on resampled rows")
    st.page_link(
        "pages/lessons.py", label="See how SMOTE works, in a lesson →", query_params={"lesson": "smote"}
    )
    raise session.NotReady

flagged = positive.against_rest(study, "A treatment is judged on one").positive
recipe = treatment_form.chosen_recipe(study)
runs = treatment_form.trained(study, recipe)
plain, treated = (at_own_best(run, study.decision, flagged) for run in runs)

text.answer(verdict(plain, treated))
views = {
    "Effects": imbalance_views.effects,
    "Before and after": resampling_view.show,
    "All treatments": imbalance_views.all_treatments,
    "What if I resample before splitting?": imbalance_views.leak,
}
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = widgets.switch("View", list(views), "imbalance-view")
    if st.button("Use on the Threshold page"):
        session.switch_to(treated.run)
        st.switch_page("pages/threshold.py")
views[view](plain, treated)
text.notes(note for note in treated.run.notes if note.code != "inflated")
