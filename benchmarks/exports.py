"""The decisions as CSV beside pandas, and the model of a very wide table beside its training.

The rows are made up. Times are processor seconds, of one run each.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core import evaluate
from core.exports.model_file import model_export

from .measure import WORK, Line, processor_seconds


def table(rows: int, columns: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(4)).add_prefix("x")
    return frame.assign(label=frame["x0"] + random.normal(size=rows) > 1)


def decisions() -> Iterator[Line]:
    frame = table(200_000, 30)
    frame.to_csv(path := WORK / "decisions-input.csv", index=False)
    beside = processor_seconds(lambda: frame.to_csv(index=False))
    for name, source in (("a file", path), ("a frame", frame)):
        result = evaluate(source, target="label")
        ours = processor_seconds(lambda result=result: result.decide().csv())  # type: ignore[misc]
        yield Line(
            f"Decisions as CSV, 200,000 rows by 30, from {name}",
            f"{ours:.1f} s",
            f"`DataFrame.to_csv` {beside:.1f} s",
            "twice as fast",
            2 * ours <= beside,
        )


def wide_model() -> Iterator[Line]:
    table(200, 5000).to_csv(path := WORK / "wide-input.csv", index=False)
    results = []
    training = processor_seconds(lambda: results.append(evaluate(path, target="label")))
    ours = processor_seconds(lambda: model_export(results[0].study, "model.joblib"))
    work = "The model, on 200 rows by 5,000 columns"
    yield Line(work, f"{ours:.2f} s", f"training {training:.1f} s", "under a fifth", 5 * ours < training)


def run() -> Iterator[Line]:
    yield from decisions()
    yield from wide_model()
