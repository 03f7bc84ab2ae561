"""What the host started the server on, and who may see it."""

import threading
from contextlib import suppress
from functools import cache, partial

from core.api.opening import open_source
from core.cli.launch import Launch, launch_settings
from core.guesses.preparation import prepare_with_guesses
from core.labels.label_set import has_several_labels
from core.messages import InputError, Note
from core.reading import file_bytes, read_path
from core.study.config import sample_config
from core.study.more_files.second_file import as_path
from core.study.new_study import SECOND_FILES, read_options, sample_named
from core.study.study import Study
from pages.parts.state import runs
from pages.parts.state.workspace import Draft, Workspace

settings: Launch = launch_settings()
# Holds the run of what the host opened, which begins before any visitor has come.
host_space = Workspace()
_opening_lock = threading.Lock()


@cache
def _opened() -> Study:
    if settings.source is None:
        return Study(sample_config("bank"))
    start = open_source(settings.source, settings.options, guess_target=True)[0]
    if not start.is_trained and not _has_questions(start):
        runs.start_run(host_space, start.config)
    return start


@cache
def _has_questions(start: Study) -> bool:
    with suppress(InputError):  # training refuses it, with the message
        return not start.config.sample and bool(
            prepare_with_guesses(start.config.table, start.config.full_spec).questions
        )
    return False


def opened() -> Study:
    with _opening_lock:
        return _opened()


def _is_sample() -> bool:
    return settings.source is None or sample_named(settings.source) is not None


def has_file_for(space: Workspace) -> bool:
    return not _is_sample() and (space.is_host or settings.is_shared)


def welcome(space: Workspace) -> None:
    """Starts a new visitor on what the host opened, if that is theirs to see."""
    if not (_is_sample() or has_file_for(space)):
        return
    try:
        start = opened()
    except InputError as error:
        space.messages[error.code] = Note(error.code, error.text, "warning")
        return
    if has_several_labels(start):
        space.next_page = "labels"
    if start.is_trained:
        space.study = start
        space.hold(start)
        return
    if (key := runs.run_key(start.config)) in space.stopped:
        return
    if _has_questions(start):
        space.draft, space.next_page = space.draft or _draft(space, start), "data"
        return
    space.wanted = start
    if not _is_sample():
        if job := runs.find(host_space, key, shared=False):
            space.jobs[key] = job
        space.draft = _draft(space, start)
    if settings.source is not None:
        # From here on only visitors wait for it, so that Stop ends it.
        runs.start_run(space, start.config)
        runs.abandon(host_space, key)


def _draft(space: Workspace, start: Study) -> Draft:
    # Reading again could show sheets or zip members that were never shared, or lose a second file's rows.
    may_reread = (space.is_host or not settings.is_open_to_room) and settings.options.keys().isdisjoint(
        SECOND_FILES
    )
    reread = partial(read_path, settings.source or "") if may_reread else None
    contents = partial(file_bytes, as_path(settings.source)) if may_reread else None
    parts = (start.config.table.members, start.config.table.sheets)
    return Draft(start, reread, contents, read_options(settings.options), file="opened", parts=parts)
