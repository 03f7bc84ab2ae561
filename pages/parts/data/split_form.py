"""How the rows are split, and how much each one counts."""

from typing import Any

import numpy as np
import streamlit as st

from core.dataset.assembly import FEWEST_ROWS
from core.dataset.dataset import USUAL_TEST_SHARE, Dataset, DataSpec
from core.dataset.split_marks import marks_in, marks_of_test_file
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
    in_force = dataset.spec if dataset else spec
    is_asked = bool(draft.awaited_split or (refusal and refusal.code.startswith("split")))
    # Once open it stays so, or it would fold away while it is being filled in.
    with st.expander("Split and weights", expanded=widgets.once_true("split-open", is_asked)):
        left, right = st.columns(2)
        with left:
            if has_test_file := marks_of_test_file(config.table):
                by = in_force.split_time or in_force.split_group
                text.aside(
                    "The second file's rows are the test rows." + (f" Folds follow “{by}”." if by else "")
                )
                if draft.test_rows:
                    widgets.button("Remove the test file", uploads.drop_test_file)
            else:
                _split(config, in_force)
            seed = drafts.bound("seed", spec.seed, lambda seed: drafts.change(seed=seed))
            st.number_input("Seed", 0, 2**32 - 1, **seed)
        with right:
            _column(
                "Count, where a row stands for many", "count", in_force, numbers, disabled=bool(spec.weight)
            )
            _column("Sampling weight of each row", "weight", spec, numbers, disabled=bool(spec.count))
            most = drafts.bound("max_rows", spec.max_rows, lambda rows: drafts.change(max_rows=rows))
            st.number_input(
                "Rows in a random sample", FEWEST_ROWS, value=None, step=1000, placeholder="All rows", **most
            )
        if not has_test_file:
            widgets.upload("Or give the test rows as a second file", "test-file", uploads.use_test_file)
            if others := [
                sheet for sheet in draft.parts[1] if draft.reread and sheet != config.table.reading.sheet
            ]:
                bound = drafts.bound("test-sheet", None, uploads.use_test_sheet)
                st.selectbox("Or take them from another sheet", others, None, placeholder="None", **bound)


def _column(label: str, option: str, spec: DataSpec, columns: list[str], **more: Any) -> None:
    def use(name: str | None) -> None:
        if option in WAYS:
            drafts.change(**{option: name}, awaited_split=None if name else option)
        elif name is None and chosen and not getattr(drafts.shown().config.spec, option):
            drafts.change(keep=chosen)  # it was only guessed
        else:
            drafts.change(**{option: name})

    chosen = None if drafts.current().awaited_split == option else getattr(spec, option)
    names = list(dict.fromkeys([*columns, *filter(None, [chosen])]))
    st.selectbox(label, names, None, placeholder="None", **drafts.bound(option, chosen, use), **more)


def _split(config: StudyConfig, in_force: DataSpec) -> None:
    """`in_force` has the marks, group or time that was guessed."""
    rules, is_own = config.table.rules, in_force.has_own_scores
    ways = {"split_random": "No test rows" if is_own and not in_force.test_share else "At random", **WAYS}
    # Beside own scores, a group that was only guessed holds no rows out.
    set_ways = [way for way in ("split_column", "split_time", "split_group") if getattr(in_force, way)]
    is_split = in_force.has_test_rows or not is_own or in_force.test_share is not None
    way = drafts.current().awaited_split or (set_ways[0] if set_ways and is_split else None)

    def use(chosen: str) -> None:
        dates = [name for name, rule in rules.items() if rule.kind == "date"]
        if chosen == "split_random":
            drafts.change(split_random=True, test_value=None, awaited_split=None)
        elif chosen == "split_time" and len(dates) == 1:
            drafts.change(split_time=dates[0], awaited_split=None)
        else:
            drafts.change(**dict.fromkeys(WAYS), awaited_split=chosen)

    shown = drafts.bound(f"split-{ways['split_random']}", way or "split_random", use)
    st.selectbox("Split", list(ways), format_func=ways.__getitem__, **shown)
    if way != "split_column":
        _test_share(in_force)
    if way is None:
        return
    _column("Column to split by", way, in_force, [name for name in rules if name != in_force.target])
    if drafts.current().awaited_split:
        return
    if getattr(in_force, way) in in_force.guessed:
        text.aside("This is the default for this table.")
    if way == "split_group" and in_force.split_group:
        group = in_force.split_group
        parts = drafts.bound(
            "parts", in_force.group_parts, lambda n: drafts.change(split_group=group, group_parts=n)
        )
        st.number_input(
            "Parts that name the group: 1 for 301 in 301_2", step=1, value=None, placeholder="All", **parts
        )
    if way == "split_column" and in_force.split_column:
        _test_marks(config, in_force.split_column)


def _test_share(in_force: DataSpec) -> None:
    share = (in_force.test_share or USUAL_TEST_SHARE) if in_force.has_test_rows else 0
    bound = drafts.bound(
        "test-share", round(100 * share), lambda typed: drafts.change(test_share=f"{typed}%")
    )
    st.number_input("Test rows, % (0 for none)", 0, 90, step=5, **bound)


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
