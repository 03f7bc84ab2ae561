"""The decisions as CSV beside pandas, and the model of a very wide table beside its training.

The rows are made up. Times are processor seconds, of one run each. Ours include scoring the rows, and those
of pandas only writing them.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from core import evaluate
from core.exports.decisions import decisions_file
from core.exports.python.model_file import model_export

from .made_up import mixed_table
from .measure import WORK, Line, processor_seconds


def decisions() -> Iterator[Line]:
    frame = mixed_table(200_000)
    frame.to_csv(path := WORK / "decisions-input.csv", index=False)
    for name, source in (("a file", path), ("a frame", frame)):
        result = evaluate(source, target="y")
        beside = processor_seconds(partial(result.decisions().to_csv, index=False))
        ours = processor_seconds(partial(decisions_file, result.study, ".csv"))
        yield Line(
            f"Decisions as CSV, 200,000 rows by 30, from {name}",
            f"{ours:.1f} s",
            f"`DataFrame.to_csv` {beside:.1f} s",
            "twice as fast",
            2 * ours <= beside,
        )


def wide_model() -> Iterator[Line]:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 5000)).round(4)).add_prefix("x")
    frame.assign(label=frame["x0"] + frame["x1"] > 0).to_csv(path := WORK / "wide-input.csv", index=False)
    results = []
    training = processor_seconds(lambda: results.append(evaluate(path, target="label")))
    ours = processor_seconds(lambda: model_export(results[0].study, "model.joblib"))
    work = "The model, on 200 rows by 5,000 columns"
    yield Line(work, f"{ours:.2f} s", f"training {training:.1f} s", "under a fifth", 5 * ours < training)


def run() -> Iterator[Line]:
    yield from decisions()
    yield from wide_model()
