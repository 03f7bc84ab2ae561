"""Which columns are the labels, where a row has several."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.guesses.label_pairs import yes_or_no_columns
from core.labels.label_options import with_label_set
from core.labels.label_set import MOST_LABELS, LabelSet, has_several_labels
from core.study.study import Study
from core.wording import counted, listed
from pages.parts import text
from pages.parts.data import draft as drafts
from pages.parts.state import history

MOST_LISTED = 8


def _edit(change: Callable[[Study], Study]) -> None:
    draft = drafts.current()
    history.show_draft(replace(draft, edits=(*draft.edits, lambda start: (change(start), ()))))


def _use_labels(labels: list[str]) -> None:
    if labels:
        _edit(lambda study: with_label_set(study, tuple(labels), {}))


def shown_labels() -> list[str]:
    """The labels that the page's other controls can be about. There are none beside a single target."""
    study = drafts.shown()
    return list(LabelSet.of(study).studies) if has_several_labels(study) else []


def choose_shown(labels: list[str]) -> None:
    def show(label: str) -> None:
        _edit(lambda study: LabelSet.of(study).opened(label))

    bound = drafts.bound("label-shown", drafts.shown().config.spec.target, show)
    st.selectbox("Label shown", labels, help="Its positive class and its score are its own.", **bound)


def choose_labels() -> None:
    study = drafts.shown()
    spec, is_several = study.config.spec, has_several_labels(study)
    chosen = list(spec.label_set) if is_several else [spec.target]
    offered = list(dict.fromkeys([*chosen, *yes_or_no_columns(study.config.table)]))
    if len(offered) < 2:
        return
    with st.expander("Several labels a row", expanded=is_several):
        st.multiselect(
            "Labels", offered, max_selections=MOST_LABELS, **drafts.bound("labels", chosen, _use_labels)
        )
        text.aside(
            _sentence(LabelSet.of(study))
            if is_several
            else "Add yes-or-no columns, to give each a threshold."
        )


def _sentence(labels: LabelSet) -> str:
    if not labels.first.config.spec.has_own_scores:
        return f"A model is trained for each of the {counted(len(labels.studies), 'label')}, on one split."
    pairs = [
        f"“{label}” by “{study.config.spec.score_columns[0]}”" for label, study in labels.studies.items()
    ]
    return f"Each is scored by its own column: {listed(pairs, most=MOST_LISTED)}."
