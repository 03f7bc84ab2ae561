"""The Data page's questions, warnings and assumptions, each with a button for every answer."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from core.guesses.guess import Answer, Guess
from core.guesses.positive_class import positive_guess
from core.guesses.predictions import scores_guess
from core.guesses.preparation import Prepared
from core.messages import Note
from core.study.config import StudyConfig
from pages.parts import text, widgets
from pages.parts.data import draft as drafts
from pages.parts.data import feature_form, spec_form, uploads


def ask(config: StudyConfig, prepared: Prepared) -> None:
    for place, question in enumerate(prepared.questions):
        text.warning(question.evidence)
        with st.container(horizontal=True, gap="xsmall"):
            _buttons(config, question.answers, f"question-{place}")


def show(config: StudyConfig, prepared: Prepared) -> None:
    """The warnings, then what was assumed, and then the other notes."""
    of_guesses = {guess.note for guess in prepared.guesses}
    notes = [note for note in prepared.dataset.notes if note not in of_guesses and note.code != "left-out"]
    for place, guess in enumerate(guess for guess in prepared.guesses if guess.status == "warning"):
        _line(config, guess.note, guess.answers, f"warning-{place}")
    _notes(config, (note for note in notes if note.severity == "warning"))
    assumed = _assumed(config, prepared)
    if assumed or feature_form.many_left_out(prepared.dataset):
        st.markdown("**Assumed**")
    for place, guess in enumerate(assumed):
        _line(config, guess.note, guess.answers, f"assumed-{place}")
    feature_form.keep_one_of_many(prepared.dataset)
    _notes(config, (note for note in notes if note.severity != "warning"))


def _assumed(config: StudyConfig, prepared: Prepared) -> list[Guess]:
    dataset, spec = prepared.dataset, config.spec
    many = {name for names in feature_form.many_left_out(dataset).values() for name in names}
    assumed = [
        guess
        for guess in prepared.guesses
        if guess.status == "confirmed" and many.isdisjoint(dict(guess.sets.get("non_features", ())))
    ]
    if len(dataset.classes) == 2 and config.objective.positive is None:
        assumed.insert(0, positive_guess(dataset))
    scores = scores_guess(config.table, spec.target) if spec.has_own_scores else None
    is_in_use = scores and all(getattr(spec, name) == value for name, value in scores.sets.items())
    if scores and scores.status == "confirmed" and is_in_use:
        assumed.insert(0, scores)
    return assumed


def _notes(config: StudyConfig, notes: Iterable[Note]) -> None:
    for place, note in enumerate(notes):
        _line(config, note, _answers_to(config, note), f"{note.severity}-note-{place}")


def _answers_to(config: StudyConfig, note: Note) -> list[Answer]:
    spec = config.spec
    if note.code == "missing-code":
        return [Answer("Count them again", {"missing": None})]
    if "test_share 0" in note.options:
        return [Answer("Hold no rows out", {"test_share": 0})]
    if note.code not in ("which-direction", "ranks-backwards"):
        return []
    column = next((name for name in (*spec.scores, *spec.compare) if note.text.startswith(f'"{name}"')), None)
    if column is None:
        return [Answer("Turn them round", {"lower_is_positive": not spec.lower_is_positive})]
    end = "high" if spec.is_low(column) else "low"
    return [Answer(f"{end.capitalize()} means positive", {"direction": (column, end)})]


def _line(config: StudyConfig, note: Note, answers: Iterable[Answer], key: str) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key=f"beside-{key}"
    ):
        text.notes([note])
        _buttons(config, answers, key)


def _buttons(config: StudyConfig, answers: Iterable[Answer], key: str) -> None:
    for answer in answers:
        widgets.button(answer.label, partial(_give, config, answer.options), key=f"{key}-{answer}")


def _give(config: StudyConfig, options: Mapping[str, Any]) -> None:
    if "kind" in options:
        uploads.set_kind(*options["kind"])
    elif "model" in options:
        spec_form.use_mode(config, spec_form.TRAIN)
    elif "target" in options:
        spec_form.use_target(config, options["target"])
    else:
        changes = dict(options)
        if "direction" in changes:
            changes["direction"] = [changes["direction"]]
        # These two options replace their earlier values, so those are given again.
        if changes.get("missing"):
            changes["missing"] = [*config.spec.missing, changes["missing"]]
        if "skip_class" in changes:
            changes["skip_class"] = [*config.spec.skip_classes, changes["skip_class"]]
        drafts.change(**changes)
