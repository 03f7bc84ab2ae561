"""The Data page's second step: what to predict, and whether to train."""

import streamlit as st

from core.data.dataset import Dataset
from core.data.guessing import likely_score_columns
from core.data.labels import default_positive
from core.study.config import StudyConfig
from pages.parts.data import draft as drafts

TRAIN, OWN = "Train a model", "I already have scores"


def number_columns(config: StudyConfig) -> list[str]:
    rules = config.table.rules
    return [name for name, rule in rules.items() if rule.kind == "number" and name != config.spec.target]


def _first_score(config: StudyConfig) -> tuple[str, ...]:
    return tuple([*likely_score_columns(config.table, config.spec.target), *number_columns(config)][:1])


def choose_mode(config: StudyConfig) -> None:
    def use(mode: str) -> None:
        drafts.change(score=_first_score(config) if mode == OWN else None, class_score=None)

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
        drafts.change(target=target)

    st.selectbox("Target", list(config.table.frame), **drafts.bound("target", config.spec.target, use))


def choose_positive(config: StudyConfig, dataset: Dataset) -> str | None:
    def use(place: int) -> None:
        drafts.change(positive=options[place])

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
