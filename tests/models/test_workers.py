"""Work is sent by name, so what a worker runs here is from the standard library or from core."""

import os
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from core import evaluate, workers
from core.inspection.experiments import permutation_importance
from core.messages import InputError
from core.models.estimators import estimator_for
from core.models.spec import ModelSpec
from core.models.threads import take_cores
from core.progress import unwatched
from tests.made_up import mixed, run_of, scores

ROOT = Path(__file__).resolve().parents[2]
ENDLESS = "progress(0.5, 'begun'); sum(range(10**15))"  # which never lets go of the interpreter


class Code:
    """Stands for a function that runs these statements, and that a worker can import."""

    def __init__(self, statements):
        self.statements = statements

    def __reduce__(self):
        return eval, (f"lambda progress: exec({self.statements!r})",)


def our_workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "popen_loky" in " ".join(child.cmdline())]


def stop_once_begun(share, text):
    if text == "begun":
        raise KeyError("Stop")


def test_a_worker_gives_the_same_run_and_the_same_trial(monkeypatch):
    frame, spec = mixed().round(), {"missing": (("age", "40"),)}
    here = run_of(frame, {"n_estimators": 5}, spec, model="forest")
    falls = permutation_importance(here)[0]
    monkeypatch.setattr("core.runs.slow_work.QUICK_SECONDS", 0)
    monkeypatch.setattr("core.models.fitting.fit_estimator", None)
    there = run_of(frame, {"n_estimators": 5}, spec, model="forest")
    assert np.array_equal(scores(here).y_score, scores(there).y_score)
    pd.testing.assert_frame_equal(permutation_importance(there)[0], falls)
    assert not our_workers()


def test_stop_ends_the_worker():
    with pytest.raises(KeyError):
        workers.in_worker(Code(ENDLESS), stop_once_begun)
    assert not our_workers()


@pytest.mark.parametrize(
    ("statements", "error", "words"),
    [
        ("import psutil; psutil.Process().kill()", InputError, "ran out of memory"),
        ("bytearray(2**60)", InputError, "ran out of memory"),
        ("import core; raise core.InputError('No.', 'model tree')", InputError, r"No\. \(--model tree\)"),
        ("1 / 0", RuntimeError, "ZeroDivisionError"),
    ],
)
def test_a_workers_failure_is_only_its_callers(statements, error, words):
    with pytest.raises(error, match=words):
        workers.in_worker(Code(statements), unwatched)


@pytest.mark.parametrize(("most", "needed_bytes"), [(1, 0), (3, 1e15)])
def test_work_waits_for_a_place_and_for_memory(monkeypatch, most, needed_bytes):
    monkeypatch.setattr(workers, "MOST_WORKERS", most)
    seen = []

    def second(share, text):
        seen.append((text, len(our_workers())))
        raise KeyError("Stop")

    def first(share, text):
        with ThreadPoolExecutor(1) as other:
            other.submit(workers.in_worker, Code(ENDLESS), second, needed_bytes).result()

    with pytest.raises(KeyError):
        workers.in_worker(Code(ENDLESS), first)
    assert seen == [("Waiting for other work to end", 1)]


def test_a_forest_takes_only_its_folds_cores():
    forest = partial(estimator_for, ModelSpec("forest"), rows=100, width=3, classes=2, seed=0)
    with ThreadPoolExecutor(1, initializer=take_cores, initargs=(3,)) as fold:
        assert fold.submit(forest).result().n_jobs == 3


def test_evaluate_on_several_threads_leaves_the_process_as_it_was():
    options = [{"model": "forest", "param": {"n_estimators": 15}}, {"param": {"max_iter": 1}}] * 2
    evaluate(mixed(), target="y", **options[0])
    with threadpool_limits(2), warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")

        def state():
            return threadpool_info(), list(warnings.filters), warnings.showwarning, threading.active_count()

        before = state()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda more: evaluate(mixed(), target="y", **more), options))
        assert state() == before
    assert shown == []


def test_a_script_with_no_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "import core, core.runs.slow_work as slow\nslow.QUICK_SECONDS = 0\nprint('once')\n"
        "print(core.evaluate('sample:credit').threshold > 0)"
    )
    done = subprocess.run(
        [sys.executable, "script.py"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("once\nTrue\n", "")


@pytest.mark.skipif(os.name == "nt", reason="It needs a terminal of its own.")
def test_the_command_shows_its_estimate_and_progress_and_ends_on_one_ctrl_c():
    ours, terminal = os.openpty()
    slow = ["evaluate", "sample:bank", "--model", "forest", "--param", "n_estimators=2000"]
    command = subprocess.Popen(
        [sys.executable, "-m", "core", *slow], cwd=ROOT, stderr=terminal, start_new_session=True
    )
    try:
        shown = b""
        while b"%" not in shown:
            shown += os.read(ours, 1000)
        started = our_workers(command.pid)
        os.killpg(command.pid, signal.SIGINT)
        assert command.wait(30) == 130
    finally:
        command.kill()
    os.write(terminal, b".")
    shown += os.read(ours, 10_000)
    assert b"will take about" in shown and b"--model boosting" in shown and b"Traceback" not in shown
    assert len(started) == 1 and not started[0].is_running()
