"""Several labels a row: a threshold for each, and their averages."""

import streamlit as st

from core.labels.averages import QUESTION, each_or_one
from core.messages import InputError
from core.views.explorer.bundle import styles
from core.views.explorer.label_strips import form_for_all, strips_scene, strips_state
from pages.parts import explorer, text, widgets
from pages.parts.label_edits import FORM
from pages.parts.state import label_state, refusals, session

session.study()
if not label_state.has_several():
    text.answer("This study has one label.")
    st.page_link("pages/data.py", label="Choose several on the Data page →")
    raise session.NotReady
try:
    labels = label_state.current()
except InputError as error:
    text.error(error.text)
    if error.code == label_state.STOPPED:
        widgets.button("Train them", label_state.train_again, type="primary")
    st.page_link("pages/data.py", label="Mend or remove a label on the Data page →")
    raise session.NotReady from None

split = "tuning"
with st.container(horizontal=True, vertical_alignment="center"):
    text.answer(
        f"Each of the {len(labels.studies)} labels has its own threshold. Drag one, or open it by its name."
    )
    if "test" in labels.splits:
        split = widgets.switch("Rows shown", labels.splits, "rows", format_func=str.capitalize)
if split == "test":
    label_state.saw_test_rows_of(labels)
    text.plain(f"{QUESTION} {each_or_one(labels)['answer']}")

form = form_for_all(labels)
with st.container():
    if refused := refusals.mark(FORM, [*form["main"], *form["more"]]):
        text.error(refused)
explorer.show(
    "labels",
    strips_scene(labels, split),
    strips_state(labels, split, form=form),
    study=session.study(),
    mount="labels_mount",
    more_styles=styles("labels"),
)
with st.container(key="small-print", gap="xsmall"):
    if split == "tuning":
        has_test = "test" in labels.splits
        text.plain(
            f"{QUESTION} {'Show the test rows to see.' if has_test else each_or_one(labels)['answer']}"
        )
    text.notes(labels.notes)
