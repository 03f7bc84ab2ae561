"""One tab's work: its study, its drafts, and what Undo can bring back."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cachetools import Cache, LRUCache

from core.messages import Note
from core.reading.table import ReadOptions, Table
from core.runs.run import Run
from core.study.config import StudyConfig
from core.study.more_files.second_file import SecondFile
from core.study.study import Revised, Study
from core.workers import memory_limit
from pages.parts.state.jobs import Job

# Half of the memory is left for the work itself.
BYTES_IN_ALL = min(6 * 2**30, memory_limit() // 2)
BYTES_OF_A_TAB = BYTES_IN_ALL // 2
BYTES_OF_OLD_RUNS = BYTES_IN_ALL // 6
MOST_JOBS = 32
MOST_STEPS = 50
MOST_RECENT = 5
# A reload can start this long before its page closes, and so ask for an address that is an edit behind.
RELOAD_SECONDS = 2


@dataclass(frozen=True, eq=False)
class Draft:
    """A table as the Data page shows it, with what was set there and is not yet confirmed."""

    start: Study | None = None  # None while the file cannot be read
    reread: Callable[[ReadOptions], Table] | None = None
    contents: Callable[[], bytes] | None = None  # of the file that `reread` reads
    corrections: ReadOptions = field(default_factory=ReadOptions)
    file: str = ""  # a digest of the upload, to know it when it comes again
    file_bytes: int = 0
    error: str | None = None
    unsettled_column: str | None = None  # the one that the error is about
    parts: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # the files in the zip, and the sheets
    edits: tuple[Callable[[Study], Revised], ...] = ()  # made again on each new `start`
    awaited_split: str | None = None  # the option of a way to split whose column is not yet picked
    test_rows: "TestRows | None" = None
    without_labels: "Draft | None" = None  # the same table before a file of labels was joined to it
    add_labels: Callable[[Table], Table] | None = None

    @property
    def table(self) -> Table | None:
        return self.start.config.source if self.start else None

    @property
    def key(self) -> Hashable:
        """The same for one sheet of one file, however it is read."""
        assert self.start
        if self.file and self.table:
            return self.file, self.table.reading.member, self.table.reading.sheet
        return table_of(self.start)


class TestRows(NamedTuple):
    """A second file or sheet, kept so that it can be joined again or taken away."""

    file: SecondFile
    alone: StudyConfig  # the first table and its split, before the join
    dropped: tuple[str, ...]  # the columns that the join left out


class Step(NamedTuple):
    study: Study | None
    wanted: Study | None
    draft: Draft | None
    held_notes: tuple[Note, ...] = ()


def digest_of(study: Study | None) -> str | None:
    if study is None:
        return None
    return study.config.source.digest if study.config.source else study.run.facts.digest


def table_of(study: Study) -> Hashable:
    return study.config.source or study.run.facts.digest


@dataclass(eq=False)
class Workspace:
    name: str = field(default_factory=lambda: secrets.token_hex(4))  # stands in the address
    session: str | None = None  # the Streamlit session that shows it
    seen_at: float = field(default_factory=time.monotonic)  # when that was last known to be open
    links: dict[str, float] = field(default_factory=dict)  # the latest in its address, and when each last was
    is_host: bool = False
    study: Study | None = None
    wanted: Study | None = None  # takes the study's place once its run is ready
    held_notes: tuple[Note, ...] = ()  # what else that will change, to be told once it has
    draft: Draft | None = None
    recent: tuple[Draft, ...] = ()  # newest first
    past: tuple[Step, ...] = ()
    undone: tuple[Step, ...] = ()
    jobs: LRUCache[Hashable, Job] = field(default_factory=lambda: LRUCache(MOST_JOBS))
    awaited: dict[Hashable, tuple[str, Job]] = field(default_factory=dict)
    stopped: set[Hashable] = field(default_factory=set)
    choices_by_table: dict[str | None, dict[str, Any]] = field(default_factory=dict)
    lasting: dict[str, Any] = field(default_factory=dict)  # choices that are about no one table
    was_refused: bool = False  # whether an edit has been refused since the last step
    messages: dict[Hashable, Note] = field(default_factory=dict)  # by their cause
    heard: int = 0  # the number of the last edit from the browser that was applied
    presses: list[Callable[[], object]] = field(default_factory=list)
    next_page: str | None = None
    edition: int = 0  # part of widgets' keys, so that none carries a value over an Undo or to another table
    lock: Any = field(default_factory=threading.RLock)

    @property
    def latest(self) -> Study | None:
        return self.wanted or self.study

    @property
    def choices(self) -> dict[str, Any]:
        """The views, unconfirmed forms and new rows of the latest study's table. They come back with it."""
        return self.choices_by_table.setdefault(digest_of(self.latest), {})

    @property
    def has_own_table(self) -> bool:
        """Whether a file of the user's is in use, or waits on the Data page."""
        is_waiting = bool(self.draft and self.draft.file)
        return is_waiting or any(not held.config.sample for held in _studies_in(self.step))

    @property
    def step(self) -> Step:
        return Step(self.study, self.wanted, self.draft, self.held_notes)

    def last_links(self) -> dict[str, float]:
        return {link: at for link, at in self.links.items() if at > self.seen_at - RELOAD_SECONDS}

    def checkpoint(self) -> None:
        """Call it just before a change that Undo should take back."""
        self.was_refused = False
        if self.latest:
            self.past, self.undone = (*self.past[1 - MOST_STEPS :], self.step), ()

    def shelve(self, draft: Draft) -> None:
        if draft.start and not draft.error:
            self.recent = (draft, *(other for other in self.recent if other.key != draft.key))
            self.trim()

    def hold(self, study: Study) -> Draft:
        """Makes this the study that its table's draft starts from."""
        drafts = (draft for draft in (self.draft, *self.recent) if draft and draft.start)
        known = next((d for d in drafts if d.start and table_of(d.start) == table_of(study)), Draft())
        held = replace(known, start=study)
        if known is self.draft:
            self.draft = held
        self.shelve(held)
        return held

    def trim(self) -> None:
        """The oldest table goes with its steps, and then the oldest steps, until the rest fit."""
        while len(self.recent) > MOST_RECENT or (len(self.recent) > 2 and self._is_too_large()):
            gone, self.recent = self.recent[-1].table, self.recent[:-1]
            self.past, self.undone = (
                tuple(step for step in steps if all(s.config.source is not gone for s in _studies_in(step)))
                for steps in (self.past, self.undone)
            )
        while len(self.past) > 1 and self._is_too_large():
            self.past = self.past[1:]
        kept = {digest_of(study) for step in self._every_step() for study in _studies_in(step)}
        for digest in self.choices_by_table.keys() - kept:
            del self.choices_by_table[digest]

    def _every_step(self) -> list[Step]:
        return [self.step, *self.past, *self.undone, *(Step(None, None, draft) for draft in self.recent)]

    def _is_too_large(self) -> bool:
        return sum(self.sizes().values()) > BYTES_OF_A_TAB

    def fork(self) -> "Workspace":
        """For another tab, which starts where this one stands and then goes its own way."""
        other = Workspace(
            **self.step._asdict(),
            links=self.last_links(),
            is_host=self.is_host,
            recent=self.recent,
            past=self.past,
            stopped=set(self.stopped),
            choices_by_table=_copied(self.choices_by_table),
            lasting={name: _copied(value) for name, value in self.lasting.items() if name != "offered"},
            heard=self.heard,
        )
        other.jobs.update(list(self.jobs.items()))
        return other

    def sizes(self) -> dict[Hashable, int]:
        """Roughly, the bytes of each file, table and run that is not a sample's."""
        steps = self._every_step()
        studies = [study for step in steps for study in _studies_in(step) if not study.config.sample]
        studies += [other for study in studies for other in study.other_labels.values() if other]
        runs = {run for job in list(self.jobs.values()) for run in runs_in(job)}
        runs |= {run for study in studies for run in study.runs}
        sizes: dict[Hashable, int] = {id(run.splits["tuning"].y_score): run_bytes(run) for run in runs}
        sizes |= {table: 8 * table.frame.size for study in studies if (table := study.config.source)}
        return sizes | {step.draft.file: step.draft.file_bytes for step in steps if step.draft}


def _copied(value: Any) -> Any:
    return {key: _copied(each) for key, each in value.items()} if isinstance(value, dict) else copy(value)


def forget_old_runs(jobs: LRUCache[Hashable, Job]) -> None:
    """The newest few stay whatever their size: a comparison needs them together."""
    # Reading a value through the cache would count as using it, and upset its order.
    while (
        len(jobs) > 6
        and sum(run_bytes(run) for key in list(jobs) for run in runs_in(Cache.__getitem__(jobs, key)))
        > BYTES_OF_OLD_RUNS
    ):
        jobs.popitem()


def _studies_in(step: Step) -> Iterator[Study]:
    return filter(None, (step.study, step.wanted, step.draft.start if step.draft else None))


def runs_in(job: Job) -> list[Run]:
    return [run for run in job.value if isinstance(run, Run)] if isinstance(job.value, tuple) else []


def run_bytes(run: Run) -> int:
    in_model = vars(run.fitted.predictor).values() if run.fitted else ()
    in_scores = sum(scores.y_score.nbytes + 48 * len(scores.rows) for scores in run.splits.values())
    return in_scores + sum(getattr(array, "nbytes", 0) for array in in_model)
