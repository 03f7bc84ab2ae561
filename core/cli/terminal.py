"""Printing text that holds the user's own names and labels, and showing progress."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from ..progress import Progress

QUIET_SECONDS = 1
BAR_STEPS = 100


def say(text: str, *, err: bool = False) -> None:
    # Control characters in a name would be commands to a terminal.
    shown = "".join(char if char.isprintable() or char == "\n" else " " for char in text)
    encoding = (sys.stderr if err else sys.stdout).encoding
    click.echo(shown.encode(encoding, "replace").decode(encoding), err=err)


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
