"""Choose a table, and say what to predict from it."""

import streamlit as st

from core.data.samples import SAMPLES
from core.dataset.buckets import bucket_spec
from core.dataset.dataset import Dataset
from core.dataset.split_marks import marks_of_test_file
from core.guesses.preparation import Prepared
from core.messages import InputError
from core.study.config import StudyConfig
from core.views.data import class_counts, reading_line, size_line, spec_sentence, split_sentence
from pages.parts import text, widgets
from pages.parts.data import (
    assumptions,
    feature_form,
    label_form,
    label_set_form,
    score_form,
    source_form,
    spec_form,
    split_form,
    table_views,
    warehouse_form,
)
from pages.parts.data import draft as drafts
from pages.parts.state import history, session

# The page's own controls already say these.
SHOWN_BY_CONTROLS = ("sheet-chosen", "file-chosen")
NO_COLUMN = "Choose the column to split by, under “Split and weights”."


def roles(config: StudyConfig, dataset: Dataset | None, refusal: InputError | None) -> str | None:
    if dataset and bucket_spec(config.table):
        text.aside("This is a result of the warehouse query, so each column's role is known.")
        positive = spec_form.choose_positive(config, dataset)
        score_form.choose_direction(config)
        return positive
    spec_form.choose_mode(config)
    left, right = st.columns(2)
    with left:
        if labels := label_set_form.shown_labels():
            label_set_form.choose_shown(labels)
        else:
            spec_form.choose_target(config)
    with right:
        positive = spec_form.choose_positive(config, dataset) if dataset else None
    if config.spec.has_own_scores:
        score_form.choose_scores(config, dataset)
        score_form.choose_order(config, dataset, refusal)
        score_form.choose_direction(config)
    elif refusal is None or refusal.code not in label_form.MENDABLE:
        feature_form.choose_features(config, dataset)
    return positive


def confirmation(config: StudyConfig, prepared: Prepared, positive: str | None) -> None:
    dataset, is_awaited = prepared.dataset, drafts.current().awaited_split is not None
    assumptions.ask(config, prepared)
    split = "Test on the second file's rows." if marks_of_test_file(config.table) else split_sentence(dataset)
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", wrap=False, key="beside-confirm"
    ):
        with st.container(gap="xsmall"):
            text.answer(spec_sentence(dataset, positive))
            text.aside(NO_COLUMN if is_awaited else f"{split} {class_counts(dataset)}")
        widgets.button(
            "Use these scores" if config.spec.has_own_scores else "Train",
            lambda: drafts.confirm(spec_form.positive_in),
            type="primary",
            disabled=is_awaited or bool(prepared.questions),
        )
    assumptions.show(config, prepared)


draft = drafts.current()
study = None if draft.error else drafts.drafted(draft)
config = study.config if study else None
source, spec = st.columns([2, 3], gap="large")
with source:
    st.subheader("Your table")
    source_form.choose_source(draft)
    with st.container(gap="xsmall"):
        if draft.reread:
            source_form.choose_part(draft)
        if config:
            text.plain(size_line(config.table))
            if how := reading_line(config.table):
                text.aside(how)
            text.notes(note for note in config.table.notes if note.code not in SHOWN_BY_CONTROLS)
            if about := SAMPLES.get(config.sample or ""):
                text.aside(f"{about.about} Data: {about.credit}.")
    if draft.reread and not draft.error:
        source_form.correct_reading(draft)
        source_form.add_labels(draft)
    st.page_link("pages/calculator.py", label="I only have a confusion matrix →")

dataset = positive = None
with spec:
    if draft.error:
        st.subheader("How should this be read?")
        text.error(draft.error)
        source_form.correct_reading(draft)
        if recent := session.workspace().recent:
            widgets.button("Go back to my last table", lambda: history.show_draft(recent[0]))
    elif config:
        found = drafts.checked(config)
        dataset, refusal = (None, found) if isinstance(found, InputError) else (found.dataset, None)
        st.subheader("What to predict")
        # Each part has a container of its own, so that an open section stays open as the others change.
        with st.container():
            positive = roles(config, dataset, refusal)
        with st.container(gap="xsmall"):
            if isinstance(found, InputError):
                text.error(found.text)
            else:
                confirmation(config, found, positive)
        if not (dataset and bucket_spec(config.table)):
            with st.container():
                label_form.mend_label(config, refusal)
            with st.container():
                label_set_form.choose_labels()
            split_form.choose_split_and_weights(config, dataset, refusal)
            if config.spec.compare or not config.spec.has_own_scores:
                score_form.choose_compared(config, dataset, refusal)
    else:
        text.aside("The current study was saved without its table. Upload a table or pick a sample.")

warehouse_form.show()
if config:
    table_views.show(config, dataset)
