"""How often the search for slices speaks, with and without one to find; its time, and the drawer's."""

import time
from collections.abc import Callable, Iterator
from statistics import fmean, median
from typing import Any

import numpy as np
import pandas as pd

from core import evaluate
from core.evidence.slices import slices
from tests.browser.harness import chromium, serving

from .drag import drag_lines, latency, opened
from .measure import WORK, Line

SAMPLES = 200
Planted = Callable[[pd.DataFrame], Any]
# Each holds about 5% of the rows.
SLICES: dict[str, tuple[Planted, set[str]]] = {
    "a category": (lambda rows: rows["shop"] == "s3", {"shop"}),
    "the top of a number": (lambda rows: rows["x0"] > 1.645, {"x0"}),
    "a category and a number": (
        lambda rows: (rows["channel"] == "app") & (rows["age"] < 31),
        {"channel", "age"},
    ),
}


def table(seed: int, planted: Planted | None = None, rows: int = 10_000, numbers: int = 7) -> pd.DataFrame:
    """A fifth are positive. At a threshold of 0.5, 30% of them are missed, or 60% in the planted slice."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, numbers))).add_prefix("x")
    frame = frame.assign(
        age=random.integers(18, 83, rows),
        channel=random.choice(["app", "web", "phone", "branch"], rows),
        shop=pd.Categorical.from_codes(random.integers(0, 20, rows), [f"s{k}" for k in range(20)]),
        fraud=random.random(rows) < 0.2,
    )
    missed = np.where(planted(frame), 0.6, 0.3) if planted else 0.3
    is_flagged = random.random(rows) < np.where(frame["fraud"], 1 - missed, 0.1)
    return frame.assign(risk=(is_flagged + random.random(rows)) / 2)


def columns_found(frame: pd.DataFrame, **options: Any) -> list[set[str]]:
    study = evaluate(frame, target="fraud", score="risk", threshold=0.5, **options).study
    assert study.binary
    return [set(each["columns"]) for each in slices(study, study.binary).numbers["slices"]]


def run() -> Iterator[Line]:
    spoke = fmean([bool(columns_found(table(seed))) for seed in range(SAMPLES)])
    yield Line("Slices, with nothing to find", f"speaks in {spoke:.1%}", "", "at most 5%", spoke <= 0.05)
    for name, (planted, columns) in SLICES.items():
        found = [columns_found(table(seed, planted)) for seed in range(SAMPLES // 4)]
        share = fmean([any(each & columns for each in some) for some in found])
        yield Line(f"Slices, with {name} planted", f"found in {share:.0%}", "", "90% or more", share >= 0.9)
    frame = table(0, SLICES["a category"][0], 1_000_000, 27)
    study = evaluate(frame, target="fraud", score="risk").study
    assert study.binary
    start = time.perf_counter()
    slices(study, study.binary)
    seconds = time.perf_counter() - start
    yield Line("Slices, a million rows by 30", f"{seconds:.2f} s", "", "under 3 s", seconds < 3)
    frame.to_parquet(path := WORK / "slices.parquet")
    with chromium() as browser, serving("open", path, "--target", "fraud", "--score", "risk") as server:
        page, received = opened(browser, server.url)
        cells = [page.locator(f"[data-cell={cell}]") for cell in ("fn", "fp", "tp", "tn", "fn")]
        took = median(latency(page, "[data-rows]", cell.click) for cell in cells)
        yield Line("A cell opens, a million rows by 30", f"{took:.0f} ms", "", "under 300 ms", took < 300)
        yield next(drag_lines("with the drawer open", page, received))
