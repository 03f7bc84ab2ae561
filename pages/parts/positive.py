"""With three or more classes, a page about one threshold first needs one class."""

import streamlit as st

from core.rules.evaluation import BinaryEvaluation
from core.study.study import Study
from pages.parts import text, widgets
from pages.parts.state import session


def choose(label: str | None) -> None:
    session.attempt(positive=label)


def _open(key: str) -> None:
    choose(session.workspace().choices[key])
    session.go("threshold")


def menu(study: Study) -> None:
    with st.popover("One class against the rest"):
        classes, chosen = study.run.classes, study.objective.positive
        key = f"class-to-open-{classes.index(chosen) if chosen else None}"
        first, short = classes.index(chosen) if chosen else 0, text.short_names(classes)
        widgets.pick("Class to flag", classes, key, default=first, format_func=short, width=300)
        widgets.button("Open on the Threshold page", lambda: _open(key), type="primary")
        if study.objective.positive:
            text.aside(
                f"The other pages and the exports are on “{study.objective.positive}” against the rest."
            )
            st.button("Put them back on all classes", on_click=choose, args=(None,))


def against_rest(study: Study, purpose: str) -> BinaryEvaluation:
    if study.binary:
        return study.binary
    classes = study.run.classes
    text.answer(
        f"“{study.run.spec.target}” has {len(classes)} classes. {purpose}, so first pick a class to set"
        " against the rest."
    )
    bound = widgets.bound("class-to-flag", None, choose)
    st.selectbox("Class to flag", classes, None, text.short_names(classes), width=320, **bound)
    st.page_link("pages/classes.py", label="Or see all the classes together on the Classes page →")
    raise session.NotReady
