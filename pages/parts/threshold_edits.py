"""What the Threshold page does with each thing that is done to its explorer."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from core.option_values import Values
from core.rules.kinds import CUTS
from core.rules.objective import Objective
from core.scoring.sweep import OUTCOMES
from core.study.cautions import about_direction
from core.study.config import sample_config
from core.study.revise import revise
from core.study.study import Study
from core.views.explorer.form import options_of
from pages.parts import presenting
from pages.parts.imbalance import sampler_form
from pages.parts.state import refusals, session

ON_ANY_STUDY = ("upload", "present", "invite", "dismiss")


def apply(name: str, value: Any) -> None:
    """Any name but these few is a field of the form, and `options_of` makes it an option."""
    space = session.workspace()
    match name:
        case "upload":
            session.go("data")
        case "present":
            presenting.set_presenting(value == "on")
        case "invite":
            space.choices["invite"] = True
        case "dismiss":
            session.dismiss()
        case "opened":
            space.choices["opened"] = value
        case "rows":
            space.choices["rows"] = "" if value == "tuning" else value
            if value == "test":
                session.saw_test_rows()
        case "imbalance":
            session.try_model(sampler_form.rebalanced(session.latest().config.model_spec, value))
            session.mended(name)
        case "flip":
            session.change(**_turning(session.study()))
        case "reset":
            _reset(session.study())
        case _:
            _edit_field(session.study(), name, value)


def form(study: Study) -> Hashable:
    return "threshold", study.run.spec.target, study.objective.positive


def _edit_field(study: Study, name: str, typed: Any) -> None:
    if study.binary is None:
        return
    # A threshold and a goal are two answers to one question, and a refused threshold is not tried again.
    for answer in (*CUTS, *["goal"] * (name in CUTS)):
        refusals.of(form(study)).pop(answer, None)
    refusals.edit(form(study), name, typed, _change)
    session.workspace().choices["typed a cost"] = name in (*OUTCOMES, "review_cost")


def _change(edits: Mapping[str, Any]) -> None:
    session.change(**options_of(session.study(), edits))


def _turning(study: Study) -> Values:
    """The options that turn round each score that ranks backwards."""
    if study.run.spec.class_scores:
        return {"lower_is_positive": not study.run.spec.lower_is_positive}
    positive = study.objective.positive or ""
    backwards = [run for run in (study.run, *study.rivals) if about_direction(run, positive)]
    turned = {run.label: "high" if run.spec.is_low(run.label) else "low" for run in backwards}
    return {"direction": turned} if turned else {}


def _reset(study: Study) -> None:
    refusals.of(form(study)).clear()
    session.dismiss()
    config, objective = study.config, study.config.objective
    own = (
        sample_config(config.sample)
        if config.sample and not config.spec.label_set
        else replace(config, objective=Objective(costs=objective.costs))
    )
    own = replace(
        own, objective=replace(own.objective, positive=own.objective.positive or objective.positive)
    )
    session.want(
        revise(Study(own, study.runs, study.first_rule_tested, other_labels=study.other_labels), {})[0]
    )
