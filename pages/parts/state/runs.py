"""Starts and finds a visitor's jobs. A sample's runs are trained once and shared; an upload's never are."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

from cachetools import LRUCache

from core.study.config import StudyConfig
from core.study.study import make_runs
from pages.parts.state.jobs import Job
from pages.parts.state.workspace import Workspace, forget_old_runs

# Long enough for a reload.
CLOSED_SECONDS = 5
_shared: LRUCache[Hashable, Job] = LRUCache(40)
_lock = threading.Lock()


def run_key(config: StudyConfig) -> Hashable:
    return (
        "run",
        config.table.digest,
        config.table.name,
        replace(config.full_spec, keep=tuple(sorted(config.spec.keep))),
        config.model_spec,
    )


def _usable(job: Job | None, workspace: Workspace) -> Job | None:
    """The job, unless it was abandoned, or failed for another visitor."""
    if job is None or job.was_abandoned or (job.error and id(workspace) not in job.waiters):
        return None
    return job


def find(workspace: Workspace, key: Hashable, *, shared: bool) -> Job | None:
    with _lock:
        return _usable((_shared if shared else workspace.jobs).get(key), workspace)


def start(
    workspace: Workspace, key: Hashable, label: str, work: Callable[[Job], Any], *, shared: bool
) -> Job:
    """Start a job, or join the one with this key that is already running or done."""
    with _lock:
        jobs = _shared if shared else workspace.jobs
        job = jobs[key] = _usable(jobs.get(key), workspace) or Job(work, id(workspace))
        job.waiters.add(id(workspace))
        forget_old_runs(jobs)
    workspace.stopped.discard(key)
    if not job.done.is_set():
        workspace.awaited[key] = label, job
    return job


def start_run(workspace: Workspace, config: StudyConfig) -> Job:
    label = (
        "Reading the scores" if config.spec.has_own_scores else f"Training {config.model_spec.description}"
    )
    return start(
        workspace,
        run_key(config),
        label,
        lambda job: make_runs(config, job.report, job.warn),
        shared=config.sample is not None,
    )


def abandon(workspace: Workspace, key: Hashable) -> None:
    if awaited := workspace.awaited.pop(key, None):
        awaited[1].waiters.discard(id(workspace))


def abandon_closed(tabs: Iterable[Workspace], is_open: Callable[[str], bool]) -> None:
    """Abandon the jobs of closed tabs. A tab keeps its request, so the work restarts if it is reopened."""
    for tab in tabs:
        if tab.session is None or is_open(tab.session):
            tab.seen_at = time.monotonic()
        elif time.monotonic() - tab.seen_at > CLOSED_SECONDS:
            for key in list(tab.awaited):
                abandon(tab, key)
