"""The speed of a check, and how often it is right.

Speed is CPU time on one file, the least of three: `check` with its JSON, reading included, beside reading
alone. The simulation draws a study and its new rows afresh in every trial, with a tenth of the rows positive
and scores that are normal in each class, and goes through `evaluate` and `check` as a user would.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import csv
from scipy.special import expit, logit, ndtr, ndtri

from core import evaluate
from core.reading import read_path

from .made_up import scored_file
from .measure import WORK, Line

ROWS, TRIALS = 5_000_000, 400
APART = 1.7  # the distance between the classes, for an AUC of 0.885


@dataclass(frozen=True)
class Case:
    name: str
    study_rows: int
    new_rows: int
    options: dict[str, Any] = field(default_factory=dict)
    has_test_rows: bool = False
    has_labels: bool = True
    fall: float = 0.0  # in the rule's true recall


def at_recall(recall: float) -> dict[str, float]:
    return {"threshold": float(expit(APART - ndtri(recall) - 3))}


COSTS = {"cost": "fn=amount,fp=15", "min_recall": 0.8}
FLOOR = {"min_recall": 0.8, "goal": "precision"}
NO_DRIFT = (
    Case("best F1 on 5,000 rows, 5,000 new", 5000, 5000),
    Case("best F1 on 500 rows, 10,000 new", 500, 10_000),
    Case("best F1 on 5,000 rows, 200 new", 5000, 200),
    Case("skewed costs and a limit on 2,000 rows, 5,000 new", 2000, 5000, COSTS),
    Case("the same with 2,000 test rows", 4000, 5000, COSTS, has_test_rows=True),
    Case("weights and groups, 3,000 rows each", 3000, 3000, {"weight": "w"}),
    Case("no labels, 2,000 rows each", 2000, 2000, has_labels=False),
    Case("a review zone, 2,000 rows each", 2000, 2000, {"cost": "fn=5,fp=1", "review_cost": 0.4}),
    Case("four segments, 2,000 rows each", 2000, 2000, {"cost": "fn=5,fp=1", "threshold_by": "area"}),
    Case("the same with a recall floor", 2000, 2000, {**FLOOR, "threshold_by": "area"}),
    Case("row by row, 2,000 rows each", 2000, 2000, {"cost": COSTS["cost"], "per_row": True}),
)
FALLS = (
    Case("from 80%", 5000, 5000, at_recall(0.8), fall=0.1),
    Case("from a floor of 90%", 5000, 5000, {"min_recall": 0.9, "goal": "precision"}, fall=0.1),
    Case("from the best F1", 5000, 5000, fall=0.1),
    Case("from 55%, where chance is largest", 5000, 5000, at_recall(0.55), fall=0.1),
)
SLIGHT = Case("a million rows each", 1_000_000, 1_000_000, FLOOR, fall=0.01)


def draw(random: np.random.Generator, rows: int, case: Case, slip: float = 0.0) -> pd.DataFrame:
    """`slip` lowers the scores of the positives alone, so that no other figure gives the fall away."""
    y = random.random(rows) < 0.1
    noise, more = random.normal(size=rows), {}
    if "weight" in case.options:
        customer = np.arange(rows) // 5
        noise = 0.6 * noise + 0.8 * random.normal(size=rows)[customer]
        y = np.where(random.random(rows) < 0.7, y[customer], y)
        more = {"customer_id": customer, "w": random.lognormal(0, 0.7, rows)}
    if "cost" in case.options:
        more = {"amount": random.lognormal(4.5, 1, rows)}
    if "threshold_by" in case.options:
        more["area"] = np.array(list("abcd"))[np.arange(rows) % 4]
    if case.has_test_rows:
        more["is_test"] = np.arange(rows) % 2
    return pd.DataFrame({"y": y.astype(int), "score": expit(noise + (APART - slip) * y - 3), **more})


def verdicts(case: Case, trials: int, seed: int = 0) -> Counter[str]:
    random, found = np.random.default_rng(seed), Counter[str]()
    for _ in range(trials):
        result = evaluate(draw(random, case.study_rows, case), target="y", score="score", **case.options)
        margin = APART - 3 - logit(result.threshold) if case.fall else 0
        new = draw(random, case.new_rows, case, margin - ndtri(ndtr(margin) - case.fall))
        found[result.check(new if case.has_labels else new.drop(columns="y")).verdict] += 1
    return found


def simulation(trials: int = TRIALS) -> Iterator[Line]:
    for case in NO_DRIFT:
        found = verdicts(case, trials)
        fails, unsure = (found[verdict] / trials for verdict in ("fails", "unsure"))
        beside = f"{unsure:.0%} too few to tell"
        yield Line(f"No drift: {case.name}", f"{fails:.1%} fail", beside, "at most 5%", fails <= 0.05)
    for case in FALLS:
        fails = verdicts(case, trials)["fails"] / trials
        work = f"Recall falls ten points on 500 positives, {case.name}"
        yield Line(work, f"{fails:.1%} fail", "", "at least 90%", fails >= 0.9)
    found = verdicts(SLIGHT, 5)
    yield Line(
        f"Recall falls one point, {SLIGHT.name}",
        f"{found['fails']} of 5 fail",
        "",
        "none",
        not found["fails"],
    )


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def dated_file() -> Path:
    """The same rows, spread over a year."""
    path = WORK / f"dated-{ROWS}.csv"
    if not path.exists():
        days = np.datetime64("2024-01-01") + np.random.default_rng(0).integers(0, 366, ROWS)
        csv.write_csv(csv.read_csv(scored_file(ROWS)).append_column("day", [days]), path)
    return path


def timed(name: str, path: Path, power: float, verdict: str) -> Line:
    first = pd.read_csv(path, nrows=100_000)
    result = evaluate(
        first.assign(score=first["score"] ** power), target="label", score="score", cost="fn=10,fp=1"
    )
    assert result.check(path).verdict == verdict
    reading, checking = (
        cpu_seconds(lambda: read_path(path)),
        cpu_seconds(lambda: result.check(path).to_dict()),
    )
    return Line(
        f"Reading and checking {ROWS:,} scored rows, {name}",
        f"{checking:.2f} s, {checking / reading:.2f} times as long",
        f"reading alone {reading:.2f} s",
        "at most twice as long",
        checking <= 2 * reading,
    )


def speed() -> Iterator[Line]:
    yield timed("where the rule fails and is chosen again", scored_file(ROWS), 0.67, "fails")
    yield timed("and each of their twelve months", dated_file(), 1, "holds")


def run() -> Iterator[Line]:
    yield from speed()
    yield from simulation()
