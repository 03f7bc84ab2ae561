"""The controls that leave a column out, and bring one back."""

from functools import partial

import streamlit as st

from core.data.samples import SAMPLES
from core.dataset.columns import feature_roles
from core.dataset.dataset import Dataset
from core.dataset.split_marks import marks_of_test_file
from core.study.config import StudyConfig
from core.wording import counted
from pages.parts import text
from pages.parts.data import draft as drafts

MOST_NAMED = 5  # for one reason


def reasons(config: StudyConfig, left_out: dict[str, str]) -> dict[str, str]:
    own = SAMPLES[config.sample].reasons if config.sample else {}
    return {name: own.get(name, reason) for name, reason in left_out.items()}


def choose_features(config: StudyConfig, dataset: Dataset | None) -> None:
    """It shows the columns that the user's own options leave out. The others are among the assumptions."""
    features, left_out = feature_roles(config.table, config.full_spec)
    left_out.pop(marks_of_test_file(config.table) or "", None)  # it is not the user's column
    left_out = {name: reason for name, reason in left_out.items() if name not in config.spec.label_set}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for reason, names in _by_reason(reasons(config, left_out)).items():
            if len(names) > MOST_NAMED:
                _keep_one(reason, names)
                continue
            for name in names:
                with st.container(
                    horizontal=True, vertical_alignment="center", gap="xsmall", width=340, wrap=False
                ):
                    st.button("Keep", f"keep-column-{name}", on_click=partial(drafts.change, keep=name))
                    text.aside(f"“{name}” is left out: {reason}")
        _pick("Leave out a column", list(dataset.features if dataset else features), "drop", "drop")


def many_left_out(dataset: Dataset) -> dict[str, list[str]]:
    """By reason, the columns that a guess leaves out, where they are too many for a line each."""
    guessed = {name: why for name, why in dataset.spec.non_features if dataset.left_out.get(name) == why}
    return {reason: names for reason, names in _by_reason(guessed).items() if len(names) > MOST_NAMED}


def keep_one_of_many(dataset: Dataset) -> None:
    for reason, names in many_left_out(dataset).items():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            _keep_one(reason, names)


def _by_reason(left_out: dict[str, str]) -> dict[str, list[str]]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    return by_reason


def _keep_one(reason: str, names: list[str]) -> None:
    text.aside(f"{counted(len(names), 'column')} are left out: {reason}")
    _pick("Keep one of them", names, f"keep-{reason}", "keep")


def _pick(label: str, columns: list[str], key: str, option: str) -> None:
    def use(name: str | None) -> None:
        if name is not None:
            drafts.change(**{option: name})

    bound = drafts.bound(key, None, use)
    st.selectbox(label, columns, None, placeholder=label, label_visibility="collapsed", width=200, **bound)
