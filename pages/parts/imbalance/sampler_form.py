"""The Imbalance page's settings, and the two runs that they ask for."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.models.calibrators import CALIBRATIONS
from core.models.samplers import NEIGHBOURS, RATIO, SAMPLERS
from core.models.spec import ModelSpec
from core.runs.run import Run
from core.study.study import Study
from core.wording import capitalised
from pages.parts import text, widgets
from pages.parts.state import session, side_work

CALIBRATORS = {"No": None} | {
    capitalised(name): name for name, each in CALIBRATIONS.items() if not each.only_undoes_rebalancing
}
MOST_CELLS_UNASKED = 2_000_000
FEW_ROWS = 2000


def samplers_for(run: Run) -> list[str]:
    has_weights = run.splits["tuning"].weights is not None
    return [name for name, sampler in SAMPLERS.items() if not (has_weights and sampler.is_synthetic)]


def is_quick(run: Run, model_spec: ModelSpec) -> bool:
    is_small = len(run.splits["tuning"].rows) * len(run.facts.features) <= MOST_CELLS_UNASKED
    return is_small and not model_spec.search and not model_spec.sampler.is_slow


def chosen_model(study: Study) -> ModelSpec:
    own, names = study.run.required_model_spec, samplers_for(study.run)
    usual = "weights" if own.is_rebalanced or "smote" not in names else "smote"
    # A field that the user has not set here takes the study's value.
    typed = session.workspace().choices.setdefault(session.SAMPLER_FORM, {})
    values = {
        "name": usual if own.imbalance == "none" else own.imbalance,
        "ratio": float(own.param("sampling_strategy", 1)),
        "neighbours": own.param("k_neighbors", 5),
        "calibrator": next((label for label, each in CALIBRATORS.items() if each == own.calibrate), "No"),
        "repairs": own.calibrate == "prior",
    } | typed
    name, ratio, neighbours, calibrator, repairs = values.values()
    name, method = name if name in names else usual, CALIBRATORS[calibrator]

    def bound(field: str, value: Any) -> dict[str, Any]:
        return widgets.bound(f"sampler-{field}", value, partial(typed.__setitem__, field))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        labels = {each: capitalised(SAMPLERS[each].label) for each in names}
        st.selectbox("Rebalancing", names, format_func=labels.__getitem__, width=210, **bound("name", name))
        is_off, has_neighbours = name == "none", SAMPLERS[name].is_synthetic
        st.slider(
            RATIO.label, min(0.05, ratio), 1.0, step=0.05, disabled=is_off, width=230, **bound("ratio", ratio)
        )
        keywords = bound("neighbours", neighbours)
        st.number_input(NEIGHBOURS.label, 1, 100, disabled=not has_neighbours, width=130, **keywords)
        st.selectbox("Calibrate", list(CALIBRATORS), width=140, **bound("calibrator", calibrator))
        st.toggle(
            "Repair the probabilities",
            disabled=bool(method) or is_off,
            help="Shifts the log-odds back to the true class shares. The ranking stays as it is.",
            **bound("repairs", repairs),
        )
    if "smote" not in names:
        text.aside("Synthetic rows have no weight of their own, so class weights take SMOTE's place here.")
    params = {
        "sampling_strategy": ratio if ratio != 1 and not is_off else None,
        "k_neighbors": neighbours if neighbours != 5 and has_neighbours else None,
    }
    if method is None and repairs and not is_off:
        method = "prior"
    return own.plain.changed(params, imbalance=name, calibrate=method)


def trained(study: Study, model_spec: ModelSpec) -> tuple[Run, Run]:
    """The plain run and the rebalanced one. While they train, the last pair stays on show."""
    configs = [replace(study.config, model_spec=each) for each in (model_spec.plain, model_spec)]
    side_work.drop_others("imbalance", configs)
    is_tiny = len(study.run.splits["tuning"].rows) <= FEW_ROWS and not model_spec.search
    plain, rebalanced = (
        side_work.run_for(config, begin=is_tiny or is_quick(study.run, model_spec)) for config in configs
    )
    choices = session.workspace().choices
    if plain and rebalanced:
        choices["compared"] = plain, rebalanced
        return plain, rebalanced
    last = choices.get("compared")
    is_comparable = last and last[0].model_spec == model_spec.plain and last[0].spec == study.run.spec
    with st.container(horizontal=True, vertical_alignment="center"):
        if not any(map(side_work.is_training, configs)):
            label = f"Train with {model_spec.rebalancing}"
            st.button(label, type="primary", on_click=side_work.begin_runs, args=(configs,))
            text.aside("This takes a while on these rows, so it waits to be asked.")
        if not (last and is_comparable):
            raise session.NotReady
        text.aside(f"Below is the last result, for {last[1].required_model_spec.rebalancing}.")
    return last
