import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from core.inspection.boundary import numeric_features, plane
from core.inspection.branches import branches
from core.inspection.coefficients import coefficients
from core.inspection.contributions import contributions, unit_of
from core.inspection.experiments import (
    coefficient_path,
    compare_solvers,
    compare_strategies,
    permutation_importance,
)
from core.models.components import Predictor
from core.models.spec import MODELS
from core.study.config import sample_config
from core.study.study import build_study
from core.views.model_text import row_sentence, strongest_sentence
from pages.parts.model.one_row import naming_columns, rows_named
from tests.made_up import mixed, run_of

FRAME = mixed(1500)
ROWS = np.arange(100)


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


def totals(run, index, rows=ROWS):
    start, parts = contributions(run, run.table.frame, rows, index)
    return start + parts.sum(axis=1).to_numpy()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", MODELS)
def test_a_rows_contributions_add_up_to_its_score(model, classes):
    frame = FRAME[:400] if classes == 2 else FRAME[:400].assign(y=FRAME.y.where(FRAME.spend < 30, "big"))
    run = run_of(frame, {"forest": {"n_estimators": 9}, "boosting": {"max_iter": 9}}.get(model), model=model)
    found, scores = (
        np.column_stack([totals(run, k) for k in range(classes)]),
        run.model.score(run.table.frame, ROWS),
    )
    if run.model.gives_votes:  # the part of a score that breaks ties is a function of the total margin
        margins = found * (classes - 1)
        assert margins / (3 * (abs(margins) + 1)) == pytest.approx(scores - scores.round())
    elif unit_of(run) == "score":
        assert found == pytest.approx(scores)
    elif classes == 2 or model == "ovr":
        assert expit(found) / expit(found).sum(axis=1, keepdims=True) == pytest.approx(scores)
    else:
        assert softmax(found, axis=1) == pytest.approx(scores)
    assert totals(run, 1, ROWS[7:8]) == pytest.approx(found[7, 1])


def test_a_predictor_with_no_method_of_its_own_has_contributions_too():
    run = run_of(FRAME[:400])
    model, groups = run.model, np.array([0, 1, 2, 2, 2])
    matrix = model.encoder.transform(run.table.frame, ROWS)
    start, parts = Predictor.contributions(model.predictor, matrix, np.array(model.average), 1, groups)
    assert start + parts.sum(axis=1) == pytest.approx(model.score_matrix(matrix)[:, 1])
    assert (np.sign(parts) == np.sign(contributions(run, run.table.frame, ROWS, 1)[1])).all(axis=None)


def test_one_rows_sentence_names_each_step_to_the_score():
    run = run_of(FRAME[:400], imbalance="weights", calibrate="prior")
    total, score = totals(run, 1)[7], run.model.score(run.table.frame, ROWS)[7, 1]
    ending = f"to {total:.2f}, which gives a score of {expit(total):.3g}."
    ending += f" With shift undone, that becomes {score:.3g}."
    assert row_sentence(run, 7, 1, 0, total).endswith(ending)


def test_the_strongest_coefficient_says_which_columns_repeat_it():
    frame = FRAME[:400][["age", "y"]].assign(months=12 * FRAME.age)
    for run, is_said in ((run_of(frame, {"penalty": "l1"}), True), (run_of(FRAME[:400]), False)):
        sentence = strongest_sentence(run, coefficients(run, 1)[0], "yes")
        assert ("which of these 2 columns" in sentence) == is_said != ("held still" in sentence)


def test_a_row_is_found_by_its_identifier():
    frame = FRAME[:400].assign(customer_id=[f"C-{k}" for k in range(400)], case_id=np.arange(400) + 9000)
    run = run_of(frame)
    assert naming_columns(run) == ["customer_id", "case_id"]
    for column, typed, rows in (
        ("customer_id", " c-17", [17]),
        ("case_id", "9003", [3]),
        ("case_id", "x", []),
    ):
        assert rows_named(run.table.frame[column], typed).tolist() == rows


def test_boosting_shows_a_tree_of_the_class_asked_for():
    run = run_of(
        FRAME[:400].assign(y=FRAME.y.where(FRAME.spend < 30, "big")), {"max_iter": 9}, model="boosting"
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


def test_the_digits_are_not_called_certain_nor_drawn_on_blank_pixels():
    run = build_study(sample_config("digits")).run
    scores = run.model.score(run.table.frame, np.arange(50))[:, 0]
    assert "at over 0.999 for" in row_sentence(run, int(scores.argmax()), 0, 0, 0)
    assert (run.table.frame[numeric_features(run)[:2]] == 0).mean().max() < 0.4
