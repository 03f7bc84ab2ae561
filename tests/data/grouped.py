"""Scores that are hard to group, and a check of a grouped result against them. The benchmark uses both."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from core.models.spec import ModelSpec
from core.reading import read_table
from core.rules.objective import Objective
from core.scoring.choosing.thresholds import threshold_at
from core.scoring.formulas import roc_auc
from core.study.config import StudyConfig
from core.study.new_study import guess_spec
from core.study.study import build_study
from core.views.explorer.stops import stops_for

THREE_DIGITS = np.array(
    [float(f"{digits}e{power}") for digits in range(100, 1000) for power in range(-20, 6)]
)


def _beside(values, random):
    """Each value, or the double just below or above it."""
    return np.nextafter(values, values + random.integers(-1, 2, len(values)) * (1 + np.abs(values)))


def _on_lines(random, rows):
    lines = random.choice([*THREE_DIGITS[THREE_DIGITS < 1][::97], *(10.0 ** -np.arange(9)), 0.5, 0.9], rows)
    near = lines * random.choice([1, 1, 0.9999, 1.0001], rows)
    return _beside(np.where(random.random(rows) < 0.3, np.round(1 - near, 12), near), random).clip(0, 1)


SCORES = {
    "rare events": lambda random, rows: 1 / (1 + np.exp(-random.normal(-12, 3, rows))),
    "near one": lambda random, rows: 1 - 10 ** random.uniform(-17, 0, rows),
    "down to zero": lambda random, rows: 10 ** random.uniform(-330, 0, rows),
    "on the lines": _on_lines,
    "two decimals": lambda random, rows: random.integers(0, 101, rows) / 100,
    "six decimals": lambda random, rows: (0.25 + random.random(rows) / 20).round(6),
    "single precision": lambda random, rows: random.random(rows).round(3).astype(np.float32).astype(float),
    "log-odds": lambda random, rows: _beside(random.normal(-2, 6, rows).round(3), random),
    "narrow": lambda random, rows: 700 + random.random(rows) / 10,
    "large": lambda random, rows: random.integers(-(10**5), 10**6, rows) * 10.0,
    "constant": lambda random, rows: np.full(rows, 123456.789),
}


def scored_rows(kind, rows, seed=0):
    """Labels "fraud", "ok" and "refund" that go with the scores, and some of each column missing."""
    random = np.random.default_rng(seed)
    scores = pd.Series(SCORES[kind](random, rows))
    is_fraud = random.random(rows) < scores.rank(pct=True) ** 2
    labels = pd.Series(np.where(is_fraud, "fraud", random.choice(["ok", "refund"], rows)))
    return pd.DataFrame({"label": labels, "score": scores}).mask(random.random((rows, 2)) < 0.01)


def opened(result, **spec):
    table = read_table(result, "grouped.csv")
    return build_study(StudyConfig(table, replace(guess_spec(table), **spec), ModelSpec(), Objective()))


def offered_thresholds(study):
    scores = study.evaluation.tuning
    between = [threshold_at(scores, cut) for cut in range(len(scores.sweep.cuts))]
    return np.unique(
        [*between, *stops_for(scores), *scores.sweep.cuts[:-1], *THREE_DIGITS, *-THREE_DIGITS, 0]
    )


def stated_auc_error(study):
    note = next(note.text for note in study.notes if note.code == "buckets")
    return 0.0 if "AUC is exact" in note else float(re.search(r"at most (\d\.\d+)", note)[1])


def faults(result, rows, *, flipped=False):
    """Every way in which the query's result, opened in the app, differs from the rows themselves."""
    study, whole = opened(result, lower_is_positive=flipped), rows.dropna()
    y_true, values = (
        (whole["label"] == "fraud").to_numpy(),
        whole["score"].to_numpy() * (-1 if flipped else 1),
    )
    sweep, thresholds = study.evaluation.tuning.sweep, offered_thresholds(study)
    found = []
    for counted, own in ((sweep.tp, values[y_true]), (sweep.fp, values[~y_true])):
        wrong = counted[sweep.index(thresholds)] != len(own) - np.searchsorted(np.sort(own), thresholds)
        found += [f"counts at {threshold!r}" for threshold in thresholds[wrong][:3]]
    if abs(roc_auc(sweep) - roc_auc_score(y_true, values)) > stated_auc_error(study) + 1e-12:
        found.append("AUC")
    if (study.run.facts.rows, study.run.facts.rows_dropped) != (len(whole), len(rows) - len(whole)):
        found.append("rows")
    return found
