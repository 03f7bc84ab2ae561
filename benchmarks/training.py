"""Five folds and a final fit, beside a default scikit-learn pipeline doing the same on the same frame.

That pipeline imputes, scales and one-hot encodes, then fits LogisticRegression() in cross_val_predict.
Our time includes checking the columns, splitting, choosing the threshold and its intervals.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core.data.dataset import DataSpec
from core.data.reading import table_from_frame
from core.models.spec import ModelSpec
from core.rules.objective import Objective
from core.study.config import StudyConfig, sample_config
from core.study.study import build_study

from .made_up import mixed_table
from .measure import Line, peak_memory, seconds


def default_pipeline(features: pd.DataFrame, label: pd.Series) -> None:
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    pipeline = make_pipeline(columns, LogisticRegression())
    train, test, y_true, _ = train_test_split(features, label, test_size=0.2, stratify=label, random_state=0)
    cross_val_predict(pipeline, train, y_true, cv=5, method="predict_proba")
    pipeline.fit(train, y_true).predict_proba(test)


def ours(config: StudyConfig, repeats: int) -> float:
    return seconds(lambda: build_study(config).evaluation.summaries, repeats)


def on_mixed_rows(rows: int) -> tuple[float, float, float]:
    """Our seconds and peak megabytes, the frame included, and the pipeline's seconds."""
    frame = mixed_table(rows)
    with peak_memory(os.getpid()) as peak:
        mine = ours(StudyConfig(table_from_frame(frame), DataSpec("y"), ModelSpec(), Objective()), 1)
    return mine, peak.megabytes, seconds(lambda: default_pipeline(frame.drop(columns="y"), frame["y"]), 1)


def run() -> Iterator[Line]:
    bank = sample_config("bank")
    frame, mine = bank.table.frame, ours(bank, 5)
    theirs = seconds(
        lambda: default_pipeline(
            frame.drop(columns=["subscribed", "duration"]), frame["subscribed"] == "yes"
        ),
        5,
    )
    yield Line(
        "Train on bank", f"{mine:.2f} s", f"{theirs:.2f} s: {theirs / mine:.1f}×", "2×", theirs >= 2 * mine
    )

    took = sum(
        ours(replace(bank, model_spec=ModelSpec(imbalance=name)), 1)
        for name in ("none", "weights", "over", "under", "smote")
    )
    yield Line("Plain, weights, over, under and SMOTE on bank", f"{took:.1f} s", "", "15 s", took <= 15)

    for rows in (100_000, 1_000_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            mine, megabytes, theirs = fresh.submit(on_mixed_rows, rows).result()
        line = Line(
            f"Train and assess {rows:,} rows by 30 mixed columns",
            f"{mine:.1f} s, {megabytes:,.0f} MB",
            f"{theirs:.1f} s: {theirs / mine:.1f}×",
        )
        holds = theirs >= 2 * mine and megabytes < 3000
        yield line if rows < 1e6 else replace(line, target="2×, under 3 GB", holds=holds)
