"""What the Threshold page does with each thing that is done to its explorer."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.messages import InputError
from core.models.spec import SAMPLERS
from core.study.evaluation import Evaluation
from core.study.objective import Objective
from core.study.options import sample_config
from core.study.study import Study
from core.views.explorer.form import PER_ROW, check_cost_columns, edited
from core.wording import capitalised, without_flags
from pages.parts import frame
from pages.parts.hosting import room, server
from pages.parts.state import session

ACTIONS = ("rows", "imbalance", "flip", "present", "reset", "upload", "invite")
# The notes that bear on the choice, most pressing first. The rest are under the explorer.
URGENT = ("limits-clash", "outside-limits", "ranks-backwards", "recall-floor", "confident-floor")


def cost_columns(study: Study) -> list[str]:
    run = study.run
    if run.table is None:
        return list(run.spec.cost_columns)
    taken = (run.spec.target, *run.spec.scores)
    return [name for name, rule in run.table.rules.items() if rule.kind == "number" and name not in taken]


def apply(edits: dict[str, Any]) -> None:
    study = session.study()
    if fields := {name: value for name, value in edits.items() if name not in ACTIONS}:
        _edit_objective(study, fields)
    if edits.get("rows") == "test":
        session.saw_test_rows()
    if "imbalance" in edits:
        session.retrain(
            model_spec=study.config.model_spec.changed({"class_weight": None}, imbalance=edits["imbalance"])
        )
    if "flip" in edits:
        session.retrain(spec=replace(study.run.spec, lower_is_positive=not study.run.spec.lower_is_positive))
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
    if not isinstance(study.evaluation, Evaluation):
        return
    waiting = {} if "threshold" in fields else waiting_edits()[0]
    together = {**{name: value for name, value in waiting.items() if name not in fields}, **fields}
    try:
        objective = edited(study.evaluation, together)
        check_cost_columns(objective, cost_columns(study))
        session.decide(objective)
        st.session_state.pop("waiting", None)
    except InputError as error:
        together.pop("threshold", None)
        st.session_state["waiting"] = (study.run.key, study.objective, together, str(error))


def waiting_edits() -> tuple[dict[str, Any], str | None]:
    key, objective, edits, reason = st.session_state.get("waiting", (None, None, {}, None))
    study = session.study()
    return (edits, reason) if (key, objective) == (study.run.key, study.objective) else ({}, None)


def _reset(study: Study) -> None:
    st.session_state.pop("waiting", None)
    if study.sample:
        own = sample_config(study.sample)
        session.want(
            replace(
                own,
                objective=replace(own.objective, positive=own.objective.positive or study.objective.positive),
            )
        )
    else:
        session.decide(Objective(study.objective.positive, study.objective.costs))


def _button(name: str, label: str) -> dict[str, Any]:
    return {"name": name, "label": label, "kind": "button"}


def toolbar(study: Study) -> list[dict[str, Any]]:
    fields, wanted = [], session.workspace().wanted
    if (model_spec := study.run.model_spec) and study.run.table:
        model_spec = wanted.model_spec if wanted else model_spec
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
    if server.settings.is_open_to_room:
        fields.append(_button("invite", "QR code"))
    if frame.is_presenting():
        return [*fields, _button("reset", "Reset"), _button("present", "Exit")]
    return [*fields, _button("upload", "Use my file"), _button("present", "Present")]


def message(study: Study) -> dict[str, Any] | None:
    problems = [*session.take_messages(), *filter(None, [waiting_edits()[1]])]
    if problems:
        return {"text": without_flags(" ".join(problems)), "warning": True}
    pressing = [note for code in URGENT for note in study.notes if note.code == code]
    pressing += [note for note in study.notes if note.severity == "warning"]
    if not pressing:
        return _row_by_row(study)
    actions = {
        "ranks-backwards": _button("flip", "Flip the scores"),
        "recall-floor": _button("confidence", "Hold it"),
    }
    note = pressing[0]
    return {
        "text": without_flags(note.text),
        "warning": note.severity == "warning",
        "action": actions.get(note.code),
    }


def _row_by_row(study: Study) -> dict[str, Any] | None:
    evaluation, costs = study.evaluation, study.objective.costs
    if not (isinstance(evaluation, Evaluation) and costs and costs.columns and study.run.gives_probabilities):
        return None
    # Its intervals bring in scipy, which the first screen can do without.
    from core.evidence.per_row import tuning_comparison

    text = study.run.remember(
        ("row by row", evaluation.positive, costs), lambda: tuning_comparison(evaluation, costs)
    )
    action = None if study.objective.per_row else _button(PER_ROW, "Decide row by row")
    return {"text": text, "warning": False, "action": action}
