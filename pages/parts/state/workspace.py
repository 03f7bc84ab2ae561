"""Each browser's work, held in the server's memory alone, for a limited time and up to a limited size."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache, TTLCache

from core.data.table import ReadOptions, Table
from core.messages import Note
from core.study.run import Run
from core.study.study import Study
from pages.parts.state.jobs import Job

IDLE_SECONDS = 2 * 60 * 60
BYTES_IN_ALL = 6 * 2**30
BYTES_OF_OLD_RUNS = 2**30
MOST_JOBS = 32
SMALLEST_WORKSPACE = 2**20


@dataclass
class Draft:
    """What is on the Data page, confirmed or not."""

    start: Study | None = None  # None while the file cannot be read
    reread: Callable[[ReadOptions], Table] | None = None
    corrections: ReadOptions = field(default_factory=ReadOptions)
    file_bytes: int = 0
    error: str | None = None
    unsettled_column: str | None = None  # the one that the error is about
    edits: list[dict[str, Any]] = field(default_factory=list)  # options that wait for her to confirm them
    edition: int = 0  # part of each widget's key, so that a new draft starts with fresh widgets
    checked: tuple[Any, Any] = (None, None)  # the data spec last checked, and its Dataset or refusal


@dataclass
class Workspace:
    study: Study | None = None
    wanted: Study | None = None  # takes the study's place once its run is ready
    draft: Draft | None = None
    jobs: LRUCache[Hashable, Job] = field(default_factory=lambda: LRUCache(MOST_JOBS))
    awaited: dict[Hashable, tuple[str, Job]] = field(default_factory=dict)
    stopped: set[Hashable] = field(default_factory=set)
    choices: dict[str, Any] = field(default_factory=dict)
    messages: list[Note] = field(default_factory=list)
    is_host: bool = False
    last_tab: object = None
    lock: Any = field(default_factory=threading.RLock)  # two tabs share a workspace

    @property
    def has_own_table(self) -> bool:
        return any(held and not held.config.sample for held in (self.study, self.wanted))

    def size(self) -> int:
        """A rough count of the bytes that only this visitor holds."""
        held = [self.study, self.wanted, self.draft and self.draft.start]
        studies = [study for study in held if study and not study.config.sample]
        tables = {study.config.source for study in studies if study.config.source}
        runs = {run for job in list(self.jobs.values()) for run in runs_in(job)}
        runs |= {run for study in studies for run in study.runs}
        in_tables = sum(8 * table.frame.size for table in tables) + (
            self.draft.file_bytes if self.draft else 0
        )
        return min(BYTES_IN_ALL, SMALLEST_WORKSPACE + in_tables + sum(map(run_bytes, runs)))

    def forget_old_runs(self) -> None:
        """The newest few stay whatever their size: a comparison needs them together."""
        while (
            len(self.jobs) > 6
            and sum(run_bytes(r) for job in list(self.jobs.values()) for r in runs_in(job))
            > BYTES_OF_OLD_RUNS
        ):
            self.jobs.popitem()


def runs_in(job: Job) -> list[Run]:
    return [run for run in job.value if isinstance(run, Run)] if isinstance(job.value, tuple) else []


def run_bytes(run: Run) -> int:
    return sum(scores.y_score.nbytes + 48 * len(scores.rows) for scores in run.splits.values())


_workspaces: TTLCache[str, Workspace] = TTLCache(BYTES_IN_ALL, IDLE_SECONDS, getsizeof=Workspace.size)
_lock = threading.Lock()


def workspace_of(visitor: str) -> Workspace:
    """Storing it again restarts its clock and weighs it anew; the longest idle make room."""
    with _lock:
        _workspaces[visitor] = workspace = _workspaces.get(visitor) or Workspace()
        return workspace


def forget_idle() -> None:
    with _lock:
        _workspaces.expire()
