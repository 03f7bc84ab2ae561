"""How the rows are split, and how much each one counts."""

from typing import Any

import numpy as np
import streamlit as st

from core.dataset.dataset import Dataset, DataSpec
from core.dataset.split_marks import marks_in
from core.dataset.subsampling import FEWEST_ROWS
from core.messages import InputError
from core.study.config import StudyConfig
from pages.parts import text, widgets
from pages.parts.data import draft as drafts
from pages.parts.data import uploads
from pages.parts.data.spec_form import number_columns

WAYS = {"split_column": "By my train/test column", "split_group": "By group", "split_time": "By time"}
MOST_MARKS = 50


def choose_split_and_weights(
    config: StudyConfig, dataset: Dataset | None, refusal: InputError | None
) -> None:
    spec, numbers, draft = config.spec, number_columns(config), drafts.current()
    is_asked = bool(draft.awaited_split or (refusal and refusal.code.startswith("split")))
    # Once open it stays so, or it would fold away while it is being filled in.
    with st.expander("Split and weights", expanded=widgets.once_true("split-open", is_asked)):
        left, right = st.columns(2)
        with left:
            if draft.without_test_file:
                text.aside("The second file's rows are the test rows.")
                widgets.button("Remove the test file", uploads.drop_test_file)
            else:
                _split(config, dataset.spec if dataset else spec)
            seed = drafts.bound("seed", spec.seed, lambda seed: drafts.change(seed=seed))
            st.number_input("Seed", 0, 2**32 - 1, **seed)
        with right:
            _column("Count, where a row stands for many", "count", spec, numbers, disabled=bool(spec.weight))
            _column("Sampling weight of each row", "weight", spec, numbers, disabled=bool(spec.count))
            most = drafts.bound("max_rows", spec.max_rows, lambda rows: drafts.change(max_rows=rows))
            st.number_input(
                "Rows in a random sample", FEWEST_ROWS, value=None, step=1000, placeholder="All rows", **most
            )
        if not draft.without_test_file:
            widgets.upload("Or give the test rows as a second file", "test-file", uploads.use_test_file)


def _column(label: str, option: str, spec: DataSpec, columns: list[str], **more: Any) -> None:
    def use(name: str | None) -> None:
        if option in WAYS:
            drafts.change(**{option: name}, awaited_split=None if name else option)
        else:
            drafts.change(**{option: name})

    chosen = None if drafts.current().awaited_split == option else getattr(spec, option)
    names = list(dict.fromkeys([*columns, *filter(None, [chosen])]))
    st.selectbox(label, names, None, placeholder="None", **drafts.bound(option, chosen, use), **more)


def _split(config: StudyConfig, in_force: DataSpec) -> None:
    """`in_force` has the marks or groups that the table itself suggested."""
    rules, is_own = config.table.rules, in_force.has_own_scores
    ways = {"split_random": "No test rows" if is_own else "At random", **WAYS}
    # Beside own scores, a group that was only guessed holds no rows out.
    set_ways = [way for way in ("split_column", "split_time", "split_group") if getattr(in_force, way)]
    way = drafts.current().awaited_split or (set_ways[0] if set_ways and in_force.has_test_rows else None)

    def use(chosen: str) -> None:
        dates = [name for name, rule in rules.items() if rule.kind == "date"]
        if chosen == "split_random":
            drafts.change(split_random=True, test_value=None, awaited_split=None)
        elif chosen == "split_time" and len(dates) == 1:
            drafts.change(split_time=dates[0], awaited_split=None)
        else:
            drafts.change(**dict.fromkeys(WAYS), awaited_split=chosen)

    shown = drafts.bound(f"split-{is_own}", way or "split_random", use)
    st.selectbox("Split", list(ways), format_func=ways.__getitem__, **shown)
    if way is None:
        return
    _column("Column to split by", way, in_force, [name for name in rules if name != in_force.target])
    if drafts.current().awaited_split:
        return
    if getattr(in_force, way) in in_force.guessed:
        text.aside("This is the default for this table.")
    if way == "split_column" and in_force.split_column:
        _test_marks(config, in_force.split_column)


def _test_marks(config: StudyConfig, column: str) -> None:
    found = marks_in(config.table, column, np.arange(len(config.table.frame)))[1]
    marks, chosen = [mark for mark in found.values() if mark], list(config.spec.test_values)
    if len(marks) <= MOST_MARKS:
        st.multiselect(
            "Marks that mean test",
            list(dict.fromkeys([*marks, *chosen])),
            placeholder="Work it out from their words",
            **drafts.bound("marks", chosen, lambda some: drafts.change(split_column=column, test_value=some)),
        )
