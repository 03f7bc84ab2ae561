"""The Data page's second step: what to predict, and whether to train."""

from dataclasses import replace

import streamlit as st

from core.data.dataset import Dataset, DataSpec
from core.data.guessing import likely_score_columns
from core.data.labels import default_positive
from core.study.objective import Objective
from core.study.study import StudyConfig
from pages.parts.data import draft as drafts

TRAIN, OWN = "Train a model", "I already have scores"


def number_columns(config: StudyConfig) -> list[str]:
    rules = config.table.rules
    return [name for name, rule in rules.items() if rule.kind == "number" and name != config.spec.target]


def _first_score(config: StudyConfig) -> tuple[str, ...]:
    return tuple([*likely_score_columns(config.table, config.spec.target), *number_columns(config)][:1])


def choose_mode(config: StudyConfig) -> None:
    def use(mode: str) -> None:
        drafts.change_spec(
            scores=_first_score(config) if mode == OWN else (),
            class_scores=(),
            lower_is_positive=False,
            split_column=None,
            split_time=None,
        )

    is_own = config.spec.has_own_scores
    st.segmented_control(
        "Scores",
        [TRAIN, OWN],
        required=True,
        label_visibility="collapsed",
        disabled=not (is_own or number_columns(config)),
        **drafts.bound("mode", OWN if is_own else TRAIN, use),
    )


def choose_target(config: StudyConfig) -> None:
    def use(target: str) -> None:
        """What was said of the old label goes. What was said of the other columns stays."""
        old = config.spec
        jobs = ("weight", "count", "split_column", "split_group", "split_time")
        spec = DataSpec(target, drop=old.drop, keep=old.keep, seed=old.seed)
        spec = replace(spec, **{job: getattr(old, job) for job in jobs if getattr(old, job) != target})
        if old.has_own_scores:
            scores = tuple(name for name in old.scores if name != target)
            spec = replace(spec, scores=scores or _first_score(replace(config, spec=spec)))
        drafts.revise(spec=spec, objective=Objective())

    st.selectbox("Target", list(config.table.frame), **drafts.bound("target", config.spec.target, use))


def choose_positive(config: StudyConfig, dataset: Dataset) -> str | None:
    def use(place: int) -> None:
        drafts.revise(objective=replace(config.objective, positive=options[place]))

    needs_one = len(dataset.classes) == 2 or bool(config.spec.scores)
    options: list[str | None] = [*([] if needs_one else [None]), *dataset.classes]
    positive = config.objective.positive
    if positive not in dataset.classes:
        positive = default_positive(dataset) or options[-1 if needs_one else 0]
    st.selectbox(
        "Positive class",
        range(len(options)),
        format_func=lambda place: options[place] or "All classes",
        **drafts.bound(f"positive-{hash(tuple(options))}", options.index(positive), use),
    )
    return positive
