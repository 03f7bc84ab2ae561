"""Small tables and runs for tests."""

import numpy as np
import pandas as pd
from scipy.special import expit

from core.dataset.dataset import DataSpec
from core.models.spec import ModelSpec
from core.reading import table_from_frame
from core.study.config import StudyConfig
from core.study.study import make_runs


def mixed(rows=500, seed=0, strength=1.0):
    """A label "y" that is "yes" for about a fifth, two numbers and a category."""
    random = np.random.default_rng(seed)
    age, spend = random.normal(40, 10, rows), random.lognormal(3, 0.5, rows)
    plan = random.choice(["basic", "plus", "pro"], rows, p=[0.5, 0.3, 0.2])
    risk = expit(strength * ((age - 40) / 10 + (plan == "pro")) - 1.8)
    return pd.DataFrame(
        {"age": age, "spend": spend, "plan": plan, "y": np.where(random.random(rows) < risk, "yes", "no")}
    )


def run_of(frame, params=None, spec=None, **model_spec):
    table = table_from_frame(frame, "made.csv")
    return make_runs(
        StudyConfig(table, DataSpec("y", **spec or {}), ModelSpec().changed(params, **model_spec))
    )[0]


def scores(run, part="tuning", positive="yes"):
    return run.splits[part].against_rest(run.classes.index(positive))
