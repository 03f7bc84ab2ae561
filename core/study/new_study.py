"""From what the user names (a sample, a file, a frame) to a study that is not yet trained."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..dataset.buckets import bucket_spec
from ..dataset.columns import find_column
from ..dataset.dataset import DataSpec
from ..guesses.label_pairs import label_pairs_guess
from ..guesses.predictions import label_guess, scores_guess
from ..messages import InputError
from ..option_values import options_in
from ..reading import read_path, table_from_frame
from ..reading.table import ReadOptions, Table
from ..wording import quoted
from .column_options import columns_beside_scores
from .config import StudyConfig
from .implications import FOR_MODELS
from .more_files.label_file import with_labels
from .more_files.second_file import is_path, label_file
from .more_files.second_table import Join
from .options import ReadingOptions, parsed
from .study import Revised, Study

SAMPLE_PREFIX = "sample:"
SECOND_FILES = ("test", "test_sheet", "labels", "join_on")
READING = tuple(options_in(ReadingOptions))


def sample_named(source: Any) -> str | None:
    is_sample = isinstance(source, str) and source.startswith(SAMPLE_PREFIX)
    return source.removeprefix(SAMPLE_PREFIX) if is_sample else None


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    found = {name: parsed(name, options.get(name)) for name in READING}
    return ReadOptions(kinds=found.pop("kind") or (), **found)


def refuse_reading(options: Mapping[str, Any], source: str) -> None:
    """Refuses reading options on a sample or saved study, except two that also apply to a new file."""
    for name in SECOND_FILES:
        if options.get(name) is not None:
            raise InputError(f"{source} has its rows already. To judge its rule on others, check it.", name)
    if unused := set(READING) & set(options) - {"encoding", "date_order"}:
        raise InputError(f"{source} is already read, so this does not apply. Leave it out.", min(unused))


def guess_spec(table: Table, target: str | None = None) -> DataSpec:
    """The label and any own scores that a table opens with."""
    if spec := bucket_spec(table):
        return spec
    if target is None and (several := label_pairs_guess(table)):
        return DataSpec(**several.sets)
    target = target or label_guess(table).sets["target"]
    scores = scores_guess(table, target)
    return DataSpec(target, **(scores.sets if scores else {}))


def read_source(source: Any, options: Mapping[str, Any]) -> Table:
    reading = read_options(options)
    table = read_path(source, reading) if is_path(source) else table_from_frame(source, options=reading)
    for name in ("member", "sheet", "header_row", "separator"):
        if getattr(reading, name) is not None and getattr(table.reading, name) is None:
            raise InputError(f"This does not apply to such a table as {table.name}. Leave it out.", name)
    return table


def new_study(table: Table, options: Mapping[str, Any], *, guess_target: bool = False) -> Revised:
    """The table with its label and any own scores, and a note for each of those that was guessed.

    With `guess_target`, a label or score that the values cannot confirm is taken anyway, for a page to show.
    """
    if spec := bucket_spec(table):
        return Study(StudyConfig(table, spec)), ()
    target, join_on = parsed("target", options.get("target")), parsed("join_on", options.get("join_on"))
    added: list[str] = []
    guesses = []
    if labels := label_file(options.get("labels"), join_on, read_options(options)):
        table, added = with_labels(table, labels.reader(), join_on, target)
        target = added[0]
    if target is None:
        guesses.append(label_guess(table))
        target = guesses[0].sets["target"]
    spec = DataSpec(find_column(table, target), drop=tuple(added))
    if leaves_scores_open(options) and (scores := scores_guess(table, spec.target)):
        with_scores = replace(spec, **scores.sets)
        dropped = {find_column(table, name) for name in parsed("drop", options.get("drop")) or ()}
        if dropped.isdisjoint(with_scores.score_columns):
            spec, guesses = with_scores, [*guesses, scores]
    for guess in guesses:
        if guess.status == "question" and not guess_target:
            raise InputError(guess.evidence, *guess.note.options, code=guess.code)
    notes = tuple(guess.note for guess in guesses if guess.status == "confirmed")
    return Study(StudyConfig(table, spec)), notes


def leaves_scores_open(options: Mapping[str, Any]) -> bool:
    """Whether the options name no scores, ask for no model, and leave the classes as they are."""
    return options.keys().isdisjoint(("score", "class_score", "compare", "cut_at", "merge", *FOR_MODELS))


def with_test_rows(study: Study, join: Join) -> Study:
    """The study with a second table's rows as its test rows. Its other options must be set by now."""
    config, first = study.config, study.config.table
    table, spec = join(first, config.full_spec)
    tested = table.frame.iloc[len(first.frame) :]
    if absent := [name for name in columns_beside_scores(config) if tested[name].isna().all()]:
        raise InputError(
            f"The test rows have no {quoted(absent)}, which the study needs.", "test", code="no-column"
        )
    return replace(study, config=replace(config, source=table, spec=replace(spec, cost_columns=())), runs=())
