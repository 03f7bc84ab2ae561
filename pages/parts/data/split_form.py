"""How the rows are split, and how much each one counts."""

from typing import Any

import streamlit as st

from core.study.config import StudyConfig
from pages.parts.data import draft as drafts
from pages.parts.data.spec_form import number_columns

AT_RANDOM = "At random"
SPLITS = {"By my train/test column": "split_column", "By group": "split_group", "By time": "split_time"}


def choose_split_and_weights(config: StudyConfig) -> None:
    spec, numbers = config.spec, number_columns(config)
    others = [name for name in config.table.frame if name != spec.target]
    with st.expander("Counts, weights and groups" if spec.has_own_scores else "Split and weights"):
        left, right = st.columns(2)
        with left:
            if spec.has_own_scores:
                _column(config, "Group, such as a customer", "split_group", others)
            else:
                _split(config, others)
            seed = drafts.bound("seed", spec.seed, lambda seed: drafts.change(seed=seed))
            st.number_input("Seed", 0, 2**32 - 1, **seed)
        with right:
            _column(
                config, "Count, where a row stands for many", "count", numbers, disabled=bool(spec.weight)
            )
            _column(config, "Sampling weight of each row", "weight", numbers, disabled=bool(spec.count))


def _column(config: StudyConfig, label: str, field: str, columns: list[str], **more: Any) -> None:
    chosen = getattr(config.spec, field)
    st.selectbox(
        label,
        list(dict.fromkeys([*columns, *filter(None, [chosen])])),
        None,
        placeholder="None",
        **drafts.bound(field, chosen, lambda name: drafts.change(**{field: name})),
        **more,
    )


def _split(config: StudyConfig, columns: list[str]) -> None:
    in_force = next((way for way, field in SPLITS.items() if getattr(config.spec, field)), None)
    awaiting = f"split-awaiting-column-{drafts.current().edition}"

    def use(way: str) -> None:
        st.session_state[awaiting] = way
        drafts.change(**dict.fromkeys(SPLITS.values()))

    way = in_force or st.session_state.get(awaiting, AT_RANDOM)
    st.selectbox("Split", [AT_RANDOM, *SPLITS], **drafts.bound("split", way, use))
    if way != AT_RANDOM:
        _column(config, "Column to split by", SPLITS[way], columns)
