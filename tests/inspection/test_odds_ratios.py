import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core.inspection.coefficients import coefficient_list, coefficients
from core.inspection.covariance import why_no_intervals
from core.views.model_text import strongest_sentence
from tests.made_up import mixed, run_of

FRAME = mixed(900)
NO_PENALTY = {"penalty": "none"}
TERMS = {"age": "age", "spend": "spend", "plus": "plan_plus", "pro": "plan_pro"}


def design(frame):
    return sm.add_constant(pd.get_dummies(frame[["age", "spend", "plan"]], drop_first=True, dtype=float))


def by_term(run, index):
    found = coefficients(run, index)[0]
    return found.set_index(found.level.fillna(found.column)).loc[list(TERMS)]


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("roles", [(), ("count",), ("weight",), ("split_group",), ("count", "split_group")])
def test_intervals_and_p_values_are_those_of_statsmodels(roles, scale, monkeypatch):
    monkeypatch.setattr("core.inspection.covariance.ROWS_AT_A_TIME", 100)
    random = np.random.default_rng(1)
    extras = {
        "count": random.integers(1, 5, 900),
        "weight": random.gamma(2, 9, 900),
        "split_group": np.arange(900) % 150,
    }
    frame = FRAME.assign(**{role: extras[role] for role in roles})
    run = run_of(frame, NO_PENALTY | {"scale": scale}, {role: role for role in roles})
    rows = frame.iloc[run.splits["training"].rows]
    rows = rows.loc[rows.index.repeat(rows["count"])] if "count" in roles else rows
    robust = {"cov_type": "HC0"} if "weight" in roles else {}
    if "split_group" in roles:
        robust = {"cov_type": "cluster", "cov_kwds": {"groups": rows.split_group}}
    theirs = sm.GLM(
        rows.y == "yes", design(rows), sm.families.Binomial(), var_weights=rows.get("weight")
    ).fit(**robust)

    ours, terms = by_term(run, 1), list(TERMS.values())

    assert ours[["low", "high"]].to_numpy() == pytest.approx(
        np.exp(theirs.conf_int().loc[terms]).to_numpy(), rel=2e-4
    )
    assert ours.p_value.tolist() == pytest.approx(theirs.pvalues[terms].tolist(), rel=5e-3)


@pytest.mark.parametrize("model", ["logistic", "ovr"])
def test_so_are_those_of_many_classes(model):
    frame = FRAME.assign(y=FRAME.y.where(np.random.default_rng(2).random(900) > FRAME.spend / 90, "maybe"))
    run = run_of(frame, NO_PENALTY, model=model)
    rows = frame.iloc[run.splits["training"].rows]
    if model == "ovr":
        theirs = sm.Logit(rows.y == run.classes[2], design(rows)).fit(disp=0).pvalues[1:]
    else:
        fit = sm.MNLogit(rows.y.map(run.classes.index), design(rows)).fit(disp=0)
        theirs = fit.t_test(np.kron([-1 / 3, 2 / 3], np.eye(5)[1:])).pvalue
    assert by_term(run, 2).p_value.tolist() == pytest.approx(list(theirs), rel=5e-3)


def test_a_repeated_or_separating_column_has_none_and_the_others_keep_theirs():
    frame = FRAME.assign(
        twice=2 * FRAME.spend + 1, plan=FRAME.plan.where((FRAME.y == "yes") | (FRAME.index % 20 > 0), "safe")
    )
    entries = coefficient_list(run_of(frame, NO_PENALTY, {"keep": ("twice",)}), "yes")
    without = {
        (each["column"], each["change"])
        for each in json.loads(json.dumps(entries, allow_nan=False))
        if each["interval"] is None
    }
    assert without == {("spend", "1 more"), ("twice", "1 more"), ("plan", "safe, against basic")}


@pytest.mark.parametrize(
    ("params", "imbalance", "reason"), [({}, "none", "penalty"), (NO_PENALTY, "smote", "rebalancing")]
)
def test_there_are_none_where_they_would_be_wrong(params, imbalance, reason):
    run = run_of(FRAME, params, imbalance=imbalance)
    assert reason in why_no_intervals(run)
    assert [(each["interval"], each["p_value"]) for each in coefficient_list(run, "yes")] == [
        (None, None)
    ] * 4


def test_a_tree_has_no_coefficients():
    assert coefficient_list(run_of(FRAME, model="tree"), "yes") == []


@pytest.mark.parametrize(("unit", "change", "years"), [(7500, "10,000 more", 4 / 3), (0.005, "0.01 more", 2)])
def test_a_step_suits_the_columns_spread(unit, change, years):
    per_year = by_term(run_of(FRAME), 1).odds_ratio["age"]
    run = run_of(FRAME.assign(age=FRAME.age * unit))
    found = coefficients(run, 1)[0].query("column == 'age'")
    assert f"being {change} multiplies the odds of “yes” by {per_year**years:.4g}," in strongest_sentence(
        run, found, "yes"
    )
