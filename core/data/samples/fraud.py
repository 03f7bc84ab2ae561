"""Synthetic card payments, with fraud rare enough that the cheapest threshold is tiny."""

import numpy as np
import pandas as pd

from ...arrays import Flags

_PAYMENTS = 60_000
# For each kind of merchant: its share of payments, its typical amount, and what it adds to the log-odds.
_MERCHANTS = {
    "groceries": (0.32, 30, -0.8),
    "restaurants": (0.2, 25, -0.4),
    "fuel": (0.14, 45, 0.0),
    "clothing": (0.14, 60, 0.2),
    "electronics": (0.09, 160, 0.9),
    "travel": (0.07, 240, 0.6),
    "gift cards": (0.04, 70, 1.8),
}


def fraud_frame() -> pd.DataFrame:
    # RandomState's stream is frozen, so the table is the same under every NumPy.
    random = np.random.RandomState(7)
    share, typical, risk = np.array(list(_MERCHANTS.values())).T
    merchant = random.choice(len(share), _PAYMENTS, p=share)
    amount = np.round(typical[merchant] * random.lognormal(0, 0.7, _PAYMENTS), 2)
    online, night, abroad = (random.rand(_PAYMENTS) < rate for rate in (0.3, 0.08, 0.05))
    new_device = online & (random.rand(_PAYMENTS) < 0.12)
    recent = random.poisson(2, _PAYMENTS)
    declined = random.poisson(0.12, _PAYMENTS)
    card_age = random.randint(1, 97, _PAYMENTS)
    log_odds = (
        -8.55
        + risk[merchant]
        + 0.003 * amount
        + 1.4 * online
        + 1.7 * night
        + 2.2 * abroad
        + 2.3 * new_device
        + 0.5 * recent
        + 1.5 * declined
        - 0.015 * card_age
    )
    is_fraud = random.logistic(size=_PAYMENTS) < log_odds

    def yes_or_no(flags: Flags) -> pd.Categorical:
        return pd.Categorical.from_codes(flags.astype(int), ["no", "yes"])

    return pd.DataFrame(
        {
            "amount": amount,
            "merchant": pd.Categorical.from_codes(merchant, list(_MERCHANTS)),
            "payments in last day": recent,
            "declines in last day": declined,
            "card age in months": card_age,
            "online": yes_or_no(online),
            "at night": yes_or_no(night),
            "abroad": yes_or_no(abroad),
            "new device": yes_or_no(new_device),
            "fraud": yes_or_no(is_fraud),
        }
    )
