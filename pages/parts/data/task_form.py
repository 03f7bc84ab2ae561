"""The Data page's second step: what to predict, and whether to train."""

from dataclasses import replace

import streamlit as st

from core.data.guessing import likely_score_columns
from core.data.labels import default_positive
from core.data.task import Problem, Task
from core.study.decision import Decision
from core.study.study import Setup
from pages.parts.data import draft as drafts

TRAIN, OWN = "Train a model", "I already have scores"


def number_columns(setup: Setup) -> list[str]:
    rules = setup.table.rules
    return [name for name, rule in rules.items() if rule.kind == "number" and name != setup.task.target]


def _first_score(setup: Setup) -> tuple[str, ...]:
    return tuple([*likely_score_columns(setup.table, setup.task.target), *number_columns(setup)][:1])


def choose_mode(setup: Setup) -> None:
    def use(mode: str) -> None:
        drafts.change_task(
            scores=_first_score(setup) if mode == OWN else (),
            class_scores=(),
            lower_is_positive=False,
            split_column=None,
            split_time=None,
        )

    is_own = setup.task.has_own_scores
    st.segmented_control(
        "Scores",
        [TRAIN, OWN],
        required=True,
        label_visibility="collapsed",
        disabled=not (is_own or number_columns(setup)),
        **drafts.bound("mode", OWN if is_own else TRAIN, use),
    )


def choose_target(setup: Setup) -> None:
    def use(target: str) -> None:
        """What was said of the old label goes. What was said of the other columns stays."""
        old = setup.task
        jobs = ("weight", "count", "split_column", "split_group", "split_time")
        task = Task(target, drop=old.drop, keep=old.keep, seed=old.seed)
        task = replace(task, **{job: getattr(old, job) for job in jobs if getattr(old, job) != target})
        if old.has_own_scores:
            scores = tuple(name for name in old.scores if name != target)
            task = replace(task, scores=scores or _first_score(replace(setup, task=task)))
        drafts.revise(task=task, decision=Decision())

    st.selectbox("Target", list(setup.table.frame), **drafts.bound("target", setup.task.target, use))


def choose_positive(setup: Setup, problem: Problem) -> str | None:
    def use(place: int) -> None:
        drafts.revise(decision=replace(setup.decision, positive=options[place]))

    needs_one = len(problem.classes) == 2 or bool(setup.task.scores)
    options: list[str | None] = [*([] if needs_one else [None]), *problem.classes]
    positive = setup.decision.positive
    if positive not in problem.classes:
        positive = default_positive(problem) or options[-1 if needs_one else 0]
    st.selectbox(
        "Positive class",
        range(len(options)),
        format_func=lambda place: options[place] or "All classes",
        **drafts.bound(f"positive-{hash(tuple(options))}", options.index(positive), use),
    )
    return positive
