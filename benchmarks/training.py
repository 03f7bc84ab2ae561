"""Five folds and a final fit, beside a default scikit-learn pipeline doing the same on the same frame.

That pipeline imputes, scales and one-hot encodes, then fits LogisticRegression() in cross_val_predict.
Our time includes checking the columns, splitting, choosing the threshold and its intervals.
Times are by the clock, and each side uses the cores as it would by itself. Memory is the peak of a fresh
process and its worker, with the frame.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from typing import Any

import pandas as pd

from core.dataset.dataset import DataSpec
from core.models.estimators import build_estimator
from core.models.spec import ModelSpec
from core.reading import table_from_frame
from core.study.config import StudyConfig, sample_config
from core.study.study import build_study

from .made_up import mixed_table
from .measure import Line, peak_memory, processor_seconds, seconds


def pipeline_seconds(features: pd.DataFrame, label: pd.Series, estimator: Any = None) -> float:
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict, train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
        sparse_threshold=0.3 if estimator is None else 0,  # boosting takes no sparse matrix
    )
    pipeline = make_pipeline(columns, LogisticRegression() if estimator is None else estimator)

    def work() -> None:
        train, test, y_true, _ = train_test_split(
            features, label, test_size=0.2, stratify=label, random_state=0
        )
        cross_val_predict(pipeline, train, y_true, cv=5, method="predict_proba")
        pipeline.fit(train, y_true).predict_proba(test)

    return seconds(work, repeats=1)


def our_seconds(config: Callable[[], StudyConfig]) -> float:
    return seconds(lambda: build_study(config()).evaluation.figures().to_dict(), repeats=1)


def _ours(rows: int, model_spec: ModelSpec) -> tuple[float, float]:
    frame = mixed_table(rows)
    with peak_memory(os.getpid()) as peak:
        took = our_seconds(lambda: StudyConfig(table_from_frame(frame), DataSpec("y"), model_spec))
    return took, peak.megabytes


def ours(rows: int, model_spec: ModelSpec) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(_ours, rows, model_spec).result()


def theirs(rows: int, estimator: Any = None) -> float:
    frame = mixed_table(rows)
    return pipeline_seconds(frame.drop(columns="y"), frame["y"], estimator)


def on_bank() -> Iterator[Line]:
    bank = sample_config("bank")
    frame = bank.table.frame
    other = pipeline_seconds(frame.drop(columns=["subscribed", "duration"]), frame["subscribed"] == "yes")
    mine = our_seconds(lambda: bank)
    yield Line(
        "Train on bank", f"{mine:.2f} s", f"{other:.2f} s: {other / mine:.1f}×", "2×", other >= 2 * mine
    )
    configs = [
        replace(bank, model_spec=ModelSpec(imbalance=name)) for name in ("weights", "over", "under", "smote")
    ]
    took = mine + sum(our_seconds(configs.pop) for _ in range(len(configs)))
    yield Line("Plain, weights, over, under and SMOTE on bank", f"{took:.1f} s", "", "15 s", took <= 15)


def on_a_million() -> Iterator[Line]:
    (mine, megabytes), other = ours(1_000_000, ModelSpec()), theirs(1_000_000)
    yield Line(
        "Train and assess 1,000,000 rows by 30",
        f"{mine:.1f} s, {megabytes:,.0f} MB",
        f"{other:.1f} s: {other / mine:.1f}×",
        "5×, 1.5 GB",
        other >= 5 * mine and megabytes <= 1500,
    )


def on_five_million() -> Iterator[Line]:
    mine, megabytes = ours(5_000_000, ModelSpec())
    yield Line(
        "The same at 5,000,000", f"{mine:.0f} s, {megabytes:,.0f} MB", "", "under 5 GB", megabytes < 5000
    )


def _search_seconds(is_on: bool) -> float:
    frame, model_spec = mixed_table(200_000), ModelSpec(search=is_on)
    return processor_seconds(
        lambda: our_seconds(lambda: StudyConfig(table_from_frame(frame), DataSpec("y"), model_spec))
    )


def search() -> Iterator[Line]:
    """In processor time, each in a fresh process."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        plain, searched = fresh.map(_search_seconds, (False, True))
    beside = f"a plain run {plain:.1f} s: {searched / plain:.1f}×"
    yield Line("Search over C at 200,000 rows", f"{searched:.1f} s", beside, "5×", searched <= 5 * plain)


def boosting(rounds: int = 20) -> Iterator[Line]:
    """With the same settings on both sides. The usual 100 rounds would take ten minutes."""
    model_spec = ModelSpec("boosting").changed({"max_iter": rounds})
    mine, megabytes = ours(1_000_000, model_spec)
    other = theirs(1_000_000, build_estimator(model_spec, rows=800_000, width=93, classes=2, seed=0))
    yield Line(
        f"Boosting, {rounds} rounds, on 1,000,000 rows",
        f"{mine:.0f} s, {megabytes:,.0f} MB",
        f"{other:.0f} s: {other / mine:.2f}×",
        "no slower",
        mine <= other,
    )


def run() -> Iterator[Line]:
    for part in (on_bank, on_a_million, on_five_million, search, boosting):
        yield from part()
