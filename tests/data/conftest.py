import numpy as np
import pandas as pd
import pytest

from core.dataset.dataset import DataSpec
from core.guesses.preparation import prepare
from core.reading import read_table, table_from_frame


@pytest.fixture(scope="session")
def public_table(public):
    return lambda name: read_table((public / name).read_bytes(), name)


@pytest.fixture(scope="session")
def dataset_of():
    """Prepare columns that hold a label "y". A column "x" of noise is added unless `noise` is False."""

    def build(columns, *, noise=True, **spec):
        frame = pd.DataFrame(columns)
        if noise:
            frame["x"] = np.random.default_rng(0).random(len(frame))
        return prepare(table_from_frame(frame, "made.csv"), DataSpec("y", **spec))

    return build
