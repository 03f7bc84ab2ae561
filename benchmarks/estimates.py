"""The estimate of one fit, beside the processor time that it takes, on mixed rows of 30 columns."""

from collections.abc import Iterator
from functools import partial

from threadpoolctl import threadpool_limits

from core.dataset.dataset import DataSpec
from core.dataset.splits import split
from core.guesses.preparation import prepare
from core.models.fitting import fit
from core.models.resources import estimate_fits, shape_of
from core.models.spec import ModelSpec
from core.reading import table_from_frame

from .made_up import mixed_table
from .measure import Line, processor_seconds

CASES = (
    (40_000, ModelSpec()),
    (200_000, ModelSpec()),
    (8_000, ModelSpec().changed({"penalty": "l1"})),
    (60_000, ModelSpec("tree")),
    (12_000, ModelSpec("forest")),
    (40_000, ModelSpec("boosting")),
    (60_000, ModelSpec(imbalance="smote")),
    (25_000, ModelSpec(imbalance="smotenc")),
    (30_000, ModelSpec(imbalance="adasyn")),
    (10_000, ModelSpec(imbalance="smote-enn")),
)


def run() -> Iterator[Line]:
    dataset = prepare(table_from_frame(mixed_table(250_000)), DataSpec("y"))
    rows = split(dataset)
    for size, model_spec in CASES:
        work = partial(fit, dataset, rows.splitter, model_spec=model_spec)
        work(rows.tuning[:200])  # for the imports
        with threadpool_limits(1):
            took = processor_seconds(partial(work, rows.tuning[:size]))
        said = estimate_fits(shape_of(dataset, rows.tuning[:size]), [model_spec]).seconds
        holds = took / 3 <= said <= 3 * took
        yield Line(
            f"{model_spec.label()}, {size:,} rows", f"{said:.2f} s", f"{took:.2f} s", "within 3×", holds
        )
