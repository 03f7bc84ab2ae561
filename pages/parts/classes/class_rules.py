"""The Classes page's ways to change the rule: a least confidence, a cost matrix, and the classes' order."""

from functools import partial

import streamlit as st

from core.cache import cached
from core.rules.class_rule import ClassRule
from core.rules.evaluation import ClassEvaluation
from core.rules.form_fields import message, text_field
from core.rules.kinds import REPAIR
from core.runs.run import Run
from core.scoring.multiclass import CostMatrix, distance_costs, equal_costs
from core.views.class_text import VOTES, saving_sentence
from core.views.explorer.confidence import (
    by_class_fields,
    by_class_message,
    confidence_scene,
    confidence_state,
    confidence_stops,
)
from core.views.explorer.scene import pack
from pages.parts import explorer, text, widgets
from pages.parts.classes import class_edits
from pages.parts.state import refusals, session

from .. import web

STRIP_HEIGHT, MOST_STRIPS = 34, 12  # any more scroll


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
    study, stops = session.study(), confidence_stops(evaluation)
    rule, has_costs = evaluation.rule, evaluation.objective.cost_of_passing is not None
    key = (
        "confidence scene",
        stops,
        rule.costs,
        rule.decision.by_top_score,
        has_costs,
        evaluation.objective.by_class,
    )
    scene = cached(study.run, key, lambda: pack(confidence_scene(study, evaluation, stops)))
    least_height = max(560, 440 + STRIP_HEIGHT * min(len(rule.decision.min_confidences), MOST_STRIPS))
    height = f"clamp({least_height}px, 100vh - 124px, 860px)"
    state = confidence_state(evaluation, height=height, message=by_class_message(evaluation))
    state["rows"] = widgets.chosen_rows(study.run)
    state["form"]["main"] += by_class_fields(evaluation)
    if refused := refusals.mark(class_edits.CONFIDENCE_FORM, state["form"]["main"]):
        state["message"] = message(refused, True)
    explorer.show("confidence", scene, state, study=study, subject=study.run.facts.digest)


def costs(evaluation: ClassEvaluation) -> None:
    run, rule, size = evaluation.run, evaluation.rule, len(evaluation.run.classes)
    if not _has_probabilities(run):
        return
    asked = session.study().config.objective.class_cost
    if rule.costs:
        text.answer(saving_sentence(evaluation, "tuning"))
    elif asked:
        text.answer("These costs are set aside for now, so each row gets its most likely class.")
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
            widgets.button(label, partial(class_edits.use_costs, matrix), disabled=matrix == asked)
    _cost_grid(run, rule)
    text.aside(
        "A row for each true class, and a column for each answer. Distance suits classes that have an order."
    )


def _cost_grid(run: Run, rule: ClassRule) -> None:
    study = session.study()
    matrix = study.config.objective.class_cost or rule.cost_matrix
    cells = [
        text_field(f"{row},{column}", f"{true} as {said}", float(matrix[row][column]))
        for row, true in enumerate(run.classes)
        for column, said in enumerate(run.classes)
    ]
    refusals.mark(class_edits.cost_form(), cells)
    scene, styles = pack({"classes": run.classes}), web.read("cost_grid.css")
    explorer.show(
        "class-costs", scene, {"cells": cells}, study=study, mount="cost_grid_mount", more_styles=styles
    )


def set_aside(evaluation: ClassEvaluation) -> None:
    for note in evaluation.set_aside:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="beside-set-aside"):
            text.warning(note.text)
            if REPAIR in note.options and evaluation.run.table:
                widgets.button("Repair them", lambda: session.attempt(calibrate="prior"))


def order(run: Run) -> None:
    if run.table is None:
        return

    choices = session.workspace().choices

    def use() -> None:
        session.attempt(class_order=list(dict.fromkeys([*choices.pop("order", ()), *run.classes])))

    with st.popover("Order", key=f"order-{hash(run.classes)}"):
        first = [label for label in choices.get("order", ()) if label in run.classes]
        st.multiselect(
            "Pick the classes in order; any others follow",
            run.classes,
            format_func=text.short_names(run.classes),
            width=360,
            **widgets.bound("order", first, lambda labels: choices.update(order=labels)),
        )
        text.aside("Where two classes score exactly the same, the one that comes first is the answer.")
        widgets.button("Use this order", use, disabled=tuple(first) == run.classes[: len(first)])
