"""The Imbalance page's settings, and the two runs that they ask for."""

from dataclasses import replace

import streamlit as st

from core.models.recipe import SLOW_TREATMENTS, SYNTHETIC, TREATMENTS, Recipe
from core.study.run import Run
from core.study.study import Study
from core.wording import capitalised
from pages.parts import text, widgets
from pages.parts.state import session, side_work

CALIBRATORS = {"No": None, "Sigmoid": "sigmoid", "Isotonic": "isotonic"}
MOST_CELLS_UNASKED = 2_000_000
FEW_ROWS = 2000


def treatments_for(run: Run) -> list[str]:
    has_weights = run.parts["tuning"].weights is not None
    return [name for name in TREATMENTS if not (has_weights and name in SYNTHETIC)]


def is_quick(run: Run, recipe: Recipe) -> bool:
    is_small = len(run.parts["tuning"].rows) * len(run.facts.features) <= MOST_CELLS_UNASKED
    return is_small and not recipe.search and recipe.imbalance not in SLOW_TREATMENTS


def chosen_recipe(study: Study) -> Recipe:
    own, names = study.run.model_recipe, treatments_for(study.run)
    first = own.imbalance if own.imbalance != "none" else "smote" if "smote" in names else "weights"
    # The widgets start from the study's own treatment, and start again when that changes.
    tag = f"{own.remedy}-{own.param('sampling_strategy')}-{own.param('k_neighbors')}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = widgets.pick(
            "Treatment",
            names,
            f"treatment-{tag}",
            default=names.index(first),
            format_func=lambda name: capitalised(TREATMENTS[name]),
            width=210,
        )
        ratio = widgets.kept(
            st.slider,
            "Rare rows per common row",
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
            "Neighbours, k",
            f"k-{tag}",
            own.param("k_neighbors", 5),
            min_value=1,
            max_value=100,
            disabled=name not in SYNTHETIC,
            width=130,
        )
        in_force = {"sigmoid": 1, "isotonic": 2}.get(own.calibrate or "", 0)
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
        "k_neighbors": neighbours if neighbours != 5 and name in SYNTHETIC else None,
    }
    return own.plain.changed(
        params, imbalance=name, calibrate=method or ("prior" if repairs and name != "none" else None)
    )


def trained(study: Study, recipe: Recipe) -> tuple[Run, Run]:
    """The plain run and the treated one. While they train, the last pair stays on show."""
    setups = [replace(study.setup, recipe=each) for each in (recipe.plain, recipe)]
    side_work.drop_others("imbalance", setups)
    is_tiny = len(study.run.parts["tuning"].rows) <= FEW_ROWS and not recipe.search
    plain, treated = (
        side_work.run_for(setup, begin=is_tiny or is_quick(study.run, recipe)) for setup in setups
    )
    choices = session.workspace().choices
    if plain and treated:
        choices["compared"] = plain, treated
        return plain, treated
    last = choices.get("compared")
    is_comparable = last and last[0].recipe == recipe.plain and last[0].task == study.run.task
    with st.container(horizontal=True, vertical_alignment="center"):
        if not any(map(side_work.is_training, setups)):
            st.button(
                f"Train with {recipe.remedy}", type="primary", on_click=side_work.begin_runs, args=(setups,)
            )
            text.aside("This takes a while on these rows, so it waits to be asked.")
        if not (last and is_comparable):
            raise session.NotReady
        text.aside(f"Below is the last result, for {last[1].model_recipe.remedy}.")
    return last
