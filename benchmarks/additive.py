"""The additive model beside InterpretML's explainable boosting, and beside plain logistic regression.

Each AUC is of the tuning rows, out of fold, and both sides get the same columns and folds. Times beside
InterpretML are processor seconds: its five fits, against our five, the final fit and all else in `evaluate`.
The public files come from the folder that THRESHOLDLAB_PUBLIC_DATA names, and are left out without it.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from core import evaluate
from core.models.spec import ModelSpec
from core.runs.run import Run

from .measure import WORK, Line
from .peers import environment
from .training import ours

Tables = dict[str, tuple[Any, dict[str, Any]]]
LARGE: Tables = {
    "`bank`": ("sample:bank", {}),
    "Adult": ("adult-train.csv", {"target": "column 15"}),
    "Mammography": ("mammography.csv", {"target": "column 7"}),
    "Telco": ("Telco-Customer-Churn.csv", {"target": "Churn"}),
}
SMALL: Tables = {
    "`credit`": ("sample:credit", {}),
    "`wine`": ("sample:wine", {}),
    "`penguins`": ("sample:penguins", {}),
    "Titanic": ("titanic.csv", {"target": "Survived"}),
    "Breast cancer": ("breast-cancer-kaggle.csv", {"target": "diagnosis"}),
    "aSAH": ("aSAH.csv", {"target": "outcome", "drop": "gos6"}),
    **{
        f"{name}, {rows:,} rows": (source, options | {"max_rows": rows})
        for name, (source, options) in LARGE.items()
        for rows in (500, 1900)
    },
}
SEEDS = range(1, 11)


def _at_hand(tables: Tables) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    folder = os.environ.get("THRESHOLDLAB_PUBLIC_DATA")
    for name, (source, options) in tables.items():
        if source.startswith("sample:"):
            yield name, source, options
        elif folder:
            yield name, Path(folder) / source, options


def _auc(run: Run) -> float:
    tuning = run.splits["tuning"]
    scores = tuning.y_score if len(run.classes) > 2 else tuning.y_score[:, 1]
    return roc_auc_score(tuning.y_true, scores, multi_class="ovr", average="weighted")


def _explainable_boosting(run: Run) -> tuple[float, float]:
    """Its AUC and its seconds."""
    tuning, path = run.splits["tuning"], WORK / "folds.parquet"
    features = run.dataset.table.frame[list(run.facts.features)].iloc[tuning.rows]
    features.assign(y_=tuning.y_true, fold_=run.fold_of_row).to_parquet(path)
    script = Path(__file__).parent / "rivals" / "explainable_boosting.py"
    auc, seconds = subprocess.check_output([environment("interpret-core", "pyarrow"), script, path]).split()
    return float(auc), float(seconds)


def beside_interpret() -> Iterator[Line]:
    for name, source, options in _at_hand(LARGE):
        plain, start = evaluate(source, **options).study.run, time.process_time()
        run = evaluate(source, **options, model="additive").study.run
        seconds, (their_auc, their_seconds) = time.process_time() - start, _explainable_boosting(run)
        yield Line(
            name,
            f"AUC {_auc(run):.4f} (plain {_auc(plain):.4f}), {seconds:.1f} s",
            f"AUC {their_auc:.4f}, {their_seconds:.0f} s",
            "within 0.005, in a tenth of the time",
            _auc(run) >= their_auc - 0.005 and 10 * seconds <= their_seconds,
        )


def on_small_tables() -> Iterator[Line]:
    for name, source, options in _at_hand(SMALL):
        gains = np.array(
            [
                _auc(evaluate(source, **options, seed=seed, model="additive").study.run)
                - _auc(evaluate(source, **options, seed=seed).study.run)
                for seed in SEEDS
            ]
        )
        beside = f"the worst of {len(SEEDS)} seeds {gains.min():+.4f}"
        yield Line(
            name, f"AUC {gains.mean():+.4f} on the plain model's", beside, "−0.005", gains.min() >= -0.005
        )


def on_a_million() -> Iterator[Line]:
    (plain, _), (seconds, megabytes) = (ours(1_000_000, ModelSpec(name)) for name in ("logistic", "additive"))
    yield Line(
        "1,000,000 rows by 30",
        f"{seconds:.1f} s, {megabytes:,.0f} MB",
        f"the plain model {plain:.1f} s: {seconds / plain:.1f}×",
        "4×, 2.5 GB",
        seconds <= 4 * plain and megabytes <= 2500,
    )


def run() -> Iterator[Line]:
    for part in (beside_interpret, on_small_tables, on_a_million):
        yield from part()
