"""The test of all pairs for three classes: each figure is worked out again from the decisions file."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from core import evaluate
from tests.evidence.test_pairs import PASSED, cases_with_every_pair, is_written, tables_in

CLASSES = ["a", "b", "c"]
BY_CLASS = {"threshold_by_class": True, "min_precision": 0.8}
FACTORS = {
    "rule": {
        "most likely": {},
        "one confidence": {"min_confidence": 0.6, "class_cost": "distance", "pass_cost": 0.4},
        "by class": BY_CLASS,
        "by class, smoothed, with confidence": BY_CLASS | {"smooth": True, "confidence": 0.8},
    },
    "scores": {"own": {"class_score": {name: f"p_{name}" for name in CLASSES}}, "trained": {}},
    "weights": {"none": {}, "weight": {"weight": "times"}, "count": {"count": "times"}},
    "test rows": {"marked": {"split_column": "part"}, "none": {"test_share": 0, "split_random": True}},
}


def tickets(rows=900):
    random = np.random.default_rng(2)
    signals = random.normal(0, 2, (rows, 3))
    frame = pd.DataFrame(softmax(signals, axis=1), columns=[f"p_{name}" for name in CLASSES])
    return frame.assign(
        label=np.array(CLASSES)[(signals + random.gumbel(size=(rows, 3))).argmax(axis=1)],
        times=random.integers(1, 4, rows),
        part=random.choice(["train", "test"], rows, p=[0.7, 0.3]),
    )


@pytest.mark.parametrize("case", cases_with_every_pair(FACTORS), ids=lambda case: ", ".join(case.values()))
def test_a_figure_with_one_name_has_one_value(case):
    options = {
        name: value for factor, level in case.items() for name, value in FACTORS[factor][level].items()
    }
    model = {} if "class_score" in options else {"model": "logistic"}
    result = evaluate(tickets(), target="label", **options, **model)
    found, rows = result.to_dict(), result.decisions()
    rows["w"] = 1 if case["weights"] == "none" else rows["times"]
    by_split = dict(list(rows.groupby("split"))) if "split" in rows else {"tuning": rows}
    for split in ("tuning", "test") if found["test"] else ("tuning",):
        some, figures = by_split[split], found[split]
        matrix = (
            some.pivot_table("w", "label", "decision", "sum").reindex(columns=CLASSES).fillna(0).to_numpy()
        )
        passed = some["w"] @ (some["decision"] == PASSED)
        with np.errstate(invalid="ignore"):
            precision, recall = matrix.diagonal() / matrix.sum(axis=0), matrix.diagonal() / matrix.sum(axis=1)
        assert figures["matrix"] == matrix.tolist()
        assert figures["accuracy"] == pytest.approx(matrix.trace() / matrix.sum())
        assert figures["share_answered"] == pytest.approx(1 - passed / some["w"].sum())
        each = pd.DataFrame(figures["per_class"], dtype=float)
        np.testing.assert_allclose(each.loc[["precision", "recall"]], [precision, recall])
        cost = (matrix * np.abs(np.subtract.outer(range(3), range(3)))).sum() + 0.4 * passed
        assert figures["cost"] == (pytest.approx(cost) if "class_cost" in options else None)

    table = next(table for _, table in tables_in(result.to_html()) if table.columns.str.match("Recall").any())
    heading = "Recall of those answered" if passed else "Recall"
    assert all(map(is_written, [*precision, *recall], [*table["Precision"][:3], *table[heading][:3]]))
