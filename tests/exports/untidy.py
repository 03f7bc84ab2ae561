"""Seeded tables as people really have them, with a rule of any kind."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from core import evaluate

ROWS = 240
HEADERS = ["{}", "{} ", " {}", "{}  in  all", "My {}", 'the "{}"', "{}'s é", "{}`[1]"]
LABELS = [(0, 1, 2), ("no", "it's", "Ünï"), ("0", "1", "2"), (False, True, None), (-1.0, 1.0, 2.5)]
COSTS = "0,1,4;2,0,1;9,2,0"
# By the kind of rule and what scores it: options, in which a word in braces is a column.
KINDS = {
    ("threshold", "model"): {},
    ("threshold", "own"): {"threshold": 0.7},
    ("threshold", "softmax"): {"threshold": 0.3},
    ("per_row", "model"): {"per_row": True, "cost": {"fn": "{amount}", "fp": 300}, "max_flagged": "20%"},
    ("per_row", "own"): {"per_row": True, "cost": {"fn": "{amount}", "fp": 300}},
    ("review", "model"): {"review": True, "review_cost": 0.2},
    ("review", "own"): {"review": True, "max_review": "30%"},
    ("threshold_by", "model"): {"threshold_by": "{branch}"},
    ("threshold_by", "own"): {"threshold_by": "{branch}"},
    ("classes", "softmax"): {"class_cost": COSTS, "min_confidence": 0.5},
    ("classes", "own classes"): {"min_confidence": 0.7},
    ("threshold", "additive"): {"model": "additive"},
    ("threshold", "boosting"): {"model": "boosting", "param": {"max_iter": 9}},
    ("classes", "forest"): {"model": "forest", "param": {"n_estimators": 4}, "min_confidence": 0.5},
}


@dataclass
class Untidy:
    frame: pd.DataFrame
    result: object

    @property
    def decisions(self):
        """The app's, for the same rows given as new ones."""
        with warnings.catch_warnings(action="ignore"):
            return [None if pd.isna(each) else each for each in self.result.decisions(self.frame)["decision"]]

    @property
    def as_text(self):
        return [None if each is None else str(each).removesuffix(".0") for each in self.decisions]


def _one_of(random, choices):
    return choices[random.integers(len(choices))]


def _with_gaps(random, cells, gap):
    return cells.mask(random.random(len(cells)) < 0.05, gap)


def _written_numbers(random, values, dressed):
    """The cells, and any code for missing among them."""
    values = pd.Series(values)
    return _one_of(
        random,
        [
            (values, None),
            (_with_gaps(random, values, np.nan), None),
            (_with_gaps(random, values, np.nan).astype("float32"), None),
            (values.astype("float32"), None),
            (_with_gaps(random, values, -9), "-9"),
            (_with_gaps(random, values.astype("str"), "N/A"), None),
            (_with_gaps(random, values.map(dressed.format), " "), None),
        ],
    )


def _written_times(random, times):
    zoned = times.dt.tz_localize("UTC").dt.tz_convert(_one_of(random, ["Asia/Kolkata", "America/Denver"]))
    cells = _one_of(
        random, [times, times.dt.normalize(), zoned, zoned, times.dt.strftime("%Y-%m-%d %H:%M:%S")]
    )
    return _with_gaps(random, cells, None)


def untidy(kind, seed, folder, header_forms=HEADERS):
    random, (_, scorer) = np.random.default_rng([seed, list(KINDS).index(kind)]), kind
    income, share = random.lognormal(10, 0.5, ROWS).round(), random.random(ROWS).round(3)
    plan, branch = random.integers(0, 4, ROWS), random.random(ROWS) < 0.5
    times = pd.Series(pd.Timestamp("2023-01-20") + pd.to_timedelta(random.integers(0, 3000, ROWS), "h"))
    risk = 3 * share - income / 20_000 + plan % 2 + (times.dt.day_of_week > 3).to_numpy() + 0.5 * branch - 1.5
    if scorer == "additive":  # a bend, and a value with an effect of its own
        share[::4] = 0.7
        risk += 3 * np.abs(np.log(income) - 10) - 3 * (share == 0.7) - 0.5
    chances = softmax(np.column_stack([-risk, np.zeros(ROWS), risk]), axis=1)
    is_many = scorer in ("softmax", "own classes", "forest")
    truth = (random.random((ROWS, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    truth = truth if is_many else (random.random(ROWS) < expit(2 * risk)).astype(int)
    labels = _one_of(random, [each for each in LABELS if not is_many or each[2]])
    is_low = scorer == "own" and random.random() < 0.5
    spellings = _one_of(random, [["é", "e", "O'B\\", ""], ["A", "b", "1", "NA"], ["x", "y", "z", None]])
    plans = [spellings[k] and _one_of(random, ["{}", " {} "]).format(spellings[k]) for k in plan]
    numbers = {
        "income": (np.where(np.arange(ROWS) == random.integers(ROWS), 9e6, income), "${:,.0f}"),
        "share": (share, "{:.1%}"),
        "amount": (random.gamma(2, 300, ROWS).round(2), "${:,.2f}"),
    }
    if scorer == "own":
        numbers["score"] = (expit(-risk if is_low else risk).round(1 + seed % 2), "{:.0%}")
    if scorer == "own classes":
        numbers |= {f"p{k}": (chances[:, k].round(2), "*{}") for k in range(3)}
    written = {name: _written_numbers(random, *each) for name, each in numbers.items()}
    columns = {name: cells for name, (cells, _) in written.items()} | {
        "plan": pd.Series(plans, dtype="str"),
        "branch": _one_of(random, [branch, branch + 1, np.where(branch, "North", "south ")]),
        "opened": _written_times(random, times),
        "outcome": [labels[k] for k in truth],
    }
    headers = {name: _one_of(random, header_forms).format(name) for name in columns}
    names = {name: " ".join(header.split()) for name, header in headers.items()}
    frame = pd.DataFrame(columns).rename(columns=headers)

    def filled(value):
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items()}
        return value.format(**names) if isinstance(value, str) else value

    options = filled(KINDS[kind]) | {"target": names["outcome"]}
    options["missing"] = {names[name]: code for name, (_, code) in written.items() if code} or None
    if kind[0] != "classes":
        options["positive"] = labels[1]
    if scorer == "own":
        options |= {"score": names["score"], "lower_is_positive": is_low}
    if scorer == "own classes":
        options["class_score"] = {labels[k]: names[f"p{k}"] for k in range(3)}
    # A text file cannot say that its labels are text.
    if random.random() < 0.5 and labels[0] != "0":
        frame.to_csv(folder / "rows.csv", index=False)
        return Untidy(frame, evaluate(folder / "rows.csv", **options))
    return Untidy(frame, evaluate(frame, **options))
