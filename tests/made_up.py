"""Small tables and runs for tests."""

import numpy as np
import pandas as pd
from scipy.special import expit

from core.data.reading import table_from_frame
from core.data.task import Task
from core.models.recipe import Recipe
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


def run_of(frame, params=None, task=None, **recipe):
    table = table_from_frame(frame, "made.csv")
    return make_runs(table, Task("y", **task or {}), Recipe().changed(params, **recipe))[0]


def scores(run, part="tuning", positive="yes"):
    return run.parts[part].against_rest(run.classes.index(positive))
