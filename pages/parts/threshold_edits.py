"""What the Threshold page does with each thing that is done to its explorer."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.memo import remember
from core.messages import InputError, Note
from core.models.spec import SAMPLERS
from core.rules.objective import Objective
from core.study.cautions import about_direction
from core.study.config import sample_config
from core.study.revise import revise
from core.study.study import Study
from core.views.explorer.form import PER_ROW, options_of
from core.wording import capitalised
from pages.parts import frame
from pages.parts.hosting import room
from pages.parts.state import host, session

ACTIONS = ("rows", "imbalance", "flip", "present", "reset", "upload", "invite")
# The notes that bear on the choice, most pressing first. The rest are under the explorer.
URGENT = (
    "limits-clash",
    "outside-limits",
    "which-direction",
    "ranks-backwards",
    "recall-floor",
    "confident-floor",
)


def cost_columns(study: Study) -> list[str]:
    run = study.run
    if run.table is None:
        return list(run.splits["tuning"].amounts)
    taken = (run.spec.target, *run.spec.scores)
    return [name for name, rule in run.table.rules.items() if rule.kind == "number" and name not in taken]


def apply(edits: dict[str, Any]) -> None:
    study = session.study()
    if fields := {name: value for name, value in edits.items() if name not in ACTIONS}:
        _edit_objective(study, fields)
    if edits.get("rows") == "test":
        session.saw_test_rows()
    if "imbalance" in edits:
        session.change(imbalance=edits["imbalance"], param={"class_weight": None})
    if "flip" in edits:
        session.change(**_turning(study))
    if "reset" in edits:
        _reset(study)
    if "invite" in edits:
        room.invitation()
    if "upload" in edits:
        st.switch_page("pages/data.py")
    if "present" in edits:
        frame.set_presenting(not frame.is_presenting())
        st.rerun()


def _edit_objective(study: Study, fields: dict[str, Any]) -> None:
    """Edits that cannot stand yet, such as a goal that needs a limit, wait in the form for the next."""
    if study.binary is None:
        return
    waiting = {} if "threshold" in fields else waiting_edits()[0]
    together = {**{name: value for name, value in waiting.items() if name not in fields}, **fields}
    try:
        session.change(**options_of(study.binary, together))
        st.session_state.pop("waiting", None)
    except InputError as error:
        together.pop("threshold", None)
        st.session_state["waiting"] = (study.run.key, study.objective, together, error.text)


def waiting_edits() -> tuple[dict[str, Any], str | None]:
    key, objective, edits, reason = st.session_state.get("waiting", (None, None, {}, None))
    study = session.study()
    return (edits, reason) if (key, objective) == (study.run.key, study.objective) else ({}, None)


def _turning(study: Study) -> dict[str, Any]:
    """The options that turn round each score that ranks backwards."""
    if study.run.spec.class_scores:
        return {"lower_is_positive": not study.run.spec.lower_is_positive}
    positive = study.objective.positive or ""
    backwards = [run for run in study.runs if about_direction(run, positive)]
    return {"direction": {run.label: "high" if run.spec.is_low(run.label) else "low" for run in backwards}}


def _reset(study: Study) -> None:
    st.session_state.pop("waiting", None)
    config, objective = study.config, study.config.objective
    own = (
        sample_config(config.sample)
        if config.sample
        else replace(config, objective=Objective(costs=objective.costs))
    )
    own = replace(
        own, objective=replace(own.objective, positive=own.objective.positive or objective.positive)
    )
    session.want(revise(Study(own, study.runs, study.first_rule_tested), {})[0])


def _button(name: str, label: str) -> dict[str, Any]:
    return {"name": name, "label": label, "kind": "button"}


def toolbar(study: Study) -> list[dict[str, Any]]:
    fields, wanted = [], session.workspace().wanted
    if (model_spec := study.run.model_spec) and study.run.table:
        model_spec = wanted.config.model_spec if wanted else model_spec
        chosen = (
            "weights" if model_spec.is_rebalanced and model_spec.imbalance == "none" else model_spec.imbalance
        )
        options = [
            [name, capitalised(SAMPLERS[name].label)]
            for name in dict.fromkeys(("none", "smote", "weights", chosen))
        ]
        fields.append(
            {
                "name": "imbalance",
                "label": "Rebalancing",
                "kind": "select",
                "value": chosen,
                "options": options,
            }
        )
    if host.settings.is_open_to_room:
        fields.append(_button("invite", "QR code"))
    if frame.is_presenting():
        return [*fields, _button("reset", "Reset"), _button("present", "Exit")]
    return [*fields, _button("upload", "Use my file"), _button("present", "Present")]


def message(study: Study) -> dict[str, Any] | None:
    told = session.take_messages()
    if refusal := waiting_edits()[1]:
        told.append(Note("refused", refusal, "warning"))
    if told:
        return {
            "text": " ".join(note.text for note in told),
            "warning": any(n.severity == "warning" for n in told),
        }
    pressing = [note for code in URGENT for note in study.notes if note.code == code]
    pressing += [note for note in study.notes if note.severity == "warning"]
    if not pressing:
        return _row_by_row(study)
    actions = {
        "ranks-backwards": _button("flip", "Turn it round"),
        "which-direction": _button("flip", "Low means positive"),
        "recall-floor": _button("confidence", "Hold it"),
    }
    note = pressing[0]
    return {
        "text": note.text,
        "warning": note.severity == "warning",
        "action": actions.get(note.code),
    }


def _row_by_row(study: Study) -> dict[str, Any] | None:
    evaluation, costs = study.binary, study.objective.costs
    if not (evaluation and costs and costs.columns and study.run.gives_probabilities):
        return None
    # Its intervals bring in scipy, which the first screen can do without.
    from core.evidence.per_row import tuning_comparison

    text = remember(
        study.run, ("row by row", evaluation.positive, costs), lambda: tuning_comparison(evaluation)
    )
    action = None if study.objective.per_row else _button(PER_ROW, "Decide row by row")
    return {"text": text, "warning": False, "action": action}
