"""From the command to a page on 100,000 scored rows, beside an empty Streamlit page that imports pandas.

The two take turns, seven times, and the medians are compared. The clock stops when Chromium shows the page.
The server's processor time is read at that moment: it varies less on a busy machine.
"""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import psutil

from tests.browser.harness import chromium, free_port, new_visitor, running, serving

from .made_up import scored_file
from .measure import WORK, Line

TARGET = 1.3


def _to_page(browser: Any, start: AbstractContextManager[Any], ready: str) -> tuple[float, float]:
    page, began = new_visitor(browser), time.perf_counter()
    with start as server:
        page.goto(server.url, wait_until="commit")
        # Playwright's own wait slows to two looks a second.
        while not page.locator(ready).count():
            assert time.perf_counter() - began < 60
            page.wait_for_timeout(20)
        took = time.perf_counter() - began, sum(psutil.Process(server.process.pid).cpu_times()[:2])
    page.context.close()
    return took


def _empty_page() -> AbstractContextManager[Any]:
    port, script = free_port(), Path(__file__).parent / "rivals" / "empty_app.py"
    flags = ["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    return running(
        [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}", *flags], port, WORK
    )


def run() -> Iterator[Line]:
    arguments = ("open", scored_file(100_000), "--target", "label", "--score", "score", "--cost", "fn=5,fp=1")
    ours, empty = [], []
    with chromium() as browser:
        for _ in range(7):
            ours.append(_to_page(browser, serving(*arguments), "[data-metric=tp]"))
            empty.append(_to_page(browser, _empty_page(), "#ready"))
    for place, measure in enumerate(("by the clock", "the server's processor time")):
        mine, other = (statistics.median(times[place] for times in side) for side in (ours, empty))
        beside = f"{other:.2f} s: {mine / other:.2f}×"
        yield Line(
            f"Command to page, {measure}", f"{mine:.2f} s", beside, f"{TARGET}×", mine <= TARGET * other
        )
