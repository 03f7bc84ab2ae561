"""Large sets of scored rows to draw tuning rows from: real models' held-out scores, and simulated ones.

The public files are read from the folder that THRESHOLDLAB_PUBLIC_DATA names, and left out without it.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from core import evaluate
from core.arrays import Floats
from core.scoring.scores import Scores, scores_of

from .measure import WORK

Random = np.random.Generator
SIMULATED_ROWS = 1_000_000
SAMPLES = ("bank", "thyroid", "fraud")
PUBLIC: dict[str, dict[str, Any]] = {
    "Telco-Customer-Churn.csv": {"target": "Churn"},
    "mammography.csv": {"target": "column 7"},
    "adult-train.csv": {"target": "column 15"},
    "bank-additional.zip": {"member": "bank-additional/bank-additional-full.csv", "target": "y"},
}
MODELS: dict[str, dict[str, Any]] = {
    "logistic": {},
    "boosting": {"model": "boosting"},
    "reweighted": {"imbalance": "weights"},
}


def real() -> Iterator[tuple[str, Scores]]:
    tables: dict[str, tuple[Any, dict[str, Any]]] = {name: (f"sample:{name}", {}) for name in SAMPLES}
    if folder := os.environ.get("THRESHOLDLAB_PUBLIC_DATA"):
        tables |= {Path(name).stem: (Path(folder) / name, options) for name, options in PUBLIC.items()}
    for table, (source, options) in tables.items():
        for model, training in MODELS.items():
            if not (path := WORK / f"held-out-{table}-{model}.npy").exists():
                run = evaluate(source, **options, **training).study
                assert run.binary
                splits = [run.binary.splits[split] for split in run.binary.held_out_splits]
                np.save(path, np.hstack([[scores.y_true, scores.y_score] for scores in splits]))
            yield f"{table}, {model}", scores_of(*np.load(path))


def _drawn(random: Random, chance: Floats, values: Floats) -> Scores:
    return scores_of(random.random(len(chance)) < chance, values)


def _from_log_odds(
    truth: Callable[[Floats], Floats], shown: Callable[[Floats], Floats], mean: float = -2, spread: float = 2
) -> Callable[[Random], Scores]:
    """Rows with normal log-odds: their true chance of being positive, and the score that is shown."""

    def draw(random: Random) -> Scores:
        log_odds = random.normal(mean, spread, SIMULATED_ROWS)
        return _drawn(random, truth(log_odds), shown(log_odds))

    return draw


def _unequal_spread(random: Random) -> Scores:
    y_true = random.random(SIMULATED_ROWS) < 0.2
    return scores_of(y_true, random.normal(2.0 * y_true, 1 + y_true))


SIMULATED: dict[str, Callable[[Random], Scores]] = {
    "calibrated": _from_log_odds(expit, expit),
    "overconfident": _from_log_odds(expit, lambda x: expit(2.5 * x + 1)),
    "a skewed marker": _from_log_odds(expit, lambda x: np.exp(x / 2)),
    "unequal spreads": _unequal_spread,
    "ties: ten grades": _from_log_odds(expit, lambda x: np.round(x + 6).clip(1, 10)),
    "one step": _from_log_odds(lambda x: np.where(x > -0.5, 0.7, 0.05), expit),
    "three steps": _from_log_odds(
        lambda x: np.array([0.03, 0.12, 0.42, 0.85])[np.digitize(x, [-3, -1, 1])], expit
    ),
    "misfitted: a dip": _from_log_odds(lambda x: expit(x - 3 * np.exp(-((x - 0.5) ** 2))), expit),
    "misfitted: a plateau": _from_log_odds(lambda x: 0.06 + 0.55 * expit(3 * (x + 1)), expit),
}
# These played no part in setting the smoother's priors.
UNSEEN_TABLES = ("fraud", "adult-train", "bank-additional")
UNSEEN: dict[str, Callable[[Random], Scores]] = {
    "underconfident, mostly positive": _from_log_odds(expit, lambda x: expit(x / 3), mean=0.5),
    "a credit score": _from_log_odds(expit, lambda x: np.round(600 + 29 * x), mean=-2.5, spread=1.3),
    "ties: votes of 20 trees": _from_log_odds(expit, lambda x: np.round(20 * expit(1.5 * x)) / 20, mean=-1),
    "a step on a slope": _from_log_odds(lambda x: expit(0.4 * x - 1.5 + 2 * (x > -1)), expit),
    "misfitted: the top is wrong": _from_log_odds(lambda x: expit(np.minimum(x, 4 - x)), expit, mean=-1),
}


def simulated() -> Iterator[tuple[str, Scores]]:
    for name, draw in (SIMULATED | UNSEEN).items():
        yield name, draw(np.random.default_rng(0))
