"""The Model page's settings. Each widget offers only what is valid beside those above it."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from core.models.parameters import Value, parameter_text
from core.models.spec import MODELS, PENALTY_LABELS, ModelSpec
from core.study.study import Study
from core.wording import capitalised
from pages.parts import text, widgets
from pages.parts.model import model_draft
from pages.parts.state import refusals, session


class Form:
    def __init__(self, study: Study) -> None:
        self.model_spec, self.classes = model_draft.model_spec(), study.run.classes
        self.refused = refusals.of(model_draft.FORM)
        self.drawn: set[str] = set()  # the parameters that a control shows
        is_trained = self.model_spec == study.run.model_spec and study.run.fitted
        self.search = study.run.model.search if is_trained else None

    def bound(
        self, name: str, value: Any, read: Callable[[Any], Any] = lambda typed: typed
    ) -> dict[str, Any]:
        self.drawn.add(name)
        shown = self.refused[name].typed if name in self.refused else value
        key = f"model-{name}" if name == "model" else f"model-{self.model_spec.model}-{name}"
        return widgets.bound(key, shown, lambda typed: model_draft.change(name, read(typed)))

    def field(self, place: Any, name: str, **more: Any) -> None:
        parameter, before = self.model_spec.parameters[name], self.model_spec.param(name)
        if parameter.offered:
            self.select(place, name, {parameter.hint: None, **dict(parameter.offered)})
            return
        # The command allows a share of the rows, which this field cannot show. It is left alone.
        if parameter.whole and isinstance(before, float):
            return
        kind, hint = int if parameter.whole else float, parameter.hint
        if is_searched := self.model_spec.search and name == self.model_spec.searched_parameter:
            before, hint = self.search and self.search.best, "by search"
        # The field has no limits of its own, since it would then keep its old value without a word.
        place.number_input(
            parameter.label,
            value=None,
            step=kind(1 if parameter.whole else 0.1),
            format="%d" if parameter.whole else "%g",
            placeholder=hint,
            disabled=is_searched,
            **self.bound(name, None if before in (None, math.inf) else kind(before)),
            **more,
        )

    def select(self, place: Any, name: str, options: dict[str, Value]) -> None:
        # None as an option would make the box one that can be cleared, so the options are the labels.
        before = self.model_spec.param(name)
        self.drawn.add(name)
        if before not in options.values():
            options = {**options, str(before): before}
        shown = next(label for label, value in options.items() if value == before)
        keywords = widgets.bound(
            f"model-{name}", shown, lambda label: model_draft.change(name, options[label])
        )
        place.selectbox(self.model_spec.parameters[name].label, list(options), **keywords)

    def model(self) -> None:
        names = {
            name: capitalised(family.label_for(len(self.classes)))
            for name, family in MODELS.items()
            if len(self.classes) > 2 or not family.is_for_many_classes or name == self.model_spec.model
        }
        st.selectbox(
            "Model", list(names), format_func=names.__getitem__, **self.bound("model", self.model_spec.model)
        )

    def linear(self) -> None:
        left, right = st.columns(2)
        labels = {name: capitalised(label) for name, label in PENALTY_LABELS.items()} | {"none": "None"}
        names = [name for name in labels if not (self.model_spec.search and name == "none")]
        penalty = self.model_spec.penalty
        left.selectbox("Penalty", names, format_func=labels.__getitem__, **self.bound("penalty", penalty))
        self.drawn |= {"l1_ratio", "C"}  # which make the penalty
        if penalty != "none":
            self.field(right, "C", help="Smaller is a stronger penalty.")
        if penalty == "elasticnet":
            label, share = self.model_spec.parameters["l1_ratio"].label, self.model_spec.param("l1_ratio")
            st.slider(label, min(0.05, share), max(0.95, share), step=0.05, **self.bound("l1_ratio", share))
        solvers = self.model_spec.solvers(len(self.classes))
        self.select(st, "solver", {"The fastest that converges": None, **{name: name for name in solvers}})
        with st.expander("Stopping and scaling"):
            for place, name in zip(st.columns(2), ("tol", "max_iter"), strict=True):
                self.field(place, name)
            if scale := self.model_spec.parameters.get("scale"):
                scales = self.model_spec.param("scale", True)
                st.toggle(scale.label, **self.bound("scale", scales, lambda is_on: None if is_on else False))

    def fields(self) -> None:
        names = [parameter.name for parameter in self.model_spec.family.parameters if parameter.label]
        for first in range(0, len(names), 2):
            for place, name in zip(st.columns(2), names[first:], strict=False):
                self.field(place, name)

    def class_weights(self) -> None:
        if self.model_spec.sampler.weighs_classes or "class_weight" not in self.model_spec.parameters:
            return
        self.drawn.add("class_weight")
        before = self.model_spec.param("class_weight")
        ways: dict[str, Value] = {"None": None, "Balanced": "balanced", "Typed": ((self.classes[-1], 5.0),)}
        way = {None: "None", "balanced": "Balanced"}.get(before, "Typed")
        choice = widgets.bound(
            "model-weights", way, lambda way: model_draft.change("class_weight", ways[way])
        )
        st.selectbox("Class weights", list(ways), **choice)
        if way == "Typed":
            typed = self.bound("class_weight", parameter_text("class_weight", before))
            st.text_input("Class:weight, with commas between", **typed)

    def others(self) -> None:
        """Names what the next run will have, though no control here shows it."""
        spec, named = self.model_spec, self.model_spec.parameters
        others = [
            f"{(named[name].label or name).lower()} {parameter_text(name, value)}"
            for name, value in spec.params
            if name not in self.drawn
        ]
        steps = spec.changed({"class_weight": None})
        if steps != steps.plain:
            others.insert(0, f"{steps.rebalancing}, from the Imbalance page")
        if others:
            text.aside(f"Also in force: {'; '.join(others)}.")

    def refusals(self) -> None:
        for name, refusal in self.refused.items():
            parameter = self.model_spec.parameters.get(name)
            text.warning(refusal.reason.replace(name, (parameter and parameter.label) or "Class weights", 1))


def train_button(label: str, model_spec: ModelSpec, **more: Any) -> None:
    """A button that trains this spec, whatever the form holds."""
    widgets.button(label, lambda: session.try_model(model_spec), **more)


def show(study: Study) -> ModelSpec:
    form = Form(study)
    with st.container(gap="xsmall"):
        form.model()
        (form.linear if form.model_spec.is_linear else form.fields)()
        form.class_weights()
        form.others()
    # It stays live with nothing changed, since a typed value arrives only with the click.
    widgets.button("Train", model_draft.train, type="primary", width="stretch")
    form.refusals()
    text.aside(
        "The present run is kept, to compare with."
        if form.model_spec != study.run.model_spec
        else "Change a setting to train another run."
    )
    return form.model_spec


def offer_convergence(study: Study) -> None:
    model_spec = study.run.required_model_spec
    for note in study.run.notes:
        if note.code == "not-converged":
            usual = model_spec.changed(dict.fromkeys(("scale", "solver", "tol", "max_iter")))
            can_reset = usual != model_spec and model_spec.param("max_iter", 0) < 1000
            fixed = usual if can_reset else usual.changed({"max_iter": 20_000})
            with st.container(horizontal=True, vertical_alignment="center"):
                text.warning(note.text)
                train_button("Fix it", fixed, disabled=fixed == model_spec)
