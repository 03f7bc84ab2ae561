import numpy as np
import pandas as pd
import pytest
from scipy.special import logit, softmax
from sklearn.linear_model import LogisticRegression

from core.inspection.boundary import plane
from core.inspection.branches import branches
from core.inspection.coefficients import coefficient_path, coefficients
from core.inspection.contributions import contributions
from core.inspection.experiments import compare_solvers, compare_strategies, permutation_importance
from core.models.spec import MODELS
from core.study.config import sample_config
from core.study.study import build_study
from tests.made_up import mixed, run_of

FRAME = mixed(1500)


@pytest.mark.parametrize(("index", "sign"), [(1, 1), (0, -1)])
def test_coefficients_are_those_of_a_fit_in_the_columns_own_units(index, sign):
    run = run_of(FRAME, {"penalty": "none"})
    rows = run.splits["training"].rows
    raw = pd.get_dummies(FRAME.drop(columns="y"), drop_first=True).iloc[rows]
    reference = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(raw, FRAME.y[rows])

    found, intercept = coefficients(run, index)

    by_name = found.set_index(found.level.fillna(found.column))
    assert by_name.coefficient[["age", "spend", "plus", "pro"]].tolist() == pytest.approx(
        sign * reference.coef_[0], abs=1e-3
    )
    assert intercept == pytest.approx(sign * reference.intercept_[0], abs=1e-3)
    assert by_name.odds_ratio["pro"] == pytest.approx(np.exp(sign * reference.coef_[0, 3]), rel=1e-3)


def test_the_l1_path_starts_at_nothing_and_lets_the_strongest_in_first():
    path = coefficient_path(run_of(FRAME, {"penalty": "l1"}), 1)
    assert not path.iloc[0].any()
    assert (path != 0).sum().idxmax() == "age"


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("model", [name for name, family in MODELS.items() if "One row" in family.views])
def test_a_rows_contributions_add_up_to_its_score(model, index):
    run = run_of(
        FRAME[:400], {"forest": {"n_estimators": 9}, "boosting": {"max_iter": 9}}.get(model), model=model
    )
    for row in (0, 7, 99):
        found = contributions(run, row, index)
        total = logit(found.score) if found.unit == "log-odds" else found.score
        assert found.start + found.by_column.sum() == pytest.approx(total)


def test_boosting_explains_each_of_many_classes():
    run = run_of(
        FRAME[:400].assign(y=FRAME.y.where(FRAME.spend < 30, "big")), {"max_iter": 9}, model="boosting"
    )
    found = [contributions(run, 7, index) for index in range(3)]
    assert softmax([each.start + each.by_column.sum() for each in found]) == pytest.approx(
        [each.score for each in found]
    )
    first_question = list(branches(run.model, run.classes.index("big")).values())[1].conditions[0]
    assert first_question[0] == "spend"


def test_a_branchs_conditions_select_its_rows():
    run = run_of(FRAME, {"max_depth": 3}, model="tree")
    training = FRAME.iloc[run.splits["training"].rows]
    for branch in branches(run.model).values():
        rows = training
        for column, test in branch.conditions:
            if test.startswith("is"):
                rows = rows[(rows[column] == test.split()[-1]) != test.startswith("is not")]
            else:
                rows = rows[(rows[column] > float(test[2:])) == (test[0] == ">")]
        assert (branch.rows, branch.values[1]) == (len(rows), pytest.approx((rows.y == "yes").mean()))


def test_shuffling_finds_the_column_that_matters():
    falls, _ = permutation_importance(run_of(FRAME, model="tree"))
    assert falls.Column[0] == "age"
    assert abs(falls.set_index("Column").Fall["spend"]) < 0.03 < falls.Fall[0]


def test_the_plane_holds_the_models_scores_and_the_boundary():
    run = run_of(FRAME)
    found = plane(run, ("age", "spend"), "yes", 0.3)
    corner = run.table.frame.iloc[[found.anchor]].assign(age=found.across[-1], spend=found.up[0])
    assert found.values[0, -1] == pytest.approx(run.model.score(corner, np.array([0]))[0])
    assert found.values[..., 1].min() < 0.3 < found.values[..., 1].max()


def test_all_six_solvers_reach_one_loss():
    table = compare_solvers(run_of(FRAME))
    assert len(table) == 6
    assert np.ptp(table["Training loss"]) < 1e-3


def test_strategies_count_their_models():
    table = compare_strategies(build_study(sample_config("wine")).run)
    assert table.Models.tolist() == [1, 6, 15]
    assert table["Held-out accuracy"].between(0.5, 0.7).all()
