"""Which columns hold the user's own scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from core.data.guessing import columns_named_for
from core.data.task import Problem
from core.study.study import Setup
from pages.parts import text
from pages.parts.data import draft as drafts
from pages.parts.data.task_form import number_columns


def choose_scores(setup: Setup, problem: Problem | None) -> None:
    task = setup.task
    columns = list(dict.fromkeys([*number_columns(setup), *task.score_columns]))
    classes = problem.classes if problem else tuple(label for label, _ in task.class_scores)
    if len(classes) > 2 or task.class_scores:
        one_each = partial(_use_one_each, setup, classes, columns)
        st.checkbox(
            "I have a score column for each class", **drafts.bound("each", bool(task.class_scores), one_each)
        )
    if task.class_scores:
        _class_columns(dict(task.class_scores), columns)
    else:
        judged, others = task.scores[0], task.scores[1:]
        left, right = st.columns(2)
        left.selectbox(
            "Score column", columns, **drafts.bound("score", judged, lambda name: _use(name, others))
        )
        right.multiselect(
            "Other scores to compare it with",
            [name for name in columns if name != judged],
            placeholder="None",
            **drafts.bound("rivals", list(others), partial(_use, judged)),
        )


def choose_direction(setup: Setup) -> None:
    flip = drafts.bound(
        "flip", setup.task.lower_is_positive, lambda is_on: drafts.change_task(lower_is_positive=is_on)
    )
    st.checkbox("Flip: low scores mean the positive class", **flip)


def _use(judged: str, others: Sequence[str]) -> None:
    drafts.change_task(scores=tuple(dict.fromkeys([judged, *others])))


def _use_one_each(setup: Setup, classes: tuple[str, ...], columns: list[str], is_on: bool) -> None:
    named = columns_named_for(classes, columns)
    pairs = tuple((label, named.get(label, columns[i % len(columns)])) for i, label in enumerate(classes))
    drafts.change_task(scores=() if is_on else (pairs[-1][1],), class_scores=pairs if is_on else ())
    drafts.revise(decision=replace(setup.decision, positive=None))


def _class_columns(pairs: dict[str, str], columns: list[str]) -> None:
    def use(label: str, column: str) -> None:
        drafts.change_task(class_scores=tuple({**pairs, label: column}.items()))

    with st.container(horizontal=True):
        for place, (label, column) in enumerate(pairs.items(), 1):
            with st.container(width=160, gap="xxsmall"):
                text.aside(f"Score for “{label}”")
                st.selectbox(
                    f"Score for class {place}",
                    columns,
                    label_visibility="collapsed",
                    **drafts.bound(f"class-score-{place}", column, partial(use, label)),
                )
