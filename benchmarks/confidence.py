"""Limits held with 95% confidence: how often they break, what recall they keep, and how many rows they take.

Breaks are counted in the designs of `coverage`, and in one whose precision falls again at the top, against
true rates that are known exactly. Each goal presses against its limit. A sample in which nothing can be
promised breaks nothing, and is counted apart. MAPIE is installed on first use.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from core import evaluate
from core.scoring.choosing.choice import Choice, Goal, choose, has_a_cut
from core.scoring.choosing.limits import Bound, Capacity, Limits, bounds_of, promising
from core.scoring.choosing.more_labels import positives_to_promise
from core.scoring.choosing.promises import Promise
from core.scoring.choosing.thresholds import threshold_at
from core.scoring.choosing.zones import Zones
from core.scoring.costs import Costs, Reviewer
from core.scoring.metrics import METRICS
from core.scoring.scores import Scores, scores_of
from core.scoring.sweep import Counts

from . import checking
from .coverage import DESIGNS, GAP, PREVALENCE, Random
from .measure import WORK, Line

CONFIDENCE = 0.95
SAMPLES = 2000
ASKED = {
    "recall": (Limits(min_recall=0.8), "precision"),
    "precision": (Limits(min_precision=0.25), "recall"),
    "specificity": (Limits(min_specificity=0.8), "recall"),
    "NPV": (Limits(min_npv=0.95), "precision"),
    "false positive rate": (Limits(max_fpr=0.05), "recall"),
    "share flagged": (Limits(max_flagged=Capacity(0.2, True)), "recall"),
    "three limits": (Limits(min_recall=0.5, min_precision=0.2, max_fpr=0.3), "f1"),
}
MOST_REVIEWED = Bound("reviewed_share", 0.3, False, "", "")
ZONE = [*bounds_of(Limits(min_recall=0.7, max_fpr=0.2), 1), MOST_REVIEWED]
CHECKS = (
    checking.Case("best F1 on 5,000 rows", 5000, 200),
    checking.Case("best F1 on 2,000 rows", 2000, 500),
    checking.Case("costs, with 4,000 test rows", 8000, 300, {"cost": "fn=5,fp=1"}, has_test_rows=True),
    checking.Case("a fixed threshold, on 20,000 rows", 20_000, 150, checking.at_recall(0.8)),
)
DECOYS, DECOY_SCORE = 0.01, 3.0  # the share of negatives that score highest of all, and where they lie


def with_decoys(random: Random, rows: int) -> Scores:
    scores = DESIGNS["independent rows"](random, rows)
    is_decoy = ~scores.y_true & (random.random(rows) < DECOYS)
    return replace(scores, y_score=scores.y_score + DECOY_SCORE * is_decoy)


def true_counts(cut: float, decoys: float) -> Counts:
    recall, alarms = ndtr(GAP - cut), (1 - decoys) * ndtr(-cut) + decoys * ndtr(DECOY_SCORE - cut)
    negatives = 1 - PREVALENCE
    return Counts(
        PREVALENCE * recall, negatives * alarms, PREVALENCE * (1 - recall), negatives * (1 - alarms)
    )


def confident_choice(scores: Scores, limits: Limits, goal: str) -> Choice:
    stated = bounds_of(limits, 1)
    return choose(scores, Goal(goal), promising(stated, Promise(CONFIDENCE, len(stated)), scores), None)


def breaks(scores: Scores, decoys: float) -> Iterator[tuple[str, bool]]:
    """For each set of limits that could be promised, whether the truth breaks one."""
    for name, (limits, goal) in ASKED.items():
        if (choice := confident_choice(scores, limits, goal)).allowed.any():
            truth = true_counts(choice.cut, decoys)
            yield name, not all(bound.holds(truth) for bound in bounds_of(limits, 1))
    promised = promising(ZONE, Promise(CONFIDENCE, len(ZONE)), scores)
    if pair := Zones.of(scores, Costs(fn=5, fp=1), Reviewer(), promised).best():
        lower, upper = (true_counts(threshold_at(scores, at), decoys) for at in pair)
        reviewed = METRICS["flagged_share"](lower) - METRICS["flagged_share"](upper)
        yield (
            "a zone",
            not (ZONE[0].holds(lower) and ZONE[1].holds(upper) and reviewed <= MOST_REVIEWED.value),
        )


def coverage() -> Iterator[Line]:
    for design, draw in (DESIGNS | {"the top is wrong": with_decoys}).items():
        for positives in (50, 500):
            random, found = np.random.default_rng(0), {name: list[bool]() for name in (*ASKED, "a zone")}
            for _ in range(SAMPLES):
                scores = draw(random, round(positives / PREVALENCE))
                for name, is_broken in breaks(scores, DECOYS if draw is with_decoys else 0.0):
                    found[name].append(is_broken)
            for name, broken in found.items():
                share, given = sum(broken) / SAMPLES, f"promised in {len(broken) / SAMPLES:.0%}"
                work = f"Broken, {name}: {positives} positives, {design}"
                yield Line(work, f"{share:.1%}", given, "5%", share <= 1 - CONFIDENCE)


def calibrated(random: Random, rows: int) -> Scores:
    chance = expit(random.normal(-4, 3, rows))
    return scores_of(random.random(rows) < chance, chance)


def _mapie() -> Any:
    if not (folder := WORK / "mapie").exists():
        install = ["install", "--quiet", "--no-deps", "--target", str(folder), "mapie==1.6.0"]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    sys.path.append(str(folder))
    return import_module("mapie.risk_control").BinaryClassificationController


def beside_mapie() -> Iterator[Line]:
    """Scores are calibrated, with log-odds from N(-4, 3²). Promising nothing keeps no recall."""
    controller, random = _mapie(), np.random.default_rng(0)
    truth = calibrated(random, 4_000_000).sweep
    for rows, floor in ((1000, 0.8), (3000, 0.8), (10_000, 0.9), (30_000, 0.9)):
        cuts = []
        for _ in range(100):
            scores = calibrated(random, rows)
            ours = confident_choice(scores, Limits(min_precision=floor), "recall")
            theirs = controller(lambda p: np.column_stack([1 - p, p]), "precision", floor, CONFIDENCE)
            theirs.calibrate(scores.y_score, scores.y_true.astype(int))
            cuts.append([ours.cut if ours.allowed.any() else np.inf, theirs.best_predict_param or np.inf])
        counts = truth.counts(truth.index(cuts))
        recall, broken = (
            METRICS["recall"](counts).mean(axis=0),
            (METRICS["precision"](counts) < floor).mean(0),
        )
        texts = [f"{kept:.3f}, broken {share:.0%}" for kept, share in zip(recall, broken, strict=True)]
        work = f"Recall kept at precision {floor:.0%}, {rows:,} rows"
        yield Line(work, texts[0], f"MAPIE {texts[1]}", "twice", bool(recall[0] >= 2 * recall[1]))


def rows_for_even_odds(succeeds: Callable[[int], bool], rows: int) -> float:
    """The size at which half of all samples succeed, by a staircase: down after a success, else up."""
    sizes = [float(rows)]
    for _ in range(400):
        sizes.append(sizes[-1] * 1.05 ** (-1 if succeeds(round(sizes[-1])) else 1))
    return float(np.median(sizes[100:]))


def labels_needed(limits: Limits, rows: int) -> Line:
    """The positives in all that samples which cannot promise are told it takes, against the true number."""
    random, draw, told = np.random.default_rng(0), DESIGNS["independent rows"], list[float]()
    needed = PREVALENCE * rows_for_even_odds(
        lambda size: bool(confident_choice(draw(random, size), limits, "f1").allowed.any()), rows
    )
    for _ in range(200):
        if (choice := confident_choice(draw(random, rows), limits, "f1")).lacks_confidence:
            more = positives_to_promise(choice.bounds, choice.scores, has_a_cut)
            told.append(np.inf if more is None else choice.scores.sweep.positives + more)
    return _told_line(" and ".join(bound.text for bound in bounds_of(limits, 1)), rows, told, needed)


def labels_to_check(case: checking.Case) -> Line:
    """The same for a check with no drift that finds too few rows to tell."""
    random, rows, told = np.random.default_rng(0), case.new_rows, list[float]()
    tables = (checking.draw(random, case.study_rows, case) for _ in range(10))
    studies = [evaluate(table, target="y", score="score", **case.options) for table in tables]

    def checked(size: int) -> tuple[Any, float]:
        new = checking.draw(random, size, case)
        return studies[random.integers(len(studies))].check(new), new["y"].sum()

    needed = PREVALENCE * rows_for_even_odds(lambda size: checked(size)[0].verdict != "unsure", rows)
    for _ in range(100):
        check, positives = checked(rows)
        if more := re.search(r"about ([\d,]+) more positives", check.to_dict()["answer"]):
            told.append(positives + float(more[1].replace(",", "")))
    return _told_line(f"a check of {case.name}", rows, told, needed)


def _told_line(what: str, rows: int, told: list[float], needed: float) -> Line:
    low, median, high = np.quantile(told, [0.25, 0.5, 0.75], method="nearest")
    ours, is_near = f"{median:.0f}; quartiles {low:.0f} and {high:.0f}", 1 / 1.5 <= median / needed <= 1.5
    return Line(f"Positives for {what}, from {rows:,} rows", ours, f"{needed:.0f}", "1.5 times", is_near)


def run() -> Iterator[Line]:
    yield from beside_mapie()
    yield labels_needed(Limits(min_recall=0.95), 300)
    yield labels_needed(Limits(min_precision=0.4), 500)
    yield labels_needed(Limits(min_precision=0.5), 2000)
    yield labels_needed(Limits(min_npv=0.98), 1000)
    yield labels_needed(Limits(min_recall=0.7, max_fpr=0.33), 1000)
    yield from map(labels_to_check, CHECKS)
    yield from coverage()
