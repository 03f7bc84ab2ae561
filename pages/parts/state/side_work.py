"""Slow work beside the visitor's study, which leaves that as it is: other runs, and work on request."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from core.progress import Progress
from core.runs.run import Run
from core.study.config import StudyConfig
from core.study.study import matches
from pages.parts.state import runs
from pages.parts.state.session import MOMENT, study, workspace

Result = TypeVar("Result")


def run_for(config: StudyConfig, *, begin: bool = True) -> Run | None:
    """A run beside the study's own, or None while it is not ready."""
    space, key = workspace(), runs.run_key(config)
    for run in space.study.runs if space.study else ():
        if run.facts.digest == config.table.digest and matches(run, config):
            return run
    job = runs.find(space, key, shared=config.sample is not None)
    if begin and key not in space.stopped:
        job = runs.start_run(space, config)
    return job.result()[0] if job and job.done.is_set() else None


def begin_runs(configs: list[StudyConfig]) -> None:
    for config in configs:
        runs.start_run(workspace(), config)


def is_training(config: StudyConfig) -> bool:
    return runs.run_key(config) in workspace().awaited


def drop_others(purpose: str, configs: list[StudyConfig]) -> None:
    """Abandons the runs last wanted for this purpose, so that moving a slider does not pile them up."""
    space, keys = workspace(), set(map(runs.run_key, configs))
    for key in space.choices.get(f"runs for {purpose}", set()) - keys:
        runs.abandon(space, key)
    space.choices[f"runs for {purpose}"] = keys


def _request_key(name: Hashable) -> Hashable:
    return name, study().run.facts.digest, study().run.key


def is_working(name: Hashable) -> bool:
    return _request_key(name) in workspace().awaited


def was_stopped(name: Hashable) -> bool:
    return _request_key(name) in workspace().stopped


def request(name: Hashable, label: str, work: Callable[[Progress], Any]) -> None:
    job = runs.start(workspace(), _request_key(name), label, lambda job: work(job.report), shared=False)
    job.done.wait(MOMENT)


def on_request(
    name: Hashable, label: str, work: Callable[[Progress], Result], *, begin: bool
) -> Result | None:
    """The result of slow work on the present run, or None until it has been asked for and has ended."""
    if begin:
        request(name, label, work)
    job = runs.find(workspace(), _request_key(name), shared=False)
    return job.result() if job and job.done.is_set() else None


def resume() -> None:
    workspace().stopped.clear()
