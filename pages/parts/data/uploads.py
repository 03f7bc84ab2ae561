"""Puts a file or a sample on the Data page. One that was open before comes back with its settings."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from core.dataset.dataset import DataSpec
from core.messages import InputError, Note
from core.reading import read_like, read_table
from core.reading.table import ColumnError, KindChoice, PartError, ReadOptions, Table
from core.study.config import StudyConfig, sample_config
from core.study.implications import SPLITS
from core.study.label_file import with_labels
from core.study.new_study import guess_spec, with_test_rows
from core.study.revise import revise, with_table
from core.study.saved import is_study, read_study
from core.study.second_table import Join, with_test_file, with_test_frame
from core.study.settings import values_of, with_values
from core.study.study import Study
from pages.parts.data import draft as drafts
from pages.parts.state import history, session
from pages.parts.state.workspace import Draft

# No correction of the reading can mend these, so such a file does not take the last one's place.
HOPELESS = ("empty", "format", "damaged", "password", "too-large")


def _recent(is_it: Callable[[Draft], Any]) -> Draft | None:
    return next(filter(is_it, session.workspace().recent), None)


def use_sample(name: str | None) -> None:
    if name:
        config = sample_config(name)
        history.show_draft(_recent(lambda draft: draft.table is config.source) or Draft(Study(config)))


def use_file(data: bytes, name: str) -> None:
    name, space = PurePath(name).name, session.workspace()
    session.mended("upload", "too-large")
    try:
        if is_study(data, name):
            session.want(read_study(data))
            session.go("threshold")
        else:
            file = hashlib.sha256(data).hexdigest() + name
            new = Draft(reread=partial(read_table, data, name), file=file, file_bytes=len(data))
            history.show_draft(_recent(lambda draft: draft.file == file) or _first_reading(new))
        session.mended(session.GONE.code)
    except InputError as error:
        text = f"{name} was not opened, and your work is as it was. {error.text}"
        cause = "too-large" if error.code == "too-large" else "upload"
        space.messages[cause] = Note(error.code, text, "warning")


def _first_reading(draft: Draft) -> Draft:
    draft, error = _read(draft, ReadOptions())
    if error and error.code in HOPELESS and not isinstance(error, PartError):
        raise error
    return draft


def reread(**corrections: Any) -> None:
    draft = drafts.current()
    history.show_draft(_read(draft, replace(draft.corrections, **corrections))[0])


def set_kind(column: str, kind: KindChoice | None) -> None:
    draft = drafts.current()
    if draft.reread is None:
        session.tell(
            "This table cannot be read again. Upload its file, and set the kind first.", cause="kind"
        )
        return
    kinds = dict(draft.corrections.kinds) | {column: kind}
    reread(kinds=tuple((name, kind) for name, kind in kinds.items() if kind))


def read_part(member: str | None, sheet: str | None = None) -> None:
    draft = drafts.current()
    found = _read(replace(draft, start=None, edits=(), awaited_split=None), ReadOptions(member, sheet))[0]
    known = found.start and _recent(lambda other: other.key == found.key)
    history.show_draft(known or found)


def _read(draft: Draft, corrections: ReadOptions) -> tuple[Draft, InputError | None]:
    """Read the draft's file again. The settings stay if the columns do, and a failure keeps the old table."""
    draft = replace(draft, corrections=corrections, error=None, unsettled_column=None)
    assert draft.reread
    try:
        table = draft.reread(corrections)
    except InputError as error:
        column = error.column if isinstance(error, ColumnError) else None
        if isinstance(error, PartError):
            corrections = replace(corrections, member=error.reading.member, sheet=error.reading.sheet)
            draft = replace(draft, corrections=corrections, parts=(error.members, error.sheets))
        return replace(draft, error=error.text, unsettled_column=column), error
    before = drafts.drafted(draft)
    if before and list(before.config.table.frame) == list(table.frame):
        start, notes = with_table(before, table)
        session.note(*notes)
    else:
        start = Study(StudyConfig(table, guess_spec(table)))
        if before and draft.edits:
            text = "Read this way the columns differ, so the settings start afresh. Undo brings yours back."
            session.note(Note("columns-differ", text))
    return replace(draft, start=start, edits=(), parts=(table.members, table.sheets)), None


def use_label_file(join_on: str | None, data: bytes, name: str) -> None:
    draft, name = drafts.current(), PurePath(name).name
    read_first, read_labels = draft.reread, partial(read_like, data, name)
    assert read_first and draft.table
    try:
        table, added = with_labels(draft.table, read_labels, join_on, None)
    except InputError as error:
        session.tell(f"{name} was not added, and your work is as it was. {error.text}", cause="labels")
        return

    def read_both(corrections: ReadOptions) -> Table:
        return with_labels(read_first(corrections), read_labels, join_on, added[0])[0]

    session.mended("labels")
    start = Study(StudyConfig(table, replace(guess_spec(table, added[0]), drop=tuple(added[1:]))))
    file, size = hashlib.sha256(data).hexdigest() + draft.file, draft.file_bytes + len(data)
    history.show_draft(Draft(start, read_both, draft.corrections, file, size, without_labels=draft))


def use_test_file(data: bytes, name: str) -> None:
    name = PurePath(name).name
    _add_test_rows(name, lambda table, spec: with_test_file(table, spec, data, name))


def use_test_sheet(sheet: str | None) -> None:
    read = drafts.current().reread

    def join(table: Table, spec: DataSpec) -> tuple[Table, DataSpec]:
        assert read
        cells = read(ReadOptions(table.reading.member, sheet)).given()
        return with_test_frame(table, spec, cells, name=f'sheet "{sheet}"')

    if sheet:
        _add_test_rows(f'Sheet "{sheet}"', join)


def _add_test_rows(name: str, join: Join) -> None:
    draft = drafts.current()
    first = drafts.drafted(draft)
    assert first
    # The file settles the split, so a random one that was chosen earlier gives way.
    try:
        joined = with_test_rows(revise(first, {"split_random": False})[0], join)
    except InputError as error:
        session.tell(f"{name} was not added, and your work is as it was. {error.text}", cause="test")
        return
    study, notes = with_table(first, joined.config.table)
    session.mended("test")
    session.note(*notes)
    joined = Study(replace(study.config, spec=joined.config.spec, sample=None), set_aside=study.set_aside)
    history.show_draft(Draft(joined, without_test_file=draft))


def drop_test_file() -> None:
    """Go back to the first table and its split, keeping every other setting."""
    draft = drafts.current()
    first, joined = draft.without_test_file, drafts.drafted(draft)
    if not (first and joined and (alone := drafts.config_of(first))):
        return
    split = {name: values_of(alone)[name] for name in (*SPLITS, "test_value")}
    study, notes = with_table(joined, alone.table)
    config = replace(with_values(study.config, split), sample=alone.sample)
    session.note(*notes)
    history.show_draft(replace(first, start=replace(study, config=config), edits=()))
