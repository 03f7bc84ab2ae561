"""The Model page's settings. Each widget offers only what is valid beside those above it."""

import math
from typing import Any

import streamlit as st

from core.messages import InputError
from core.models.parameters import Value, parameter_text, parse_parameter
from core.models.spec import MODELS, PENALTY_LABELS, ModelSpec
from core.study.study import Study
from core.wording import capitalised
from pages.parts import text
from pages.parts.state import session


class Form:
    """Its widgets start from the run in hand, and start again when another takes its place."""

    def __init__(self, study: Study) -> None:
        self.study, self.model_spec, self.classes = study, study.run.required_model_spec, study.run.classes
        self.is_sound = True

    def key(self, name: str) -> str:
        return f"model-{name}-{self.study.run.key}"

    def set(self, name: str, value: Value, default: Value = None) -> None:
        try:
            if value != self.model_spec.param(name, default):
                self.model_spec = self.model_spec.changed({name: None if value == default else value})
        except InputError as error:
            label = self.model_spec.parameters[name].label or "Class weights"
            text.warning(error.text.replace(name, label, 1))
            self.is_sound = False

    def field(self, place: Any, name: str, **more: Any) -> None:
        parameter, before = self.model_spec.parameters[name], self.model_spec.param(name)
        if parameter.offered:
            options = {parameter.hint: None, **dict(parameter.offered)}
            self.select(
                place, name, options if before in options.values() else {**options, str(before): before}
            )
            return
        # The command allows a share of the rows, which this field cannot show. It is left alone.
        if parameter.whole and isinstance(before, float):
            return
        kind = int if parameter.whole else float
        # The field has no limits of its own, since it would then keep its old value without a word.
        typed = place.number_input(
            parameter.label,
            value=None if before in (None, math.inf) else kind(before),
            step=kind(1 if parameter.whole else 0.1),
            format="%d" if parameter.whole else "%g",
            placeholder=parameter.hint,
            disabled=self.model_spec.search and name == self.model_spec.searched_parameter,
            key=self.key(f"{name}-{parameter.label}"),
            **more,
        )
        self.set(name, typed)

    def select(self, place: Any, name: str, options: dict[str, Value]) -> None:
        # None as an option would make the box one that can be cleared, so the options are the labels.
        before, values = self.model_spec.param(name), list(options.values())
        index = values.index(before) if before in values else 0
        label = self.model_spec.parameters[name].label
        self.set(name, options[place.selectbox(label, list(options), index, key=self.key(f"{name}{values}"))])

    def model(self) -> None:
        names = {
            name: capitalised(family.label_for(len(self.classes)))
            for name, family in MODELS.items()
            if len(self.classes) > 2 or not family.is_for_many_classes or name == self.model_spec.model
        }
        index = list(names).index(self.model_spec.model)
        chosen = st.selectbox("Model", list(names), index, names.__getitem__, self.key("model"))
        if chosen != self.model_spec.model:
            self.model_spec = self.model_spec.changed(model=chosen, search=False)

    def linear(self) -> None:
        left, right = st.columns(2)
        labels = {name: capitalised(label) for name, label in PENALTY_LABELS.items()} | {"none": "None"}
        names = [name for name in labels if not (self.model_spec.search and name == "none")]
        index = names.index(self.model_spec.penalty)
        penalty = left.selectbox("Penalty", names, index, labels.__getitem__, self.key("penalty"))
        if penalty != self.model_spec.penalty:
            self.model_spec = self.model_spec.changed({"penalty": penalty})
            self.model_spec = self.model_spec.changed({"l1_ratio": self.model_spec.param("l1_ratio") or None})
        if penalty != "none":
            self.field(right, "C", help="Smaller is a stronger penalty.")
        if penalty == "elasticnet":
            label, share = self.model_spec.parameters["l1_ratio"].label, self.model_spec.param("l1_ratio")
            self.set("l1_ratio", st.slider(label, 0.05, 0.95, float(share), 0.05, key=self.key("mix")))
        solvers = self.model_spec.solvers(len(self.classes))
        self.select(st, "solver", {"The fastest that converges": None, **{name: name for name in solvers}})
        with st.expander("Stopping and scaling"):
            for place, name in zip(st.columns(2), ("tol", "max_iter"), strict=True):
                self.field(place, name)
            label, scales = self.model_spec.parameters["scale"].label, self.model_spec.param("scale", True)
            self.set("scale", st.toggle(label, scales, self.key("scale")), True)

    def fields(self) -> None:
        names = [parameter.name for parameter in self.model_spec.family.parameters if parameter.label]
        for first in range(0, len(names), 2):
            for place, name in zip(st.columns(2), names[first:], strict=False):
                self.field(place, name)

    def class_weights(self) -> None:
        if self.model_spec.sampler.weighs_classes:
            return
        before, ways = self.model_spec.param("class_weight"), ["None", "Balanced", "Typed"]
        index = {None: 0, "balanced": 1}.get(before, 2)
        typed = st.selectbox("Class weights", ways, index, key=self.key("weights")).lower()
        if typed == "typed":
            start = parameter_text("class_weight", before if index == 2 else ((self.classes[-1], 5.0),))
            typed = st.text_input("Class:weight, with commas between", start, key=self.key("typed"))
        self.set("class_weight", parse_parameter("class_weight", typed))


def train_button(label: str, model_spec: ModelSpec, **more: Any) -> None:
    """Not a callback, whose arguments are those of the last drawing and miss a value typed since."""
    if st.button(label, **more) and model_spec != session.study().run.model_spec:
        session.try_model(model_spec)
        st.rerun()


def show(study: Study) -> ModelSpec:
    form = Form(study)
    with st.container(gap="xsmall"):
        form.model()
        (form.linear if form.model_spec.is_linear else form.fields)()
        form.class_weights()
    is_changed = form.model_spec != study.run.model_spec
    # It stays live with nothing changed, since a typed value arrives only with the click.
    train_button(
        "Train",
        form.model_spec if form.is_sound else study.run.required_model_spec,
        type="primary",
        width="stretch",
    )
    text.aside(
        "The present run is kept, to compare with."
        if is_changed
        else "Change a setting to train another run."
    )
    return form.model_spec


def offer_convergence(study: Study) -> None:
    model_spec = study.run.required_model_spec
    for note in study.run.notes:
        if note.code == "not-converged":
            usual = model_spec.changed(dict.fromkeys(("scale", "solver", "tol", "max_iter")))
            fixed = (
                usual
                if usual != model_spec and model_spec.param("max_iter", 0) < 1000
                else usual.changed({"max_iter": 20_000})
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                text.warning(note.text)
                train_button("Fix it", fixed, disabled=fixed == model_spec)
