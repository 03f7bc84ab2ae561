"""Puts a file or a sample on the Data page. Settings follow the columns, to any file that has them."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from core.messages import InputError, Note
from core.reading import read_like, read_table
from core.reading.table import ColumnError, KindChoice, PartError, ReadOptions, Table
from core.study.another_table import has_settings, is_alike, on_table
from core.study.config import StudyConfig, sample_config
from core.study.more_files.label_file import with_labels
from core.study.more_files.second_file import SecondFile
from core.study.more_files.second_table import with_test_table
from core.study.new_study import guess_spec, with_test_rows
from core.study.revise import revise, without_cuts
from core.study.saved import is_study, read_study
from core.study.settings import values_of, with_values
from core.study.study import Study
from pages.parts.data import draft as drafts
from pages.parts.state import history, label_state, session
from pages.parts.state.workspace import Draft, TestRows

# No correction of the reading can mend these, so such a file does not take the last one's place.
HOPELESS = ("empty", "format", "damaged", "password", "too-large")
ABOUT_THE_LAST_FILE = ("settings-kept", "settings-cleared", "marks-replaced")


def _recent(is_it: Callable[[Draft], Any]) -> Draft | None:
    return next(filter(is_it, session.workspace().recent), None)


def use_sample(name: str | None) -> None:
    if name:
        config = sample_config(name)
        session.mended(*ABOUT_THE_LAST_FILE)
        history.show_draft(_recent(lambda draft: draft.table is config.source) or Draft(Study(config)))


def use_file(data: bytes, name: str) -> None:
    space = session.workspace()
    session.mended("upload", "too-large", *ABOUT_THE_LAST_FILE)
    try:
        if is_study(data, name):
            session.want(read_study(data))
            session.go("labels" if label_state.has_several() else "threshold")
        else:
            file = hashlib.sha256(data).hexdigest() + name
            new = Draft(None, partial(read_table, data, name), lambda: data, file=file, file_bytes=len(data))
            known = _recent(lambda draft: (draft.without_labels or draft).file == file)
            history.show_draft(known or _first_reading(new))
        session.mended(session.GONE.code)
    except InputError as error:
        text = f"{name} was not opened, and your work is as it was. {error.text}"
        cause = "too-large" if error.code == "too-large" else "upload"
        space.messages[cause] = Note(error.code, text, "warning")


def _first_reading(draft: Draft) -> Draft:
    if corrected := _as_last_corrected(draft):
        return _with_settings(*corrected)
    draft, error = _read(draft, ReadOptions())
    if error and error.code in HOPELESS and not isinstance(error, PartError):
        raise error
    return draft


def _as_last_corrected(draft: Draft) -> tuple[Draft, Table] | None:
    """The file, read with the last upload's corrections, if those give it the same kinds of column."""
    last = _recent(lambda other: other.file)
    if not (last and last.table and draft.reread) or last.corrections == ReadOptions():
        return None
    asked, kinds = last.corrections, {name: rule.kind for name, rule in last.table.rules.items()}
    # A file that was saved again as Unicode would still read in the old encoding, but wrongly.
    with suppress(InputError):
        if asked.encoding and (draft.reread(ReadOptions()).reading.encoding or "").startswith("utf"):
            asked = replace(asked, encoding=None)
    with suppress(InputError):
        table = draft.reread(asked)
        is_same = all(kinds.get(name, rule.kind) == rule.kind for name, rule in table.rules.items())
        if is_same and is_alike(last.table, table):
            return replace(draft, corrections=asked), table
    return None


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
    unset = replace(drafts.current(), start=None, edits=(), awaited_split=None, test_rows=None)
    history.show_draft(_read(unset, ReadOptions(member, sheet))[0])


def _read(draft: Draft, corrections: ReadOptions) -> tuple[Draft, InputError | None]:
    """Read the draft's file again. A failure keeps the old table."""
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
    return _with_settings(draft, table), None


def _with_settings(draft: Draft, table: Table) -> Draft:
    """The draft on this table, with its own settings or else those of the last table with such columns."""
    fresh = replace(draft, start=Study(StudyConfig(table, guess_spec(table))), edits=(), test_rows=None)
    fresh = replace(fresh, parts=(table.members, table.sheets))
    if draft.start is None and (known := _recent(lambda other: other.key == fresh.key)):
        return known
    earlier = draft if draft.start else _recent(partial(_is_own_and_alike, table))
    before = earlier and _alone(earlier)
    if not (earlier and before):
        return fresh
    if earlier is not draft and earlier.add_labels and before.config.spec.target not in table.rules:
        with suppress(InputError):  # the note below then says that the label is gone
            fresh = _labelled(fresh, earlier.add_labels, earlier.add_labels(table))
    assert fresh.table
    if has_settings(before.config):
        start, notes = on_table(before, fresh.table)
        fresh = replace(fresh, start=start)
        if earlier is not draft:
            notes = (Note("settings-kept", f"{table.name} has the settings of {before.title}."), *notes)
        session.note(*notes)
    if not earlier.test_rows:
        return fresh
    file = earlier.test_rows.file
    return _tested(fresh, _sheet_of(fresh, file.asked.sheet) if file.asked.sheet and table.sheets else file)


def _is_own_and_alike(table: Table, draft: Draft) -> bool:
    first = (draft.without_labels or draft).table
    return bool(draft.start and first and not draft.start.config.sample and is_alike(first, table))


def use_label_file(join_on: str | None, data: bytes, name: str) -> None:
    draft = drafts.current()
    read_labels, before = partial(read_like, data, name), _alone(draft)
    assert before
    try:
        table, added = with_labels(before.config.table, read_labels, join_on, None)
    except InputError as error:
        session.tell(f"{name} was not added, and your work is as it was. {error.text}", cause="labels")
        return
    session.mended("labels")
    usual = guess_spec(table, added[0])
    start = Study(StudyConfig(table, usual))
    if has_settings(before.config):
        start, notes = on_table(before, table, usual)
        session.note(*notes)
    start = revise(start, {"drop": added})[0]  # the label too, in case another is chosen
    labelled = _labelled(draft, lambda first: with_labels(first, read_labels, join_on, added[0])[0], table)
    file, size = hashlib.sha256(data).hexdigest() + draft.file, draft.file_bytes + len(data)
    history.show_draft(replace(labelled, start=start, file=file, file_bytes=size))


def _labelled(draft: Draft, add_labels: Callable[[Table], Table], table: Table) -> Draft:
    """The draft on `table`, which is its own with the labels added."""
    read = draft.reread
    assert read
    return replace(
        draft,
        start=Study(StudyConfig(table, guess_spec(table))),
        edits=(),
        test_rows=None,
        reread=lambda corrections: add_labels(read(corrections)),
        without_labels=draft,
        add_labels=add_labels,
    )


def use_test_file(data: bytes, name: str) -> None:
    _add_test_rows(SecondFile(data, name))


def use_test_sheet(sheet: str | None) -> None:
    if sheet:
        _add_test_rows(_sheet_of(drafts.current(), sheet))


def _sheet_of(draft: Draft, sheet: str) -> SecondFile:
    assert draft.contents and draft.table
    return SecondFile(draft.contents(), f'Sheet "{sheet}"', ReadOptions(draft.table.reading.member, sheet))


def _add_test_rows(file: SecondFile) -> None:
    if (draft := _tested(drafts.current(), file)).test_rows:
        history.show_draft(draft)


def _tested(draft: Draft, file: SecondFile) -> Draft:
    """The draft with these test rows, or as it was if they cannot be joined."""
    first, name, join = drafts.drafted(draft), file.name, partial(with_test_table, file=file)
    assert first
    # The file settles the split, so marks or a random one that were chosen earlier give way.
    spec = first.config.spec
    unsplit = replace(
        spec, split_random=False, split_column=None, test_values=(), tune_on=None, test_share=None
    )
    unsplit = replace(unsplit, drop=(*spec.drop, *filter(None, [spec.split_column])))
    try:
        config = with_test_rows(replace(first, config=replace(first.config, spec=unsplit)), join).config
    except InputError as error:
        session.tell(f"{name} was not added, and your work is as it was. {error.text}", cause="test")
        return draft
    session.mended("test")
    if spec.split_column:
        session.note(
            Note("marks-replaced", f'The test rows of {name} replace those of "{spec.split_column}".')
        )
    start, notes = on_table(first, config.table)
    session.note(*notes)
    start = replace(start, config=replace(start.config, spec=config.spec))
    dropped = tuple(column for column in config.spec.drop if column not in spec.drop)
    test_rows = TestRows(file, first.config, dropped)
    return replace(draft, start=start, edits=(), awaited_split=None, test_rows=test_rows)


def _alone(draft: Draft) -> Study | None:
    """The draft's study without any test file: the first table and its split, and every other setting."""
    study = drafts.drafted(draft)
    if not (study and draft.test_rows):
        return study
    _, alone, dropped = draft.test_rows
    split = {
        name: values_of(alone)[name]
        for name in ("split_column", "split_random", "test_value", "tune_on", "test_share")
    }
    drop = tuple(column for column in study.config.spec.drop if column not in dropped)
    config = with_values(
        replace(study.config, source=alone.source, sample=alone.sample), split | {"drop": drop}
    )
    return replace(study, config=config, runs=(), first_rule_tested=None)


def drop_test_file() -> None:
    draft = drafts.current()
    if draft.test_rows and (study := _alone(draft)):
        study, notes = (study, ()) if study.config.spec.has_own_scores else without_cuts(study)
        session.note(*notes)
        history.show_draft(replace(draft, start=study, edits=(), test_rows=None))
