"""Choose a table, and say what to predict from it."""

import streamlit as st

from core.data.buckets import bucket_task
from core.data.samples import SAMPLES
from core.data.task import Problem
from core.messages import InputError
from core.study.study import Setup
from core.views.data import class_counts, reading_line, size_line, task_sentence
from pages.parts import text
from pages.parts.data import draft as drafts
from pages.parts.data import (
    feature_form,
    label_form,
    score_form,
    source_form,
    split_form,
    table_views,
    task_form,
    warehouse_form,
)

# The page's own controls already say these.
SHOWN_BY_CONTROLS = ("left-out", "sheet-chosen", "file-chosen")


def roles(setup: Setup, problem: Problem | None, refusal: InputError | None) -> str | None:
    if problem and bucket_task(setup.table):
        text.aside("This is a result of the warehouse query, so each column's role is known.")
        positive = task_form.choose_positive(setup, problem)
        score_form.choose_direction(setup)
        return positive
    task_form.choose_mode(setup)
    left, right = st.columns(2)
    with left:
        task_form.choose_target(setup)
    with right:
        positive = task_form.choose_positive(setup, problem) if problem else None
    if setup.task.has_own_scores:
        score_form.choose_scores(setup, problem)
        score_form.choose_direction(setup)
    elif refusal is None or refusal.code not in label_form.MENDABLE:
        feature_form.choose_features(setup, problem)
    return positive


def confirmation(setup: Setup, problem: Problem, positive: str | None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap="xsmall"):
            text.answer(task_sentence(problem, positive))
            text.aside(class_counts(problem))
        if st.button("Use these scores" if setup.task.has_own_scores else "Train", type="primary"):
            drafts.confirm(setup, positive)
            st.switch_page("pages/threshold.py" if positive else "pages/classes.py")
    text.notes(note for note in problem.notes if note.code not in SHOWN_BY_CONTROLS)


if st.session_state.pop("opened-study", False):
    st.switch_page("pages/threshold.py")

draft = drafts.current()
setup = None if draft.error else draft.setup
source, task = st.columns([2, 3], gap="large")
with source:
    st.subheader("Your table")
    source_form.choose_source(draft)
    with st.container(gap="xsmall"):
        if draft.reread:
            source_form.choose_part(draft)
        if setup:
            text.plain(size_line(setup.table))
            if how := reading_line(setup.table):
                text.aside(how)
            text.notes(note for note in setup.table.notes if note.code not in SHOWN_BY_CONTROLS)
            if about := SAMPLES.get(setup.sample or ""):
                text.aside(f"{about.about} Data: {about.credit}.")
    if draft.reread and not draft.error:
        source_form.correct_reading(draft)

problem = positive = None
with task:
    if draft.error:
        st.subheader("How should this be read?")
        text.problem(draft.error)
        source_form.correct_reading(draft)
        if drafts.last_draft():
            st.button("Go back to my last table", on_click=drafts.give_up_file)
    elif setup:
        found = drafts.checked(setup)
        problem, refusal = (None, found) if isinstance(found, InputError) else (found, None)
        st.subheader("What to predict")
        # Each part has a container of its own, so that an open section stays open as the others change.
        with st.container():
            positive = roles(setup, problem, refusal)
        with st.container(gap="xsmall"):
            if problem:
                confirmation(setup, problem, positive)
            else:
                text.problem(str(refusal))
        if not (problem and bucket_task(setup.table)):
            with st.container():
                label_form.mend_label(setup, refusal)
            split_form.choose_split_and_weights(setup)
    else:
        text.aside("The study in hand was saved without its table. Upload a table or pick a sample.")

warehouse_form.show(setup, positive)
if setup:
    table_views.show(setup, problem)
