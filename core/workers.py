"""A bounded pool of worker processes, for work that a thread could not be made to give up.

A worker does one job and ends, which hands its memory back. Data reaches it through a socket, never a file.
The processes are loky's, which does not run the caller's script again as multiprocessing would. loky's
executor is not used: it can neither end one job alone nor carry progress, and it copies the data twice.
"""

import multiprocessing
import os
import pickle
import queue
import signal
import socket
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from .messages import InputError
from .progress import Progress

Result = TypeVar("Result")
MOST_WORKERS = 3
POLL_SECONDS = 0.1
BYTES_OF_A_WORKER = 250_000_000  # before it is given any data
# Libraries and threads reserve this much of a limited address space without using it.
RESERVED_ADDRESSES = 600_000_000
CGROUP = Path("/sys/fs/cgroup")
# Under cgroup v2 and v1: the file of the limit, the file of the use, and its line for what cannot be dropped.
CGROUP_FILES = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)
OUT_OF_MEMORY = InputError(
    "The work was ended, most likely because this machine ran out of memory. Use fewer rows or columns.",
    "max_rows N",
    code="out-of-memory",
)

_reserved_bytes: list[float] = []  # the bytes that each job in progress expects to need
_slot_freed = threading.Condition()


def _container_memory() -> tuple[int, int] | None:
    """A container's limit, and the bytes that its processes hold. None where no limit is set."""
    for limit_file, use_file, held in CGROUP_FILES:
        with suppress(OSError, ValueError, KeyError):
            use = dict(line.split() for line in (CGROUP / use_file).read_text().splitlines())
            return int((CGROUP / limit_file).read_text()), int(use[held])
    return None


def memory_limit() -> int:
    """The bytes that this machine has, or the container's limit if that is less."""
    total, container = psutil.virtual_memory().total, _container_memory()
    return min(total, container[0]) if container else total


def free_memory() -> float:
    """The bytes that new work can take: within the machine's, a container's and the process's own limit."""
    free = [psutil.virtual_memory().available]
    if container := _container_memory():
        free.append(container[0] - container[1])
    if hasattr(psutil, "RLIMIT_AS") and (limit := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(limit - RESERVED_ADDRESSES)
    return min(free)


def memory_for_a_job() -> float:
    """The bytes that will be free once the jobs in progress have ended."""
    return min(free_memory() + sum(_reserved_bytes), memory_limit())


def is_worker() -> bool:
    """Whether this process is a worker, ours or from the caller's own pool, and so may not start another."""
    return multiprocessing.current_process().daemon


def in_worker(work: Callable[..., Result], progress: Progress, needed_bytes: float = 0) -> Result:
    """Run `work(progress=...)` in another process, which is killed if `progress` raises, or on Ctrl+C.

    `work` and its result are pickled.
    """
    if is_worker():
        return work(progress=progress)
    messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    with _acquire_slot(needed_bytes, progress), _start_process() as connection:
        threading.Thread(target=_exchange_messages, args=(connection, work, messages), daemon=True).start()
        latest = (0.0, "")
        while True:
            progress(*latest)
            try:
                kind, value = messages.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if kind == "result":
                return value
            if kind == "error":
                raise value
            latest = value


@contextmanager
def _acquire_slot(needed_bytes: float, progress: Progress) -> Iterator[None]:
    with _slot_freed:
        while _reserved_bytes and (
            len(_reserved_bytes) >= MOST_WORKERS or sum(_reserved_bytes) + needed_bytes > free_memory()
        ):
            progress(0, "Waiting for other work to end")
            _slot_freed.wait(POLL_SECONDS)
        _reserved_bytes.append(needed_bytes)
    try:
        yield
    finally:
        with _slot_freed:
            _reserved_bytes.remove(needed_bytes)
            _slot_freed.notify_all()


@contextmanager
def _start_process() -> Iterator[socket.socket]:
    from joblib.externals.loky.backend.process import LokyProcess

    ours, theirs = socket.socketpair()
    # The safe path keeps a file such as random.py in the working folder from hiding a module.
    environment = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}
    process = LokyProcess(target=_worker_main, args=(theirs,), daemon=True, env=environment)
    try:
        with theirs, _ctrl_c_blocked():
            process.start()
        yield ours
    finally:
        ours.close()
        if process.is_alive():
            with suppress(psutil.NoSuchProcess):
                psutil.Process(process.pid).kill()
            process.join()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block SIGINT. A worker started meanwhile inherits the block, and so prints no traceback on Ctrl+C."""
    if os.name == "nt":
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as lokys_tracker

    # Starting these lifts the block, so they go first.
    resource_tracker.ensure_running()
    lokys_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _exchange_messages(
    connection: socket.socket, work: Any, messages: queue.SimpleQueue[tuple[str, Any]]
) -> None:
    try:
        with connection.makefile("rwb") as stream:
            _send(stream, work)
            while (message := pickle.load(stream))[0] == "progress":
                messages.put(message)
        messages.put(message)
    except (OSError, EOFError, MemoryError, pickle.UnpicklingError):
        messages.put(("error", OUT_OF_MEMORY.bare()))
    except Exception as error:
        messages.put(("error", error))


def _send(stream: Any, value: Any) -> None:
    pickle.dump(value, stream, protocol=5)  # which writes an array from where it lies, with no copy
    stream.flush()


def _worker_main(connection: socket.socket) -> None:
    """Receive one job, run it, send back its result or error, and exit."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):  # Where memory runs out, Linux is to end this process and not the server.
        Path("/proc/self/oom_score_adj").write_text("1000")
    stream, lock = connection.makefile("rwb"), threading.Lock()

    def send(kind: str, value: Any) -> None:
        with lock:
            _send(stream, (kind, value))

    def end_with_the_parent() -> None:
        with suppress(OSError):
            connection.recv(1)
        os._exit(0)

    try:
        work = pickle.load(stream)
        threading.Thread(target=end_with_the_parent, daemon=True).start()
        outcome = "result", work(progress=lambda *step: send("progress", step))
    except InputError as error:
        outcome = "error", error.bare()
    except MemoryError:
        outcome = "error", OUT_OF_MEMORY
    except Exception as error:
        fault = RuntimeError(f"{type(error).__name__}: {error}")
        fault.add_note(traceback.format_exc())
        outcome = "error", fault
    with suppress(OSError):
        send(*outcome)
    os._exit(0)
