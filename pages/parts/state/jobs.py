"""Slow work runs on a thread of its own, so that a page stays usable and the work can be abandoned.

A slow fit goes on from there to a worker process, and the thread reports for it ten times a second.
"""

import logging
import threading
from collections.abc import Callable
from typing import Any

from core.messages import InputError, Note


class Abandoned(Exception):
    pass


class Job:
    """Work on a background thread. Once nobody waits for it, it stops at its next report of progress."""

    def __init__(self, work: Callable[["Job"], Any], waiter: object) -> None:
        self.waiters = {waiter}
        self.done = threading.Event()
        self.share, self.step = 0.0, ""
        self.long_wait: Note | None = None
        self.value: Any = None
        self.error: InputError | None = None
        self.was_abandoned = False
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def result(self) -> Any:
        if self.error:
            raise self.error.bare()
        return self.value

    def warn(self, note: Note) -> None:
        self.long_wait = note

    def report(self, share: float, step: str) -> None:
        if not self.waiters:
            self.was_abandoned = True
            raise Abandoned
        self.share, self.step = share, step

    def _run(self, work: Callable[["Job"], Any]) -> None:
        # Errors are kept without their tracebacks, which would hold on to every matrix on the stack.
        try:
            self.value = work(self)
        except Abandoned:
            self.error = InputError("The work was stopped.")
        except InputError as error:
            self.error = error.bare()
        except MemoryError:
            self.error = InputError("This machine ran out of memory. Use fewer rows or columns.")
        except Exception:
            logging.getLogger("thresholdlab").exception("A job failed")
            self.error = InputError("That failed, through a fault of ours. Your last result is unchanged.")
        finally:
            self.done.set()
