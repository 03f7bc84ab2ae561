"""A file that is not Unicode is read by a guess, which must be confirmed before its words leave in a rule.

No detector is right on small tables. A wrong guess is harmless inside the app, where every row is garbled
alike, but in a database or a service the garbled categories would match nothing.
"""

import codecs
from contextlib import suppress
from dataclasses import replace

from ..messages import InputError, Note
from ..reading.spellings import accented_words
from ..runs.run import Run
from ..study.study import Study
from ..wording import quoted

GUESS_NOTE = "encoding"
UNCONFIRMED = "unconfirmed-encoding"


def is_guessed(run: Run) -> bool:
    return any(note.code == GUESS_NOTE for note in run.facts.notes)


def check_encoding(study: Study, *, with_model: bool = True) -> None:
    """Refuse to export the rule's words, or the model's too, if the guess could have garbled one."""
    run, decision = study.run, study.rule.decision
    if not is_guessed(run):
        return
    written = [*decision.labels, *decision.columns, str(decision.cuts), *run.spec.score_columns]
    written += [word for found in run.spec.score_formats for word in (*found.words, found.predicted or "")]
    if with_model and run.fitted:
        written += [*run.classes, *run.model.encoder.names]
    if words := accented_words("\n".join(written)):
        raise InputError(
            f"The file is not Unicode, and was read as Western European, with {quoted(words[:3])}. If that is"
            " spelt right, confirm the encoding. If not, read the file again with its own encoding, or save"
            " it as UTF-8.",
            "encoding cp1252",
            code=UNCONFIRMED,
        )


def guess_warnings(notes: tuple[Note, ...]) -> list[Note]:
    """The note on the guess as a warning, for a file that repeats the table's cells."""
    return [replace(note, severity="warning") for note in notes if note.code == GUESS_NOTE]


def with_encoding_confirmed(study: Study, encoding: str = "cp1252") -> Study:
    """The study without its note on the guess, if `encoding` is the one that was guessed."""
    with suppress(LookupError):
        if is_guessed(study.run) and codecs.lookup(encoding).name == "cp1252":
            return replace(study, runs=tuple(map(_confirmed, study.runs)))
    return study


def _confirmed(run: Run) -> Run:
    notes = tuple(note for note in run.facts.notes if note.code != GUESS_NOTE)
    return replace(run, facts=replace(run.facts, notes=notes))
