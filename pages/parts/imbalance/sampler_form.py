"""The Imbalance page's settings, and the two runs that they ask for."""

from collections.abc import Sequence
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
OWN_WEIGHTS = "own"  # the class weights of the Model page, with no sampler


def samplers_for(run: Run) -> list[str]:
    has_weights = run.splits["tuning"].weights is not None
    return [name for name, sampler in SAMPLERS.items() if not (has_weights and sampler.is_synthetic)]


def is_quick(run: Run, model_spec: ModelSpec) -> bool:
    is_small = len(run.splits["tuning"].rows) * len(run.facts.features) <= MOST_CELLS_UNASKED
    return is_small and not model_spec.search and not model_spec.sampler.is_slow


def way_of(model_spec: ModelSpec) -> str:
    return (
        OWN_WEIGHTS if model_spec.imbalance == "none" and model_spec.is_rebalanced else model_spec.imbalance
    )


def ways(model_spec: ModelSpec, samplers: Sequence[str]) -> dict[str, str]:
    """The labels of a "Rebalancing" box. The one in force names any class weights that are set beside it."""
    labels = {name: capitalised(SAMPLERS[name].label) for name in samplers}
    if model_spec.param("class_weight"):
        way = way_of(model_spec)
        labels[way] = f"{labels[way]}, your weights" if way in labels else "Your class weights"
    return labels


def rebalanced(model_spec: ModelSpec, way: str) -> ModelSpec:
    """Another way to rebalance takes the place of the present one, class weights included."""
    if way == way_of(model_spec):
        return model_spec
    return model_spec.changed({"class_weight": None}, imbalance="none" if way == OWN_WEIGHTS else way)


def chosen_model(study: Study) -> ModelSpec:
    own = study.run.required_model_spec
    labels = ways(own, samplers_for(study.run))
    usual = way_of(own) if own.is_rebalanced else "smote" if "smote" in labels else "weights"
    # A field that the user has not set here takes the study's value.
    typed = session.workspace().choices.setdefault(session.SAMPLER_FORM, {})
    values = {
        "name": usual,
        "ratio": float(own.param("sampling_strategy", 1)),
        "neighbours": own.param("k_neighbors", 5),
        "calibrator": next((label for label, each in CALIBRATORS.items() if each == own.calibrate), "No"),
        "repairs": own.calibrate == "prior",
    } | typed
    name, ratio, neighbours, calibrator, repairs = values.values()
    name, method = name if name in labels else usual, CALIBRATORS[calibrator]
    asked = rebalanced(own, name)

    def bound(field: str, value: Any) -> dict[str, Any]:
        return widgets.bound(f"sampler-{field}", value, partial(typed.__setitem__, field))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        keywords = bound("name", name)
        st.selectbox("Rebalancing", list(labels), format_func=labels.__getitem__, width=210, **keywords)
        is_off, has_ratio = not asked.is_rebalanced, RATIO.name in asked.parameters
        has_neighbours, least = asked.sampler.is_synthetic, min(0.05, ratio)
        st.slider(
            RATIO.label, least, 1.0, step=0.05, disabled=not has_ratio, width=230, **bound("ratio", ratio)
        )
        keywords = bound("neighbours", neighbours)
        st.number_input(NEIGHBOURS.label, 1, 100, disabled=not has_neighbours, width=130, **keywords)
        st.selectbox("Calibrate", list(CALIBRATORS), width=140, **bound("calibrator", calibrator))
        st.toggle(
            "Repair the probabilities",
            disabled=bool(method) or is_off,
            help="Shifts the log-odds back to the true class shares. The ranking stays as it is.",
            **bound("repairs", repairs and not (method or is_off)),
        )
    if "smote" not in labels:
        text.aside("Synthetic rows have no weight of their own, so class weights take SMOTE's place here.")
    params = {
        "sampling_strategy": ratio if ratio != 1 and has_ratio else None,
        "k_neighbors": neighbours if neighbours != 5 and has_neighbours else None,
    }
    if method is None and repairs and not is_off:
        method = "prior"
    return asked.changed(params, calibrate=method)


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
