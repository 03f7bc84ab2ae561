"""Printing text that holds the user's own names and labels, and showing progress."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TextIO

import click

from ..messages import InputError
from ..progress import Progress
from ..wording import encodable

QUIET_SECONDS = 1
BAR_STEPS = 100


def say(text: str, *, err: bool = False) -> None:
    # Control characters in a name would be commands to a terminal.
    shown = "".join(char if char.isprintable() or char == "\n" else " " for char in text)
    stream = sys.stderr if err else sys.stdout
    try:
        click.echo(encodable(shown, stream), err=err)
    except OSError as error:
        discard(stream)
        # A reader such as `head` may stop early, and a failure of standard error has nowhere to be told.
        if not (err or isinstance(error, BrokenPipeError)):
            raise InputError(f"Standard output could not be written: {error.strerror}.") from error


def discard(stream: TextIO) -> None:
    """Point a stream that has failed at the null device, or Python fails again as it flushes on exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error where that is a terminal, once the work has taken a moment."""
    began, lock = time.monotonic(), threading.Lock()
    bar: Any = None

    def show(share: float, text: str) -> None:
        nonlocal bar
        if not sys.stderr.isatty() or time.monotonic() - began < QUIET_SECONDS:
            return
        with lock:
            bar = bar or ending.enter_context(
                click.progressbar(
                    length=BAR_STEPS, file=sys.stderr, show_eta=False, item_show_func=lambda item: item
                )
            )
            bar.pos, bar.current_item = round(share * BAR_STEPS), text
            bar.render_progress()

    with ExitStack() as ending:
        yield show
        if bar is not None:
            show(1, "")
