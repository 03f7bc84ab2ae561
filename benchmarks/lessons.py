"""Every step of the course, opened by its link in Chromium and timed until its picture is drawn.

The index is timed first, on a server that has only just started. Each step is then opened twice: the
first time computes it, and the second is the warm time. The browser keeps its cache, as a student's does.
"""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

from core.lessons.catalogue import places
from tests.browser.harness import chromium, new_visitor, serving

from .measure import Line, seconds

TARGET = 2.0


def _open(page: Any, url: str) -> None:
    page.goto(url)
    page.locator(".lesson .body svg, .lesson .strip svg").first.wait_for()


def _spread(times: dict[str, float]) -> str:
    slowest = max(times, key=times.__getitem__)
    return f"median {statistics.median(times.values()):.2f} s, slowest {times[slowest]:.2f} s (`{slowest}`)"


def run() -> Iterator[Line]:
    addresses = [place.address for place in places()]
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
