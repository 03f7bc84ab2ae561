"""A lender's months, with a label "bad", its true chance "pd", and the columns that it comes from."""

import numpy as np
import pandas as pd
from scipy.special import expit


def month(number, rows=3000, slip=0.0):
    """`slip` lowers every score, by overstating incomes, and changes no label."""
    random = np.random.default_rng(number)
    income, debt = random.normal(50, 12, rows), random.normal(20, 6, rows)
    plan = random.choice(["basic", "plus", "pro"], rows)
    log_odds = (50 - income) / 9 + (debt - 20) / 6 + 0.6 * (plan == "pro") - 2.3
    return pd.DataFrame(
        {
            "day": pd.Timestamp(2024, number, 1) + pd.to_timedelta(random.integers(0, 28, rows), "D"),
            "income": (income + 9 * slip).round(2),
            "debt": debt.round(2),
            "plan": plan,
            "amount": random.lognormal(5, 0.5, rows).round(),
            "pd": expit(log_odds - slip).round(5),
            "bad": np.where(random.random(rows) < expit(log_odds), "yes", "no"),
        }
    )


def counts(frame, flagged, weights=1, cleared=None):
    bad, cleared = frame["bad"] == "yes", ~flagged if cleared is None else cleared
    cells = {"tp": flagged & bad, "fp": flagged & ~bad, "fn": cleared & bad, "tn": cleared & ~bad}
    return {cell: (rows * weights).sum() for cell, rows in cells.items()}


def cells(figures):
    return {cell: figures[cell] for cell in ("tp", "fp", "fn", "tn")}
