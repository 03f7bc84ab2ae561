"""The Model page's settings before they are trained, kept beside the study so that they outlive the page."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from core.messages import InputError
from core.models.spec import ModelSpec
from pages.parts.state import refusals, session

FORM = "model"


def _edits() -> list[Mapping[str, Any]]:
    """The untrained edits. Training clears them, but after a failure or Stop they stay on the form."""
    space, in_force = session.workspace(), session.latest().config.model_spec
    if sent := space.choices.get("model sent"):
        before, asked = sent
        is_trained = in_force == asked and not space.wanted
        if is_trained or in_force not in (before, asked):
            space.choices.update({"model edits": [], "model sent": None})
    return space.choices.setdefault("model edits", [])


def model_spec() -> ModelSpec:
    spec = session.latest().config.model_spec
    for edit in _edits():
        with suppress(InputError):  # a later change on another page has made this edit invalid
            spec = _changed(spec, edit)
    return spec


def _changed(spec: ModelSpec, edit: Mapping[str, Any]) -> ModelSpec:
    if "model" in edit:
        return spec if spec.model == edit["model"] else spec.changed(model=edit["model"], search=False)
    spec = spec.changed(edit)
    return spec.changed({"l1_ratio": spec.param("l1_ratio") or None}) if "penalty" in edit else spec


def change(name: str, value: Any) -> None:
    def keep(edit: Mapping[str, Any]) -> None:
        _changed(model_spec(), edit)
        _edits().append(edit)
        session.workspace().choices["model sent"] = None

    if name in ("model", "penalty"):
        refusals.of(FORM).clear()  # the fields that they were typed in may be gone
    refusals.edit(FORM, name, value, keep)


def train(adjust: Callable[[ModelSpec], ModelSpec] = lambda spec: spec) -> None:
    if refusals.of(FORM):
        session.tell("Nothing was trained, since a setting is refused. Mend it, and press the button again.")
        return
    spec = adjust(model_spec())
    session.workspace().choices["model sent"] = session.study().config.model_spec, spec
    session.try_model(spec)
