"""The explorer, on the study in hand."""

from dataclasses import replace

import streamlit as st

from core.memo import remember
from core.messages import InputError
from core.study.study import serves
from core.views.explorer.form import threshold_form
from core.views.explorer.scene import pack
from core.views.explorer.threshold import threshold_scene, threshold_state
from pages.parts import explorer, frame, positive, text, threshold_edits
from pages.parts.state import session, side_work

try:
    threshold_edits.apply(explorer.new_edits("threshold"))
except InputError as error:
    session.tell(error.text)

study = session.study()
run = study.run
evaluation = positive.against_rest(study, "A threshold parts two")

plain = None
if run.model_spec and run.model_spec.is_rebalanced:
    config = replace(study.config, model_spec=run.model_spec.plain)
    plain = next((rival for rival in study.rivals if serves(rival, config)), None)
    if plain is None and run.table:
        plain = side_work.run_for(config)

row_costs = study.objective.costs if study.objective.per_row else None
scene = remember(
    run,
    ("scene", evaluation.positive, row_costs, plain and plain.key, study.title),
    lambda: pack(threshold_scene(study, evaluation, plain)),
)
state = threshold_state(
    study,
    evaluation,
    form=threshold_form(evaluation, threshold_edits.cost_columns(study), threshold_edits.waiting_edits()[0]),
    toolbar=threshold_edits.toolbar(study),
    message=threshold_edits.message(study),
    large=frame.is_presenting(),
    height="max(680px, 100vh - 22px)" if frame.is_presenting() else "clamp(600px, 100vh - 70px, 920px)",
)
explorer.show("threshold", scene, state, subject=f"{run.facts.digest}{evaluation.positive}")

with st.container(key="small-print", gap="xsmall"):
    text.plain(evaluation.sentence)
    if len(run.classes) > 2 and run.splits["tuning"].y_score.ndim > 1:
        st.button("Pick another class", on_click=positive.choose, args=(None,))
    text.notes(study.notes)
    if about := study.about:
        left_out = [
            f"“{name}” is left out: it is {why}."
            for name, why in about.reasons.items()
            if name in study.left_out
        ]
        text.aside(" ".join([about.about, *left_out, f"Data: {about.credit}."]))
