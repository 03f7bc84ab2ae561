"""Every step of the course, opened by its link in Chromium and timed until its picture is drawn.

The index is timed first, on a server that has only just started. Each step is then opened twice: the
first time computes it, and the second is the warm time. The browser keeps its cache, as a student's does.
The course file is then written by its command, and each of its steps is opened from the disk.
"""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from core.lessons.catalogue import places
from tests.browser.harness import chromium, new_visitor, serving

from .measure import Line, seconds

TARGET = 2.0
MOST_MEGABYTES = 8


def _open(page: Any, url: str) -> None:
    page.goto("about:blank")  # or a new # alone would not load the file again
    page.goto(url)
    page.locator(".lesson .body svg, .lesson .strip svg").first.wait_for()


def _spread(times: dict[str, float]) -> str:
    slowest = max(times, key=times.__getitem__)
    return f"median {statistics.median(times.values()):.2f} s, slowest {times[slowest]:.2f} s (`{slowest}`)"


def _from_the_file(addresses: list[str]) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path, page = Path(folder) / "course.html", new_visitor(browser)
        command = [sys.executable, "-m", "core", "lessons", "--html", str(path)]
        writing = seconds(partial(subprocess.run, command, check=True, capture_output=True), repeats=1)
        size = path.stat().st_size / 1e6
        yield Line(
            "The course file",
            f"{size:.1f} MB, written in {writing:.0f} s",
            target=f"under {MOST_MEGABYTES} MB",
            holds=size < MOST_MEGABYTES,
        )
        times = {
            each: seconds(partial(_open, page, f"{path.as_uri()}#{each}"), repeats=1) for each in addresses
        }
        yield Line("Each step, from the file", _spread(times))


def run() -> Iterator[Line]:
    addresses = [place.address for place in places()]
    yield from _from_the_file(addresses)
    with chromium() as browser, serving() as server:
        page = new_visitor(browser)

        def time_to(address: str) -> float:
            return seconds(partial(_open, page, f"{server.url}/lessons?{address}"), repeats=1)

        yield Line("The index, on a cold server", f"{time_to(''):.2f} s")
        first = {address: time_to(address) for address in addresses}
        yield Line("Each step, for the first visitor", _spread(first))
        warm = {address: time_to(address) for address in addresses}
        yield Line(
            f"Each of {len(warm)} steps, on a warm server",
            _spread(warm),
            target=f"under {TARGET:g} s",
            holds=max(warm.values()) < TARGET,
        )
