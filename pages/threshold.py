"""The explorer, on the current study."""

from dataclasses import replace

import streamlit as st

from core.evidence.rivals import rival_rules
from core.study.study import matches
from core.views.explorer.form import display_fields, threshold_form
from core.views.explorer.one_class import opened_rows, packed_scene, threshold_state
from pages.parts import (
    explorer,
    positive,
    presenting,
    row_list,
    text,
    threshold_controls,
    threshold_edits,
    widgets,
)
from pages.parts.hosting import room
from pages.parts.state import refusals, session, side_work

study = session.study()
run = study.run
evaluation = positive.against_rest(study, "A threshold separates two")

plain = None
if run.model_spec and run.model_spec.is_rebalanced:
    config = replace(study.config, model_spec=run.model_spec.plain)
    plain = next((rival for rival in study.rivals if matches(rival, config)), None)
    if plain is None and run.table:
        plain = side_work.run_for(config)

scene = packed_scene(study, evaluation, plain)
choices, form = session.workspace().choices, threshold_form(study, evaluation)
refused = refusals.mark(threshold_edits.form(study), [*form["main"], *form["more"], *form["kinds"]])
split = widgets.chosen_rows(run)
listing = opened_rows(evaluation, split, choices.get("opened", ""))
state = threshold_state(
    study,
    evaluation,
    form=form,
    opened=choices["opened"] if listing else "",
    display=display_fields(study, evaluation),
    toolbar=threshold_controls.toolbar(study),
    message=threshold_controls.message_line(study, refused, plain),
    large=presenting.is_presenting(),
    height="max(680px, 100vh - 22px)" if presenting.is_presenting() else "clamp(540px, 100vh - 70px, 920px)",
)
subject = f"{run.facts.digest}{evaluation.positive}"
explorer.show("threshold", scene, {**state, "rows": split}, study=study, subject=subject)
if listing:
    row_list.drawer(listing, rival_rules(evaluation, study.rivals), evaluation.rule)
if choices.pop("invite", False):
    room.invitation()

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
