"""What a sampler for imbalance does, beside the plain model."""

import streamlit as st

from core.inspection.sampler_effects import verdict
from core.rules.kinds import at_own_best
from pages.parts import positive, text, widgets
from pages.parts.imbalance import imbalance_views, resampling_view, sampler_form
from pages.parts.state import session

study = session.study()
if study.run.model_spec is None or study.run.table is None:
    text.no_model(study.run, "train on resampled rows")
    imbalance_views.link_to_lesson()
    raise session.NotReady

flagged = positive.against_rest(study, "Rebalancing is judged on one").positive
model_spec = sampler_form.chosen_model(study)
runs = sampler_form.trained(study, model_spec)
plain, rebalanced = (at_own_best(run, study.objective, flagged) for run in runs)

text.answer(verdict(plain, rebalanced))
views = {
    "Effects": imbalance_views.effects,
    "Before and after": resampling_view.show,
    "All methods": imbalance_views.all_samplers,
    "What if I resample before splitting?": imbalance_views.leak,
}
with st.container(horizontal=True, vertical_alignment="center"):
    view = widgets.switch("View", list(views), "imbalance-view")
    if view == "Effects":
        widgets.rows_shown(plain.run)
    st.space("stretch")
    if st.button("Use on the Threshold page"):
        session.try_model(model_spec)
        session.go("threshold")
views[view](plain, rebalanced)
text.notes(note for note in rebalanced.run.notes if note.code != "inflated")
