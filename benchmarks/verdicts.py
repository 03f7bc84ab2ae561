"""How often each finding gives a verdict where there is nothing to find, and where there is.

Each line is so many seeded samples of own scores, put through the code that the app and the command use.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from core import evaluate
from core.evidence.questions import answers

from .measure import Line

SAMPLES = 300
MOST_FALSE, LEAST_FOUND = 0.05, 0.8
COST = {"cost": "fn=5,fp=1"}
Random = np.random.Generator


def calibrated(random: Random, rows: int, mean: float = 0.2, tested: float = 0.0) -> pd.DataFrame:
    risk = random.beta(0.8, 0.8 / mean - 0.8, rows)
    frame = pd.DataFrame({"label": (random.random(rows) < risk) * 1, "risk": risk})
    return frame.assign(part=np.where(frame.index < tested * rows, "test", "train")) if tested else frame


def bent(frame: pd.DataFrame, shift: Any = 0.0, stretch: float = 1.0) -> pd.DataFrame:
    return frame.assign(risk=expit(stretch * logit(frame["risk"]) + shift))


def in_groups(
    random: Random, count: int, shift: float = 0.0, tested: float = 0.0, size: int = 300
) -> pd.DataFrame:
    """The first group's scores are shifted."""
    frame = calibrated(random, size * count, tested=tested)
    return bent(frame, shift * (frame.index % count == 0)).assign(
        area=[f"a{row % count}" for row in frame.index]
    )


def weighted(random: Random, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(w=random.lognormal(0, 0.7, len(frame)))


def noise(random: Random, rows: int) -> pd.DataFrame:
    return calibrated(random, rows).assign(risk=random.random(rows))


def drifted(random: Random, shift: float) -> pd.DataFrame:
    frame = calibrated(random, 3000, tested=0.3)
    return bent(frame, shift * (frame["part"] == "test"))


def rivals(random: Random, *noises: float) -> pd.DataFrame:
    frame = calibrated(random, 1000)
    names = ("risk", "b", "c", "d")
    return frame.assign(
        **{
            name: bent(frame, random.normal(0, sd, 1000))["risk"]
            for name, sd in zip(names, noises, strict=False)
        }
    )


@dataclass(frozen=True)
class Trial:
    key: str
    verdict: str
    is_real: bool
    draw: Callable[[Random], pd.DataFrame]
    options: dict[str, Any] = field(default_factory=dict)


BY_AREA, SEGMENTS = {**COST, "by": "area"}, {**COST, "threshold_by": "area"}
# fmt: off
TRIALS = {
    "12 groups alike": Trial("groups", "bad", False, lambda r: in_groups(r, 12), BY_AREA),
    "30 groups alike": Trial("groups", "bad", False, lambda r: in_groups(r, 30), BY_AREA),
    "6 groups alike, weighted":
        Trial("groups", "bad", False, lambda r: weighted(r, in_groups(r, 6)), {**BY_AREA, "weight": "w"}),
    "one of 12 groups scored 1 lower in log-odds":
        Trial("groups", "bad", True, lambda r: in_groups(r, 12, -1), BY_AREA),
    "calibrated, 48 positives": Trial("calibration", "bad", False, lambda r: calibrated(r, 480, 0.1)),
    "calibrated, weighted":
        Trial("calibration", "bad", False, lambda r: weighted(r, calibrated(r, 1000)), {"weight": "w"}),
    "calibrated, 0.4% positive, two decimals":
        Trial("calibration", "bad", False, lambda r: calibrated(r, 30_000, 0.004).round(2)),
    "0.5 too high in log-odds": Trial("calibration", "bad", True, lambda r: bent(calibrated(r, 1000), 0.5)),
    "1.5 times too extreme": Trial("calibration", "bad", True, lambda r: bent(calibrated(r, 1000), 0.4, 1.5)),
    "noise, best J": Trial("benefit", "good", False, lambda r: noise(r, 500), {"goal": "youden"}),
    "noise, lowest cost": Trial("benefit", "good", False, lambda r: noise(r, 500), {"cost": "fn=4,fp=1"}),
    "real scores, 10% flagged":
        Trial("benefit", "good", True, lambda r: calibrated(r, 1000, 0.3), {**COST, "max_flagged": "10%"}),
    "real scores": Trial("benefit", "bad", False, lambda r: calibrated(r, 300), COST),
    "noise": Trial("ranking", "bad", False, lambda r: noise(r, 500)),
    "no drift": Trial("holding", "bad", False, lambda r: drifted(r, 0), COST),
    "no drift, few tuning rows, best F1":
        Trial("holding", "bad", False, lambda r: calibrated(r, 1200, tested=0.75)),
    "no drift, a recall floor": Trial("holding", "bad", False, lambda r: drifted(r, 0),
        {"goal": "precision", "min_recall": 0.8}),
    "test scores 0.7 lower in log-odds": Trial("holding", "bad", True, lambda r: drifted(r, -0.7), COST),
    "four equal models": Trial("comparison", "bad", False, lambda r: rivals(r, 1, 1, 1, 1),
        {**COST, "score": ["risk", "b", "c", "d"]}),
    "a better rival":
        Trial("comparison", "bad", True, lambda r: rivals(r, 1.5, 0), {**COST, "score": ["risk", "b"]}),
    "the best threshold is in use":
        Trial("current", "good", False, lambda r: calibrated(r, 1000), {**COST, "current": 1 / 6}),
    "the best threshold is in use, test rows":
        Trial("current", "bad", False, lambda r: drifted(r, 0), {**COST, "current": 1 / 6}),
    "0.5 is in use": Trial("current", "good", True, lambda r: drifted(r, 0), {**COST, "current": 0.5}),
    "4 segments alike": Trial("segments", "good", False, lambda r: in_groups(r, 4), SEGMENTS),
    "4 segments alike, test rows, best F1":
        Trial("segments", "bad", False, lambda r: in_groups(r, 4, 0, 0.3, 1000), {"threshold_by": "area"}),
    "one of 2 segments scored 2 lower in log-odds":
        Trial("segments", "good", True, lambda r: in_groups(r, 2, -2, 0.3, 3000), SEGMENTS),
    "reviews at 0.8, about what they save":
        Trial("review", "bad", False, lambda r: drifted(r, 0), {**COST, "review": True, "review_cost": 0.8}),
    "reviews at 0.4":
        Trial("review", "good", True, lambda r: drifted(r, 0), {**COST, "review": True, "review_cost": 0.4}),
}
# fmt: on


def share_said(trial: Trial, samples: int) -> float:
    random, said = np.random.default_rng(0), 0
    for _ in range(samples):
        options = {
            "target": "label",
            "score": "risk",
            "positive": 1,
            "direction": "risk=high",
            **trial.options,
        }
        study = evaluate(trial.draw(random), **options).study
        assert study.binary
        (answer,) = (each for asked, each in answers(study, study.binary).items() if asked.key == trial.key)
        said += answer().verdict == trial.verdict
    return said / samples


def run() -> Iterator[Line]:
    for name, trial in TRIALS.items():
        said = share_said(trial, SAMPLES // 3 if trial.is_real else SAMPLES)
        target = f"at least {LEAST_FOUND:.0%}" if trial.is_real else f"at most {MOST_FALSE:.0%}"
        holds = said >= LEAST_FOUND if trial.is_real else said <= MOST_FALSE
        yield Line(f"{trial.key} is {trial.verdict}: {name}", f"{said:.1%}", "", target, holds)
