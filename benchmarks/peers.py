"""From the command to a page that can be dragged, on a CSV of scored rows.

Each peer has an environment of its own, with compiled bytecode, and is set up to do as little as it can.
The clock stops when Chromium shows the slider and a matrix; a peer is stopped at 90 s.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from playwright.sync_api import TimeoutError as PageTimeout

from tests.browser.harness import chromium, free_port, new_visitor, running, serving

from .made_up import scored_file
from .measure import WORK, Line, peak_memory

PATIENCE = 90
# Each one's script, and what is on its page once it is ready.
PEERS = {
    "explainerdashboard": ("explainer_app.py", "[id^=confusionmatrix-graph] .annotation"),
    "binclass-tools": ("binclass_app.py", ".slider-grip-rect"),
}


def environment(package: str, *more: str) -> Path:
    python = WORK / package / "bin" / "python"
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", WORK / package], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--python", python, "--compile-bytecode", package, *more, "setuptools<81"],
        check=True,
    )
    return python


def time_to_page(browser: Any, start: AbstractContextManager[Any], ready: str) -> tuple[float, float]:
    """Seconds and the server's peak megabytes, or infinity where it was stopped."""
    page, began = new_visitor(browser), time.perf_counter()
    try:
        with start as server, peak_memory(server.process.pid) as peak:
            page.set_default_timeout(1000 * max(0.1, PATIENCE - (time.perf_counter() - began)))
            page.goto(server.url, wait_until="commit")
            page.locator(ready).first.wait_for()
            return time.perf_counter() - began, peak.megabytes
    except (TimeoutError, PageTimeout):
        return float("inf"), float("nan")
    finally:
        page.context.close()


def run() -> Iterator[Line]:
    pythons = {name: environment(name) for name in PEERS}
    with chromium() as browser:
        seconds, _ = time_to_page(browser, serving(), "[data-metric=tp]")
        yield Line(
            "Cold start to the draggable bank example", f"{seconds:.1f} s", "", "under 8 s", seconds < 8
        )
        for rows in (100_000, 1_000_000):
            path = scored_file(rows)
            ours = serving("open", path, "--target", "label", "--score", "score", "--cost", "fn=5,fp=1")
            seconds, megabytes = time_to_page(browser, ours, "[data-metric=tp]")
            theirs = {}
            for name, (script, ready) in PEERS.items():
                port = free_port()
                command = [pythons[name], Path(__file__).parent / "rivals" / script, path, str(port)]
                theirs[name] = time_to_page(browser, running(command, port, WORK, PATIENCE), ready)[0]
            ratio = min(*theirs.values(), PATIENCE) / seconds
            beside = ", ".join(
                f"{name} {f'{took:.1f} s' if took < PATIENCE else 'stopped'}" for name, took in theirs.items()
            )
            target, holds = (
                ("5×", ratio >= 5)
                if rows < 1e6
                else ("under 6 s and 600 MB", seconds < 6 and megabytes < 600)
            )
            yield Line(
                f"{rows:,} scored rows, command to page",
                f"{seconds:.1f} s, {megabytes:.0f} MB",
                f"{beside}: {ratio:.1f}×",
                target,
                holds,
            )
