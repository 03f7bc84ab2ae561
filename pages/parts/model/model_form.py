"""The Model page's settings. Each widget offers only what is valid beside those above it."""

import math
from typing import Any

import streamlit as st

from core.models.estimators import solvers_for
from core.models.spec import LARGEST, MODELS, PENALTIES, Value
from core.study.study import Study
from core.wording import capitalised
from pages.parts import text
from pages.parts.state import session

PENALTY_LABELS = {"l2": "L2", "l1": "L1", "elasticnet": "Elastic net", "none": "None"}
TREE_FIELDS = {
    "max_depth": ("Depth", 1, "no limit"),
    "min_samples_leaf": ("Smallest leaf", 1, "automatic"),
    "min_samples_split": ("Smallest split", 2, "2"),
    "max_leaf_nodes": ("Most leaves", 2, "no limit"),
}
FEATURES_PER_SPLIT: dict[Value, str] = {
    None: "Usual",
    "sqrt": "Square root",
    "log2": "Log 2",
    0.5: "Half",
    1.0: "All",
}


class Form:
    """Its widgets start from the run in hand, and start again when another takes its place."""

    def __init__(self, study: Study) -> None:
        self.study, self.model_spec, self.classes = study, study.run.required_model_spec, study.run.classes

    def key(self, name: str) -> str:
        return f"model-{name}-{self.study.run.key}"

    def set(self, name: str, value: Value, default: Value = None) -> None:
        if value != self.model_spec.param(name, default):
            self.model_spec = self.model_spec.changed({name: None if value == default else value})

    def number(self, place: Any, name: str, label: str, least: float, hint: str, **more: Any) -> None:
        before = self.study.run.required_model_spec.param(name)
        # A value that the command allows and this field cannot show, such as a share of rows, is left alone.
        if (
            before is not None
            and before != math.inf
            and not (before >= least and isinstance(before, int | type(least)))
        ):
            return
        start = None if before in (None, math.inf) else type(least)(before)
        self.set(
            name, place.number_input(label, least, value=start, placeholder=hint, key=self.key(name), **more)
        )

    def select(self, place: Any, name: str, label: str, options: dict[Value, str]) -> None:
        # None as an option would make the box one that can be cleared.
        values = {label: value for value, label in options.items()}
        before = self.model_spec.param(name)
        if name == "max_features" and before not in options:
            values[str(before)] = before
        index = list(values.values()).index(before) if before in values.values() else 0
        self.set(
            name, values[place.selectbox(label, list(values), index, key=self.key(f"{name}{list(values)}"))]
        )

    def model(self) -> None:
        is_many = len(self.classes) > 2
        names = {
            name: capitalised(label)
            for name, label in MODELS.items()
            if is_many or name not in ("ovr", "ovo")
        }
        names |= {"logistic": "Softmax"} if is_many else {}
        index = list(names).index(self.model_spec.model) if self.model_spec.model in names else 0
        chosen = st.selectbox("Model", list(names), index, names.__getitem__, self.key("model"))
        if chosen != self.model_spec.model:
            self.model_spec = self.model_spec.changed(model=chosen, search=False)

    def linear(self) -> None:
        left, right = st.columns(2)
        penalties = [name for name in PENALTY_LABELS if not (self.model_spec.search and name == "none")]
        penalty = left.selectbox(
            "Penalty",
            penalties,
            penalties.index(self.model_spec.penalty),
            PENALTY_LABELS.__getitem__,
            self.key("penalty"),
        )
        if penalty != self.model_spec.penalty:
            self.model_spec = self.model_spec.changed({"C": None, **PENALTIES[penalty]})
            self.model_spec = self.model_spec.changed({"l1_ratio": self.model_spec.param("l1_ratio") or None})
        if penalty != "none":
            self.number(
                right,
                "C",
                "C",
                1e-9,
                "1",
                format="%g",
                disabled=self.model_spec.search,
                help="Smaller is a stronger penalty.",
            )
        if penalty == "elasticnet":
            self.set(
                "l1_ratio",
                st.slider(
                    "Share of L1",
                    0.05,
                    0.95,
                    float(self.model_spec.param("l1_ratio")),
                    0.05,
                    key=self.key("mix"),
                ),
            )
        solvers = solvers_for(self.model_spec, len(self.classes))
        self.select(
            st, "solver", "Solver", {None: "The fastest that converges", **{name: name for name in solvers}}
        )
        with st.expander("Stopping and scaling"):
            left, right = st.columns(2)
            self.number(left, "tol", "Tolerance", 1e-12, "automatic", format="%g")
            self.number(right, "max_iter", "Iterations", 1, "1000", max_value=LARGEST["max_iter"])
            self.set(
                "scale",
                st.toggle("Standardise numbers", self.model_spec.param("scale", True), self.key("scale")),
                True,
            )

    def trees(self) -> None:
        places = [place for _ in range(3) for place in st.columns(2)]
        for place, (name, (label, least, hint)) in zip(places, TREE_FIELDS.items(), strict=False):
            self.number(
                place, name, label, least, hint, disabled=name == "max_depth" and self.model_spec.search
            )
        self.select(places[4], "max_features", "Features per split", FEATURES_PER_SPLIT)
        if self.model_spec.model == "forest":
            self.number(places[5], "n_estimators", "Trees", 1, "100", max_value=LARGEST["n_estimators"])

    def class_weights(self) -> None:
        if self.model_spec.imbalance == "weights":
            return
        before, ways = self.model_spec.param("class_weight"), ["None", "Balanced", "Typed"]
        way = st.selectbox(
            "Class weights", ways, {None: 0, "balanced": 1}.get(before, 2), key=self.key("weights")
        )
        typed = before if before not in (None, "balanced") else f"{self.classes[-1]}:5"
        if way == "Typed":
            typed = st.text_input("Class:weight, with commas between", typed, key=self.key("typed"))
        self.set("class_weight", {"None": None, "Balanced": "balanced"}.get(way, typed))


def show(study: Study) -> None:
    form = Form(study)
    with st.container(gap="xsmall"):
        form.model()
        (form.linear if form.model_spec.is_linear else form.trees)()
        form.class_weights()
    is_changed = form.model_spec != study.run.model_spec
    st.button(
        "Train",
        type="primary",
        disabled=not is_changed,
        width="stretch",
        on_click=session.try_model,
        args=(form.model_spec,),
    )
    text.aside(
        "The present run is kept, to compare with."
        if is_changed
        else "Change a setting to train another run."
    )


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
                st.button("Fix it", on_click=session.try_model, args=(fixed,), disabled=fixed == model_spec)
