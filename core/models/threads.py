"""How fits share the process: its cores, and the settings that all its threads have in common."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

_thread = threading.local()


class _SharedSetting:
    """A process-wide setting, which the first thread to enter applies and the last to leave undoes."""

    def __init__(self, setting: Callable[[], AbstractContextManager[Any]]) -> None:
        self._setting, self._undo, self._users, self._lock = setting, ExitStack(), 0, threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._setting())
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


@contextmanager
def _without_fitting_warnings() -> Iterator[None]:
    """Hide scikit-learn's warnings. A failure to converge is reported as a note instead."""
    with warnings.catch_warnings():
        show = warnings.showwarning

        def show_others(message: Any, category: Any, filename: str, *more: Any) -> None:
            if "sklearn" not in filename:
                show(message, category, filename, *more)

        warnings.filterwarnings("ignore", module="sklearn")
        # scikit-learn empties and refills the filters around each tree, which other threads can see.
        warnings.showwarning = show_others  # type: ignore[assignment]
        yield


quietly = _SharedSetting(_without_fitting_warnings)
_one_blas_thread = _SharedSetting(lambda: threadpool_limits(1, "blas"))


def limit_blas() -> None:
    """One BLAS thread for the process. Idle ones spin, and a sum's last digit varies with their number."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for a copy that is not loaded yet, such as SciPy's
    threadpool_limits(1, "blas")


@contextmanager
def one_thread_a_fit() -> Iterator[None]:
    """Limit BLAS to one thread. Parallel folds are faster, and their results do not vary with the cores."""
    import scipy.linalg  # noqa: F401  Its own BLAS can be limited only once it is loaded.

    with quietly, _one_blas_thread:
        yield


def cores() -> int:
    """How many cores this thread's fit may use. In a room, the server lets joblib see half of them."""
    from joblib import cpu_count

    return getattr(_thread, "cores", None) or cpu_count()


def take_cores(count: int) -> None:
    """Limit the calling thread's fits to this many cores. OpenMP must already be loaded, by scikit-learn."""
    _thread.cores = count
    threadpool_limits(count, "openmp")
