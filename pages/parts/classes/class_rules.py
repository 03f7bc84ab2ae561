"""The Classes page's ways to change the rule: a least confidence, a cost matrix, and the classes' order."""

import pandas as pd
import streamlit as st

from core.memo import remember
from core.messages import InputError
from core.rules.classes import ClassRule
from core.scoring.classes import CostMatrix, distance_costs, equal_costs
from core.study.evaluation import ClassEvaluation, evaluate_classes
from core.study.run import Run
from core.views.classes import VOTES, saving_sentence
from core.views.explorer.confidence import (
    confidence_options,
    confidence_scene,
    confidence_state,
    confidence_stops,
)
from core.views.explorer.scene import pack
from pages.parts import explorer, text
from pages.parts.state import session


def _has_probabilities(run: Run) -> bool:
    scale = run.splits["tuning"].scale
    if scale != "probability":
        text.info(
            VOTES if scale == "votes" else "This needs probabilities, and these scores do not sum to 1."
        )
    return scale == "probability"


def confidence(evaluation: ClassEvaluation) -> None:
    if not _has_probabilities(evaluation.run):
        return
    edits = explorer.new_edits("confidence")
    if edits.pop("rows", None) == "test":
        session.saw_test_rows()
    try:
        for name, typed in edits.items():
            session.change(**confidence_options(evaluation, name, typed))
            evaluation = evaluate_classes(evaluation.run, session.study().config.objective)
    except InputError as error:
        session.tell(error.text)
    study, stops = session.study(), confidence_stops(evaluation)
    key = ("confidence scene", stops, evaluation.rule.costs, evaluation.rule.by_top_score)
    scene = remember(study.run, key, lambda: pack(confidence_scene(study, evaluation, stops)))
    state = confidence_state(evaluation, height="clamp(560px, 100vh - 124px, 860px)")
    explorer.show("confidence", scene, state, subject=study.run.facts.digest)


def costs(evaluation: ClassEvaluation) -> None:
    run, rule, size = evaluation.run, evaluation.rule, len(evaluation.run.classes)
    if not _has_probabilities(run):
        return
    if rule.costs:
        text.answer(saving_sentence(evaluation, "tuning"))
    else:
        text.answer(
            "Each row gets its most likely class. Say what mistakes cost, and it gets the class of least"
            " expected cost."
        )
    presets: dict[str, CostMatrix | None] = {
        "Equal costs": equal_costs(size),
        "Cost by distance": distance_costs(size),
        "Most likely class": None,
    }
    with st.container(horizontal=True):
        for label, matrix in presets.items():
            st.button(
                label, on_click=session.attempt, kwargs={"class_cost": matrix}, disabled=matrix == rule.costs
            )
    _cost_editor(run, rule)
    text.aside(
        "A row for each true class, and a column for each answer. Distance suits classes that have an order."
    )


def _cost_editor(run: Run, rule: ClassRule) -> None:
    matrix, key = rule.cost_matrix, f"class-costs-{hash(rule.costs)}"

    def take_edits() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, cost in cells.items():
                matrix[int(row), int(column)] = cost or 0
        session.attempt(class_cost=matrix.tolist())

    names = {
        str(index): st.column_config.NumberColumn(f"as {label}") for index, label in enumerate(run.classes)
    }
    table = pd.DataFrame(matrix, pd.Index(run.classes, name="True class"), list(names))
    st.data_editor(
        table, column_config=names, disabled=["_index"], key=key, on_change=take_edits, width="content"
    )


def order(run: Run) -> None:
    if run.table is None:
        return

    with st.popover("Order"):
        first = st.multiselect(
            "Pick the classes in order; any others follow", run.classes, key=f"order-{run.key}", width=360
        )
        labels = list(dict.fromkeys([*first, *run.classes]))
        st.button(
            "Use this order",
            on_click=session.attempt,
            kwargs={"class_order": labels},
            disabled=tuple(labels) == run.classes,
        )
