"""Thirty visitors arrive within 10 s at a server that is open to the room and has said that it is ready.

Each fetches the files that Chromium would, works through a lesson, and then changes the bank example's
costs, threshold and sampler, pausing 1 to 3 s between steps. One more keeps a slow fit running.
The visitors run on the same cores as the server.
"""

import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
from websockets.exceptions import ConnectionClosed

from core.lessons.catalogue import lessons
from tests.browser.harness import chromium, new_visitor, serving, visit

from .client import arriving
from .measure import Line, peak_memory

VISITORS = 30


def student(url: str, files: list[str], number: int) -> tuple[list[float], int]:
    chance = random.Random(number)
    name, lesson = list(lessons().items())[number % len(lessons())]
    steps = [("lessons", f"lesson={name}&step={step + 1}") for step in range(len(lesson.steps))]
    costs = f"sample=bank&cost=fn%3D{number + 2},fp%3D1"
    steps += [
        ("", "sample=bank"),
        ("", costs),
        ("", f"{costs}&threshold=0.{number + 10}"),
        ("", f"{costs}&imbalance=weights"),
    ]
    steps += [("", f"{costs}&imbalance=weights&threshold=0.{number + 40}"), ("", f"{costs}&goal=f1")]
    time.sleep(10 * number / VISITORS)
    times = []
    with arriving(url, files) as visitor:
        for page, query in steps:
            times.append(visitor.open(page, query))
            time.sleep(chance.uniform(1, 3))
    return times, visitor.errors


def slow_student(url: str) -> None:
    with suppress(ConnectionClosed), arriving(url) as visitor:
        visitor.open("", "sample=bank&imbalance=smote-enn")


def run() -> Iterator[Line]:
    with serving("--host", "0.0.0.0") as server:
        began = time.perf_counter()
        while "ready" not in server.log.read_text():
            time.sleep(0.5)
        yield Line("Getting ready for a room", f"{time.perf_counter() - began:.0f} s")
        with chromium() as browser:
            teacher = new_visitor(browser)
            visit(teacher, server.url)
            files = [url.removeprefix(server.url) for url in teacher.requested if "/static/" in url]
        threading.Thread(target=slow_student, args=(server.url,), daemon=True).start()
        with peak_memory(server.process.pid) as peak, ThreadPoolExecutor(VISITORS) as pool:
            results = list(pool.map(lambda number: student(server.url, files, number), range(VISITORS)))
    times, errors = np.concatenate([times for times, _ in results]), sum(errors for _, errors in results)
    quick = np.mean(times < 1)
    ours = (
        f"{quick:.0%} of {len(times)} steps under 1 s, median {np.median(times):.2f} s, {errors} errors,"
        f" {peak.megabytes:,.0f} MB"
    )
    yield Line(
        f"{VISITORS} visitors and one slow fit",
        ours,
        "",
        "95%, no errors, 1.5 GB",
        bool(quick >= 0.95 and not errors and peak.megabytes < 1500),
    )
