"""Beside the navigation: the table, class and model in force, and the ways back to earlier ones."""

from functools import partial

import streamlit as st

from core.study.study import Study
from core.wording import shortened
from pages.parts import text, widgets
from pages.parts.state import history, label_state, session

ALL_CLASSES = "All classes"
LONGEST_LINE = 56


def show() -> None:
    space, study = session.workspace(), session.shown_study()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        if study:
            _in_force(study)
        with st.popover("Change", key=f"change-{space.edition}"):
            if study:
                _choose_label(study)
                _choose_class(study)
            _recent()
        widgets.button("Undo", history.undo, key="undo", disabled=not (space.past or space.was_refused))
        if space.undone:
            widgets.button("Redo", history.redo, key="redo")


def _in_force(study: Study) -> None:
    names = (study.title, study.run.spec.target, study.binary.positive if study.binary else "")
    form = "{} · {} = {}" if study.binary else "{} · {}, all classes"
    full = form.format(*names)
    # Each name is cut, so that a long file name does not push the class out of view.
    brief = full if len(full) <= LONGEST_LINE else form.format(*(shortened(name, 18) for name in names))
    text.lines("in-force", (brief, study.run.label), f"{full} · {study.run.label}")


def _choose_label(study: Study) -> None:
    spec = study.config.spec
    labels = [label for label in spec.label_set if label == spec.target or study.other_labels.get(label)]
    if len(labels) > 1:
        presses = session.workspace().presses
        bound = widgets.bound(
            f"label-open-{hash(tuple(labels))}",
            spec.target,
            lambda label: presses.append(partial(label_state.open_label, label)),
        )
        st.selectbox("Label", labels, width=320, **bound)


def _choose_class(study: Study) -> None:
    run = study.run
    has_all = len(run.classes) > 2 and run.splits["tuning"].y_score.ndim > 1
    labels: list[str | None] = [None, *run.classes] if has_all else [*run.classes]
    short = text.short_names(run.classes)
    st.selectbox(
        "Class judged",
        range(len(labels)),
        format_func=lambda place: short(labels[place] or ALL_CLASSES),
        width=320,
        **widgets.bound(
            f"class-judged-{hash(tuple(labels))}",
            labels.index(study.binary.positive if study.binary else None),
            lambda place: session.attempt(positive=labels[place]),
        ),
    )


def _recent() -> None:
    drafts = history.others()
    text.aside("Recent studies" if drafts else "Other tables that you open will be listed here.")
    for place, draft in enumerate(drafts):
        assert draft.start
        sheet = draft.table.reading.sheet if draft.table else None
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, width=320):
            widgets.button("Reopen", partial(history.reopen, draft), key=f"recent-{place}")
            text.plain(" · ".join(filter(None, [draft.start.title, sheet, draft.start.config.spec.target])))
