"""Prepare a dataset from a table and the user's options. This is the one place that applies guesses."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..data.samples import SAMPLES
from ..dataset.assembly import assemble, checked_spec, final_notes
from ..dataset.columns import feature_roles
from ..dataset.dataset import Dataset, DataSpec
from ..dataset.score_formats import with_score_formats
from ..messages import InputError, Note
from ..reading.table import Table
from ..wording import counted, quoted
from .confidences import confidences
from .counts import counts_and_weights
from .features import leaking_costs, leaks, merged_spellings
from .guess import Guess
from .held_out_rows import bursts, marks, overfitted_scores
from .missing_codes import label_codes, sentinel_values
from .non_features import no_features, non_features
from .positive_class import likely_positive
from .predictions import perfect_scores
from .prose import helpful_prose, prose_columns
from .subjects import subjects

# Each guesser sees what those before it confirmed.
GUESSERS = (
    counts_and_weights, marks, prose_columns, non_features, subjects, sentinel_values, confidences,
    leaking_costs, bursts, overfitted_scores, helpful_prose, merged_spellings, no_features, leaks,
    perfect_scores,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Prepared:
    dataset: Dataset  # with the confirmed guesses applied, and a note for each
    guesses: tuple[Guess, ...]

    @property
    def questions(self) -> list[Guess]:
        return [guess for guess in self.guesses if guess.status == "question"]


def prepare(table: Table, asked: DataSpec) -> Dataset:
    """The dataset for these options. A question that the values cannot settle raises InputError."""
    prepared = prepare_with_guesses(table, asked)
    if questions := prepared.questions[:3]:
        options = (option for question in questions for option in question.note.options)
        text = " ".join(question.evidence for question in questions)
        raise InputError(text, *dict.fromkeys(options), code=questions[0].code)
    return prepared.dataset


def prepare_with_guesses(table: Table, asked: DataSpec) -> Prepared:
    """The dataset as it would be if every question were answered with no, and all the guesses."""
    spec = asked = checked_spec(table, asked)
    if sample := SAMPLES.get(table.name):
        spec = replace(spec, usual_drop=sample.spec.drop)
    guesses = list(label_codes(table, spec))  # the classes depend on it, so it comes before any dataset
    spec = _applied(spec, guesses)
    spec, format_notes = with_score_formats(table, spec, lambda sizes: likely_positive(asked, sizes)[0])
    dataset = assemble(table, spec)
    for guesser in GUESSERS:
        found = list(guesser(dataset))
        spec, guesses = _applied(spec, found), guesses + found
        if (spec, spec.score_formats) != (dataset.spec, dataset.spec.score_formats):
            dataset = assemble(table, spec)
        elif spec is not dataset.spec:  # only the features have changed
            features, left_out = feature_roles(table, spec)
            dataset = replace(dataset, spec=spec, features=features, left_out=left_out)
    if spec.tune_on and not (spec.has_own_scores and spec.split_column):
        raise InputError("This is for your own scores with train and test marks. Leave it out.", "tune_on")
    said = tuple(guess for guess in guesses if guess.evidence and _is_in_force(guess, dataset))
    notes = (*dataset.notes, *final_notes(dataset, asked.missing), *format_notes, *_notes(said))
    return Prepared(replace(dataset, notes=notes), said)


def _applied(spec: DataSpec, guesses: Iterable[Guess]) -> DataSpec:
    for guess in guesses:
        if guess.status == "confirmed":
            added: dict[str, Any] = {
                name: (*getattr(spec, name), *value) if isinstance(value, tuple) and value else value
                for name, value in guess.sets.items()
            }
            spec = replace(spec, **added)
    return spec


def _is_in_force(guess: Guess, dataset: Dataset) -> bool:
    """False once a column that the guess left out has been kept, dropped, or made the group."""
    return all(dataset.left_out.get(name) == reason for name, reason in guess.sets.get("non_features", ()))


def _notes(guesses: Iterable[Guess]) -> list[Note]:
    """A note for each guess, but only one for all the columns that are not features."""
    notes, left_out = [], dict[str, list[str]]()
    for guess in guesses:
        if guess.code == "left-out":
            name, reason = guess.sets["non_features"][0]
            left_out.setdefault(reason, []).append(name)
        else:
            notes.append(guess.note)
    parts = [
        f"{quoted(names) if len(names) <= 4 else counted(len(names), 'column')} ({reason})"
        for reason, names in left_out.items()
    ]
    text = f"Not used as features: {'; '.join(parts)}. You can keep any of them."
    return [Note("left-out", text, options=("keep COLUMN",)), *notes] if parts else notes
