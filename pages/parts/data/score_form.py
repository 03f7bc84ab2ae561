"""Which columns hold the user's own scores."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.dataset.dataset import Dataset, DataSpec
from core.guesses.positive_class import columns_named_for
from core.messages import InputError
from core.study.config import StudyConfig
from pages.parts import text, widgets
from pages.parts.data import draft as drafts
from pages.parts.data.spec_form import score_columns

MOST_WORDS = 50


def choose_scores(config: StudyConfig, dataset: Dataset | None) -> None:
    spec = config.spec
    columns = list(dict.fromkeys([*score_columns(config), *spec.score_columns]))
    classes = dataset.classes if dataset else tuple(label for label, _ in spec.class_scores)
    if len(classes) > 2 or spec.class_scores:
        one_each = partial(_use_one_each, classes, columns)
        st.checkbox(
            "I have a score column for each class", **drafts.bound("each", bool(spec.class_scores), one_each)
        )
    if spec.class_scores:
        _class_columns(dict(spec.class_scores), columns)
    else:
        judged, others = spec.scores[0], spec.scores[1:]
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


def choose_compared(config: StudyConfig, dataset: Dataset | None, refusal: InputError | None) -> None:
    """Existing scores to set beside the model that is trained."""
    spec = config.spec
    with st.expander("Compare with an existing score", widgets.once_true("compare-open", bool(spec.compare))):
        st.multiselect(
            "Scores or markers that you have today",
            list(dict.fromkeys([*score_columns(config), *spec.compare])),
            placeholder="None",
            **drafts.bound("compare", list(spec.compare), lambda names: drafts.change(compare=names)),
        )
        if spec.compare:
            _low_scores(spec, spec.compare)
        if not spec.has_own_scores:
            choose_order(config, dataset, refusal)


def choose_order(config: StudyConfig, dataset: Dataset | None, refusal: InputError | None) -> None:
    """For a score in words."""
    spec = config.spec
    grades = [each.words for each in dataset.spec.score_formats if each.kind == "grades"] if dataset else []
    if not (grades or spec.score_order or (refusal and refusal.code == "score-order")):
        return
    columns = [config.table.frame[name] for name in spec.score_columns + spec.compare]
    words = [
        str(word) for each in columns if each.dtype == "category" for word in each.cat.categories[:MOST_WORDS]
    ]
    order = list(spec.score_order)
    st.multiselect(
        "The score's words, lowest first",
        list(dict.fromkeys([*words, *order])),
        placeholder=" < ".join(grades[0]) if grades else "Pick them in order",
        **drafts.bound("score-order", order, lambda picked: drafts.change(score_order=picked)),
    )


def choose_direction(config: StudyConfig) -> None:
    spec = config.spec
    if len(spec.scores) > 1:
        _low_scores(spec, spec.scores)
        return
    flip = drafts.bound(
        "flip", spec.is_low(spec.score_columns[0]), lambda on: drafts.change(lower_is_positive=on)
    )
    st.checkbox("Low scores mean the positive class", **flip)


def _low_scores(spec: DataSpec, scores: tuple[str, ...]) -> None:
    def use(lows: list[str]) -> None:
        drafts.change(direction={name: "low" if name in lows else "high" for name in scores})

    lows = drafts.bound(f"lows-{scores}", [name for name in scores if spec.is_low(name)], use)
    st.multiselect("Low means positive in these", scores, placeholder="None", **lows)


def _use(judged: str, others: Sequence[str]) -> None:
    drafts.change(score=tuple(dict.fromkeys([judged, *others])))


def _use_one_each(classes: tuple[str, ...], columns: list[str], is_on: bool) -> None:
    named = columns_named_for(classes, columns)
    pairs = tuple((label, named.get(label, columns[i % len(columns)])) for i, label in enumerate(classes))
    drafts.change(**({"class_score": pairs} if is_on else {"score": pairs[-1][1]}), positive=None)


def _class_columns(pairs: dict[str, str], columns: list[str]) -> None:
    def use(label: str, column: str) -> None:
        drafts.change(class_score={**pairs, label: column})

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
