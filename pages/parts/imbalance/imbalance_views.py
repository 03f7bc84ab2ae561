"""The Imbalance page's views of what a treatment does to the results."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core.inspection.effects import JUST_MOVE, effects_table
from core.inspection.leak import leak_table
from core.inspection.runs import runs_table
from core.messages import InputError
from core.models.recipe import SLOW_TREATMENTS, TREATMENTS
from core.study.assessment import Assessment
from core.views.charts import curves
from core.wording import capitalised
from pages.parts import text, widgets
from pages.parts.imbalance.treatment_form import is_quick, treatments_for
from pages.parts.state import session, side_work

CHARTS = (curves.precision_recall, curves.roc, curves.histograms, curves.reliability_curves)


def effects(plain: Assessment, treated: Assessment) -> None:
    named = {"plain": plain.tuning, treated.run.model_recipe.remedy: treated.tuning}
    for place, draw in zip(st.columns(len(CHARTS)), CHARTS, strict=True):
        with place:
            widgets.chart(draw(named, 232), f"effects-{draw.__name__}")
    widgets.table(effects_table(plain, treated), "effects", row_height=27)
    spread = (
        "± is the standard deviation over folds."
        if np.any(np.asarray(treated.run.fold_of_row))
        else "There is one held-out set, so no spread over folds."
    )
    text.aside(f"On the tuning rows. Treatments act inside the training folds only. {spread}")


def all_treatments(plain: Assessment, treated: Assessment) -> None:
    study, recipe = session.study(), plain.run.model_recipe
    runs, unasked = {JUST_MOVE: plain.run}, []
    is_busy = False
    for name in treatments_for(plain.run)[1:]:
        setup = replace(study.setup, recipe=recipe.changed(imbalance=name))
        try:
            # One at a time, so that each row appears as soon as it can.
            run = side_work.run_for(setup, begin=not is_busy and is_quick(plain.run, setup.recipe))
        except InputError as error:
            text.warning(f"{capitalised(TREATMENTS[name])}: {error}")
            continue
        if run:
            runs[capitalised(TREATMENTS[name])] = run
        elif side_work.is_training(setup):
            is_busy = True
        elif name in SLOW_TREATMENTS or not is_busy:
            unasked.append(setup)
    widgets.table(runs_table(runs, study.decision).drop(columns="Training AUC"), "treatments")
    with st.container(horizontal=True, vertical_alignment="center"):
        for setup in unasked:
            st.button(f"Add {setup.recipe.remedy}", on_click=side_work.begin_runs, args=([setup],))
    text.aside(
        "On the tuning rows, each with even classes and five neighbours. Slow treatments wait to be asked."
    )


def leak(plain: Assessment, treated: Assessment) -> None:
    run = treated.run
    if run.model_recipe.imbalance in ("none", "weights"):
        text.info(
            "This treatment adds and removes no rows, so nothing can cross the split. Pick SMOTE or a"
            " sampler."
        )
        return
    text.plain(
        "Resample first, and the model is judged on a set that is balanced, and that may hold copies or"
        " blends of its own training rows. The numbers look better, and nothing in production will match"
        " them."
    )
    found = widgets.on_request(
        "Make the mistake",
        ("leak", run.key, treated.positive),
        lambda progress: leak_table(run, treated.positive, progress),
        unasked=is_quick(run, run.model_recipe),
    )
    if found is not None:
        widgets.table(found, "wrong-and-right", width=820)
        text.aside("The wrong numbers are shown here only. They reach no other page or export.")
