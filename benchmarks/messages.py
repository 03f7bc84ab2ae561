"""Training on text, beside scikit-learn's TfidfVectorizer and LogisticRegression doing the same.

That pipeline has its default settings, and runs in cross_val_predict and then fit. Our time is that of
`evaluate` on the same frame. Times are by the clock, and memory is a fresh process's peak, with its worker.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from core import evaluate

from .measure import Line, peak_memory, seconds

MESSAGES, WORDS, VOCABULARY = 200_000, 30, 50_000


def made_up_messages() -> pd.DataFrame:
    """Words follow Zipf's law, and one in ten bears on the label."""
    random = np.random.default_rng(0)
    words = np.array(
        ["".join(random.choice(list("abcdefghijklmnoprstuw"), 6)) for _ in range(VOCABULARY)], object
    )
    shares = 1 / np.arange(1, VOCABULARY + 1)
    drawn = random.choice(VOCABULARY, (MESSAGES, WORDS), p=shares / shares.sum())
    log_odds = (random.normal(0, 1.5, VOCABULARY) * (random.random(VOCABULARY) < 0.1))[drawn].sum(axis=1)
    label = random.random(MESSAGES) < expit(log_odds - log_odds.mean() - 2)
    return pd.DataFrame({"message": [" ".join(words[row]) for row in drawn], "label": label})


def _ours() -> tuple[float, float, float]:
    """Seconds, peak megabytes and the tuning rows' AUC."""
    frame, aucs = made_up_messages(), []
    with peak_memory(os.getpid()) as peak:
        took = seconds(
            lambda: aucs.append(evaluate(frame, target="label").tuning.to_dict()["roc_auc"]), repeats=1
        )
    return took, peak.megabytes, aucs[0]


def _theirs() -> tuple[float, float]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import cross_val_predict, train_test_split
    from sklearn.pipeline import make_pipeline

    frame, aucs = made_up_messages(), []
    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression())

    def work() -> None:
        train, test = train_test_split(frame, test_size=0.2, stratify=frame["label"], random_state=0)
        scores = cross_val_predict(pipeline, train["message"], train["label"], cv=5, method="predict_proba")
        pipeline.fit(train["message"], train["label"]).predict_proba(test["message"])
        aucs.append(roc_auc_score(train["label"], scores[:, 1]))

    return seconds(work, repeats=1), aucs[0]


def run() -> Iterator[Line]:
    if folder := os.environ.get("THRESHOLDLAB_PUBLIC_DATA"):
        path = Path(folder) / "smsspamcollection.tsv"
        command = [sys.executable, "-m", "core", "evaluate", str(path), "--target", "label"]
        took = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
        result = evaluate(path, target="label")
        rows, auc = result.to_dict()["rows"], result.tuning.to_dict()["roc_auc"]
        holds = rows == 5574 and auc >= 0.99 and took < 5
        yield Line(
            "The SMS collection, by the command",
            f"{rows:,} rows, AUC {auc:.3f}, {took:.1f} s",
            "",
            "0.99, 5 s",
            holds,
        )
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        took, megabytes, auc = fresh.submit(_ours).result()
    other, other_auc = _theirs()
    yield Line(
        f"{MESSAGES:,} messages of {WORDS} words",
        f"{took:.1f} s, {megabytes:,.0f} MB, AUC {auc:.3f}",
        f"{other:.1f} s, AUC {other_auc:.3f}: {other / took:.1f}×",
        "2×, 2 GB",
        other >= 2 * took and megabytes < 2000,
    )
