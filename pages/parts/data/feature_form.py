"""The columns that are left out, each with its reason and a way to keep it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.data.samples import SAMPLES
from core.dataset.dataset import Dataset
from core.guesses.roles import feature_roles
from core.study.config import StudyConfig
from core.wording import counted
from pages.parts import text
from pages.parts.data import draft as drafts

MOST_NAMED = 5  # for one reason


def reasons(config: StudyConfig, left_out: dict[str, str]) -> dict[str, str]:
    own = SAMPLES[config.sample].reasons if config.sample else {}
    return {name: own.get(name, reason) for name, reason in left_out.items()}


def choose_features(config: StudyConfig, dataset: Dataset | None) -> None:
    features, left_out = (
        (dataset.features, dataset.left_out) if dataset else feature_roles(config.table, config.full_spec)
    )

    def move(name: str | None, *, keep: bool) -> None:
        if name is not None:
            drafts.change(**{"keep" if keep else "drop": name})

    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons(config, left_out).items():
        # The marks that tell a second file's rows apart are not one of the user's columns.
        if not (drafts.current().without_test_file and name == config.spec.split_column):
            by_reason.setdefault(reason, []).append(name)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for reason, names in by_reason.items():
            if len(names) > MOST_NAMED:
                text.aside(f"{counted(len(names), 'column')} are left out: {reason}")
                _pick("Keep one of them", names, f"keep-{reason}", partial(move, keep=True))
                continue
            for name in names:
                with st.container(
                    horizontal=True, vertical_alignment="center", gap="xsmall", width=340, wrap=False
                ):
                    st.button("Keep", f"keep-column-{name}", on_click=partial(move, name, keep=True))
                    text.aside(f"“{name}” is left out: {reason}")
        _pick("Leave out a column", list(features), "drop", partial(move, keep=False))


def _pick(label: str, columns: list[str], key: str, react: Callable[[str | None], None]) -> None:
    st.selectbox(
        label,
        columns,
        None,
        placeholder=label,
        label_visibility="collapsed",
        width=200,
        **drafts.bound(key, None, react),
    )
