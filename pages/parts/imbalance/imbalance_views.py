"""The Imbalance page's views of what a sampler does to the results."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core.inspection.experiments import leak_table
from core.inspection.runs_table import runs_table
from core.inspection.sampler_effects import JUST_MOVE, effects_table, glossary
from core.messages import InputError
from core.models.samplers import SAMPLERS
from core.rules.evaluation import BinaryEvaluation
from core.views.charts import curve_charts
from core.views.charts.base import literal, when_saved
from core.wording import capitalised, exact
from pages.parts import text, widgets
from pages.parts.imbalance.sampler_form import is_quick, samplers_for
from pages.parts.state import session, side_work

CHARTS = (
    curve_charts.precision_recall,
    curve_charts.roc,
    curve_charts.histograms,
    curve_charts.reliability_curves,
)


def link_to_lesson() -> None:
    st.page_link(
        "pages/lessons.py", label="See how SMOTE works, in a lesson →", query_params={"lesson": "smote"}
    )


def effects(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> None:
    study, sampler = session.study(), rebalanced.run.required_model_spec.rebalancing
    split = widgets.chosen_rows(plain.run)
    named = {"plain": plain.splits[split], sampler: rebalanced.splits[split]}
    caption = literal(f"{study.title}, on {plain.rows_text(split)}", 80)
    charts = {f"effects-{draw.__name__}": when_saved(draw(named, 240), caption=caption) for draw in CHARTS}
    widgets.chart_grid(charts, len(charts))
    widgets.table(effects_table(plain, rebalanced, split), f"effects-on-{split}-rows", row_height=27)
    has_folds = split == "tuning" and np.any(np.asarray(rebalanced.run.fold_of_row))
    text.aside(
        f"The charts and the table are of the {split} rows. The thresholds and the verdict come from the"
        " tuning rows. Rebalancing acts inside the training folds only."
        + (" ± is the standard deviation over folds." if has_folds else "")
    )
    with st.expander("What these numbers mean"):
        text.aside(f"The examples use the tuning rows, and this model at {exact(rebalanced.rule.threshold)}.")
        for term, meaning in glossary(rebalanced, study.cases, study.other_cases).items():
            text.plain(f"{term}: {meaning}")
        link_to_lesson()


def all_samplers(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> None:
    study, model_spec = session.study(), plain.run.required_model_spec
    runs, unasked = {JUST_MOVE: plain.run}, []
    is_busy = False
    for name in samplers_for(plain.run)[1:]:
        config = replace(study.config, model_spec=model_spec.changed(imbalance=name))
        try:
            # One at a time, so that each row appears as soon as it can.
            run = side_work.run_for(config, begin=not is_busy and is_quick(plain.run, config.model_spec))
        except InputError as error:
            text.warning(f"{capitalised(SAMPLERS[name].label)}: {error.text}")
            continue
        if run:
            runs[capitalised(SAMPLERS[name].label)] = run
        elif side_work.is_training(config):
            is_busy = True
        elif SAMPLERS[name].is_slow or not is_busy:
            unasked.append(config)
    widgets.table(runs_table(runs, study.objective).drop(columns="Training AUC"), "rebalancing")
    with st.container(horizontal=True, vertical_alignment="center"):
        for config in unasked:
            st.button(f"Add {config.model_spec.rebalancing}", on_click=side_work.begin_runs, args=([config],))
    text.aside(
        "On the tuning rows, each with even classes and five neighbours. Slow methods wait to be asked."
    )


def leak(plain: BinaryEvaluation, rebalanced: BinaryEvaluation) -> None:
    run = rebalanced.run
    if not run.required_model_spec.sampler.resamples:
        text.info(
            "This method adds and removes no rows, so nothing can cross the split. Pick SMOTE or a sampler."
        )
        return
    text.plain(
        "Resample first, and the model is judged on a set that is balanced, and that may hold copies or"
        " blends of its own training rows. The numbers look better, and nothing in production will match"
        " them."
    )
    found = widgets.on_request(
        "Make the mistake",
        ("leak", run.key, rebalanced.positive),
        lambda progress: leak_table(run, rebalanced.positive, progress),
        unasked=is_quick(run, run.required_model_spec),
    )
    if found is not None:
        widgets.table(found, "wrong-and-right", width=820)
        text.aside("The wrong numbers are shown here only. They reach no other page or export.")
