"""How the rows are split, and how much each one counts."""

from typing import Any

import streamlit as st

from core.study.study import Setup
from pages.parts.data import draft as drafts
from pages.parts.data.task_form import number_columns

AT_RANDOM = "At random"
SPLITS = {"By my train/test column": "split_column", "By group": "split_group", "By time": "split_time"}


def choose_split_and_weights(setup: Setup) -> None:
    task, numbers = setup.task, number_columns(setup)
    others = [name for name in setup.table.frame if name != task.target]
    with st.expander("Counts, weights and groups" if task.has_own_scores else "Split and weights"):
        left, right = st.columns(2)
        with left:
            if task.has_own_scores:
                _column(setup, "Group, such as a customer", "split_group", others)
            else:
                _split(setup, others)
            seed = drafts.bound("seed", task.seed, lambda seed: drafts.change_task(seed=seed))
            st.number_input("Seed", 0, 2**32 - 1, **seed)
        with right:
            _column(setup, "Count, where a row stands for many", "count", numbers, disabled=bool(task.weight))
            _column(setup, "Sampling weight of each row", "weight", numbers, disabled=bool(task.count))


def _column(setup: Setup, label: str, field: str, columns: list[str], **more: Any) -> None:
    chosen = getattr(setup.task, field)
    st.selectbox(
        label,
        list(dict.fromkeys([*columns, *filter(None, [chosen])])),
        None,
        placeholder="None",
        **drafts.bound(field, chosen, lambda name: drafts.change_task(**{field: name})),
        **more,
    )


def _split(setup: Setup, columns: list[str]) -> None:
    in_force = next((way for way, field in SPLITS.items() if getattr(setup.task, field)), None)
    awaiting = f"split-awaiting-column-{drafts.current().edition}"

    def use(way: str) -> None:
        st.session_state[awaiting] = way
        drafts.change_task(**dict.fromkeys(SPLITS.values()))

    way = in_force or st.session_state.get(awaiting, AT_RANDOM)
    st.selectbox("Split", [AT_RANDOM, *SPLITS], **drafts.bound("split", way, use))
    if way != AT_RANDOM:
        _column(setup, "Column to split by", SPLITS[way], columns)
