"""The Imbalance page's settings, and the two runs that they ask for."""

from dataclasses import replace

import streamlit as st

from core.models.samplers import NEIGHBOURS, RATIO
from core.models.spec import CALIBRATIONS, SAMPLERS, ModelSpec
from core.study.run import Run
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
    first = own.imbalance if own.imbalance != "none" else "smote" if "smote" in names else "weights"
    # The widgets start from the study's own sampler, and start again when that changes.
    tag = f"{own.rebalancing}-{own.param('sampling_strategy')}-{own.param('k_neighbors')}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = widgets.pick(
            "Rebalancing",
            names,
            f"rebalancing-{tag}",
            default=names.index(first),
            format_func=lambda name: capitalised(SAMPLERS[name].label),
            width=210,
        )
        ratio = widgets.kept(
            st.slider,
            RATIO.label,
            f"ratio-{tag}",
            float(own.param("sampling_strategy", 1)),
            min_value=0.05,
            max_value=1.0,
            step=0.05,
            disabled=name == "none",
            width=230,
        )
        neighbours = widgets.kept(
            st.number_input,
            NEIGHBOURS.label,
            f"k-{tag}",
            own.param("k_neighbors", 5),
            min_value=1,
            max_value=100,
            disabled=not SAMPLERS[name].is_synthetic,
            width=130,
        )
        in_force = {name: index for index, name in enumerate(CALIBRATORS.values())}.get(own.calibrate, 0)
        method = CALIBRATORS[
            widgets.pick("Calibrate", list(CALIBRATORS), f"calibrate-{tag}", default=in_force, width=140)
        ]
        repairs = widgets.kept(
            st.toggle,
            "Repair the probabilities",
            f"repair-{tag}",
            own.calibrate == "prior",
            disabled=bool(method) or name == "none",
            help="Shifts the log-odds back to the true class shares. The ranking stays as it is.",
        )
    if "smote" not in names:
        text.aside(
            "Synthetic rows have no weight of their own, so with row weights, class weights take SMOTE's"
            " place."
        )
    params = {
        "sampling_strategy": ratio if ratio != 1 and name != "none" else None,
        "k_neighbors": neighbours if neighbours != 5 and SAMPLERS[name].is_synthetic else None,
    }
    return own.plain.changed(
        params, imbalance=name, calibrate=method or ("prior" if repairs and name != "none" else None)
    )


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
            st.button(
                f"Train with {model_spec.rebalancing}",
                type="primary",
                on_click=side_work.begin_runs,
                args=(configs,),
            )
            text.aside("This takes a while on these rows, so it waits to be asked.")
        if not (last and is_comparable):
            raise session.NotReady
        text.aside(f"Below is the last result, for {last[1].required_model_spec.rebalancing}.")
    return last
