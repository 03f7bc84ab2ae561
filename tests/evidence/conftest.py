import numpy as np
import pandas as pd
import pytest

from core import evaluate
from core.evidence.questions import findings


@pytest.fixture(scope="session")
def frame():
    """Calibrated scores, a noisier rival, and columns to group, weigh and price by."""
    random, rows = np.random.default_rng(0), 600
    chance = random.beta(1, 3, rows)
    return pd.DataFrame(
        {
            "label": (random.random(rows) < chance).astype(int),
            "risk": chance,
            "rival": np.clip(chance + random.normal(0, 0.4, rows), 0, 1),
            "region": random.choice(["north", "south", "isles"], rows, p=[0.48, 0.48, 0.04]),
            "client": random.integers(40, size=rows),
            "times": random.integers(0, 4, rows),
            "amount": random.lognormal(3, 1, rows),
        }
    )


@pytest.fixture(scope="session")
def ask(frame):
    """The findings, by key, for the frame's own scores or for another table."""

    def found(data=frame, **options):
        roles = {} if isinstance(data, str) else {"target": "label", "score": "risk"}
        study = evaluate(data, **(roles | options)).study
        return {finding.key: finding for finding in findings(study, study.evaluation)}

    return found
