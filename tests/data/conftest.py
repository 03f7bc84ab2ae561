import numpy as np
import pandas as pd
import pytest

from core.dataset.dataset import DataSpec
from core.guesses.preparation import prepare, prepare_with_guesses
from core.reading import read_table, table_from_frame


@pytest.fixture(scope="session")
def public_table(public):
    return lambda name: read_table((public / name).read_bytes(), name)


def _table_and_spec(columns, *, noise=True, **spec):
    """For columns that hold a label "y". A column "x" of noise is added unless `noise` is False."""
    frame = pd.DataFrame(columns)
    if noise:
        frame["x"] = np.random.default_rng(0).random(len(frame))
    return table_from_frame(frame, "made.csv"), DataSpec("y", **spec)


@pytest.fixture(scope="session")
def dataset_of():
    return lambda columns, **spec: prepare(*_table_and_spec(columns, **spec))


@pytest.fixture(scope="session")
def guesses_of():
    return lambda columns, **spec: prepare_with_guesses(*_table_and_spec(columns, **spec))
