"""Choose a table, and say what to predict from it."""

import streamlit as st

from core.messages import InputError
from core.views.data import class_counts, task_sentence
from pages.parts import draft as drafts
from pages.parts import source_form, table_views, text
from pages.parts.task_form import TaskForm

LABEL_REFUSALS = ("label-or-blank", "small-class", "measurement", "too-many-classes")

if st.session_state.pop("opened-study", False):
    st.switch_page("pages/threshold.py")

draft = drafts.current()
source, roles = st.columns([2, 3], gap="large")
with source:
    st.subheader("Your table")
    source_form.choose_source(draft)
    if draft.error:
        text.problem(draft.error)
    if draft.reread:
        source_form.correct_reading(draft)

if setup := draft.setup:
    found = drafts.checked(setup)
    problem, refusal = (None, found) if isinstance(found, InputError) else (found, None)
    form, positive = TaskForm(setup, draft.edition), None
    with roles:
        st.subheader("What to predict")
        form.mode()
        left, right = st.columns(2)
        with left:
            form.target()
        if problem:
            with right:
                positive = form.positive(problem)
        if setup.task.has_own_scores:
            form.scores(problem)
        else:
            form.features()
        if refusal:
            text.problem(str(refusal))
        if problem:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                with st.container(gap="xsmall"):
                    text.answer(task_sentence(problem, positive))
                    text.aside(class_counts(problem))
                if st.button("Use these scores" if setup.task.has_own_scores else "Train", type="primary"):
                    drafts.confirm(setup, positive)
                    st.switch_page("pages/threshold.py" if positive else "pages/classes.py")
            text.notes(note for note in problem.notes if note.severity == "warning")
        with st.expander("Mend the label", expanded=bool(refusal and refusal.code in LABEL_REFUSALS)):
            form.mend_label(refusal)
        with st.expander("Split and weights"):
            form.split_and_weights()
    with source:
        text.notes(
            note
            for note in (*setup.table.notes, *(problem.notes if problem else ()))
            if note.severity != "warning"
        )
        text.notes(note for note in setup.table.notes if note.severity == "warning")
    table_views.show(setup, problem)
