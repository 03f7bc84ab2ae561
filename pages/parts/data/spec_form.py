"""The Data page's second step: what to predict, and whether to train."""

from functools import partial

import streamlit as st

from core.dataset.dataset import Dataset
from core.guesses.label_pairs import likeliest_score
from core.guesses.positive_class import default_positive
from core.guesses.predictions import scores_guess
from core.option_values import Values
from core.study.config import StudyConfig
from core.study.following_scores import score_options
from core.views.data import possible_scores
from pages.parts import text
from pages.parts.data import draft as drafts
from pages.parts.state import session

TRAIN, OWN = "Train a model", "I already have scores"


def number_columns(config: StudyConfig) -> list[str]:
    rules = config.table.rules
    return [name for name, rule in rules.items() if rule.kind == "number" and name != config.spec.target]


def score_columns(config: StudyConfig) -> list[str]:
    return possible_scores(config.table, config.spec.target)


def _likeliest_scores(config: StudyConfig) -> Values:
    if config.spec.label_set and (score := likeliest_score(config.table, config.spec.target)):
        return {"score": [score]}
    guess = scores_guess(config.table, config.spec.target)
    return score_options(guess) if guess else {"score": score_columns(config)[:1]}


def use_mode(config: StudyConfig, mode: str) -> None:
    spec, lasting = config.spec, session.workspace().lasting
    key = f"scores-{config.table.digest}-{spec.target}"
    if mode == TRAIN:
        lasting[key] = {"score": spec.scores, "class_score": spec.class_scores}
        drafts.change(score=None, class_score=None)
    else:
        drafts.change(**(lasting.get(key) or _likeliest_scores(config)))


def use_target(config: StudyConfig, target: str) -> None:
    drafts.change(target=target)
    after = drafts.shown().config
    # The label was taken for the score, and no model was asked for.
    if config.spec.scores == (target,) and not after.spec.has_own_scores:
        drafts.change(**_likeliest_scores(after))


def choose_mode(config: StudyConfig) -> None:
    is_own = config.spec.has_own_scores
    st.segmented_control(
        "Scores",
        [TRAIN, OWN],
        required=True,
        label_visibility="collapsed",
        disabled=not (is_own or score_columns(config)),
        **drafts.bound("mode", OWN if is_own else TRAIN, partial(use_mode, config)),
    )


def choose_target(config: StudyConfig) -> None:
    bound = drafts.bound("target", config.spec.target, partial(use_target, config))
    st.selectbox("Target", list(config.table.frame), **bound)


def _positives(config: StudyConfig, dataset: Dataset) -> list[str | None]:
    needs_one = len(dataset.classes) == 2 or bool(config.spec.scores)
    return [*dataset.classes] if needs_one else [None, *dataset.classes]


def positive_in(config: StudyConfig, dataset: Dataset) -> str | None:
    if config.objective.positive in dataset.classes:
        return config.objective.positive
    options = _positives(config, dataset)
    return default_positive(dataset) or (options[-1] if options[0] else None)


def choose_positive(config: StudyConfig, dataset: Dataset) -> str | None:
    def use(place: int) -> None:
        drafts.change(positive=options[place])

    options, positive = _positives(config, dataset), positive_in(config, dataset)
    short = text.short_names(dataset.classes)
    st.selectbox(
        "Positive class",
        range(len(options)),
        format_func=lambda place: short(options[place] or "All classes"),
        **drafts.bound(f"positive-{hash(tuple(options))}", options.index(positive), use),
    )
    return positive
