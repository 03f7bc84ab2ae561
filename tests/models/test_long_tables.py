import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from core.inspection.experiments import coefficient_path
from core.messages import InputError
from core.models.families.long_logistic import LongLogistic
from tests.made_up import mixed, run_of, scores


def drawn(rows, seed, strength=1.0):
    """Skewed numbers, and one-hot columns that add up to the intercept's, one of them very rare."""
    random = np.random.default_rng(seed)
    levels = np.eye(4)[random.choice(4, rows, p=[0.6, 0.3, 0.099, 0.001])]
    matrix = np.column_stack([random.normal(size=(rows, 3)), random.lognormal(size=rows), levels])
    return matrix, (random.random(rows) < expit(strength * matrix @ random.normal(size=8) - 1)).astype(int)


@settings(max_examples=25)
@given(st.integers(0, 99), st.sampled_from([1e-4, 1, 100]), st.sampled_from([0, 1, 20]), st.booleans())
def test_the_optimum_is_scikit_learns(seed, C, strength, is_weighted):
    matrix, y_true = drawn(2000, seed, strength)
    weights = np.random.default_rng(seed).integers(0, 4, 2000).astype(float) if is_weighted else None
    ours = LongLogistic(C, 1e-6, 1000).fit(matrix, y_true, weights)
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(matrix, y_true, weights)
    found = expit(matrix @ ours.coef_[0] + ours.intercept_)
    assert found == pytest.approx(theirs.predict_proba(matrix)[:, 1], abs=1e-4)
    assert ours.n_iter_ < 40


@pytest.mark.parametrize("C", [1, 1e12])
def test_single_precision_and_a_head_start_change_nothing(C):
    matrix, y_true = drawn(40_000, 0)
    ours = LongLogistic(C, 1e-6, 1000).fit(matrix.astype(np.float32), y_true)
    theirs = LogisticRegression(C=C, solver="newton-cg", tol=1e-10).fit(matrix, y_true)
    found = expit(matrix @ ours.coef_[0] + ours.intercept_)
    assert found == pytest.approx(theirs.predict_proba(matrix)[:, 1], abs=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_warm_path_gives_what_separate_fits_give(monkeypatch, classes):
    frame = mixed(600)
    frame.loc[frame.index % 3 < classes - 2, "y"] = "maybe"
    cold = run_of(frame, search=True)
    cold_path = coefficient_path(cold, 1)
    for module in ("families.linear", "fitting"):
        monkeypatch.setattr(f"core.models.{module}.LONG_TABLE", 1)
    warm = run_of(frame, search=True)
    assert (warm.model.predictor.solver == LongLogistic.solver) == (classes == 2)
    assert warm.model.search.validation_loss == pytest.approx(cold.model.search.validation_loss, abs=1e-5)
    assert scores(warm).y_score == pytest.approx(scores(cold).y_score, abs=1e-5)
    assert coefficient_path(warm, 1).to_numpy() == pytest.approx(cold_path.to_numpy(), abs=1e-3)


@pytest.mark.parametrize("columns", [["age", "plan"], ["age"], ["plan"]])
def test_a_compact_matrix_gives_the_same_search_and_scores(monkeypatch, columns):
    frame = mixed(400)[[*columns, "y"]]
    whole = run_of(frame, search=True, imbalance="weights")
    monkeypatch.setattr("core.models.families.linear.LONG_TABLE", 1)
    monkeypatch.setattr("core.models.fitting.MOST_CELLS_IN_DOUBLE", 1)
    compact = run_of(frame, search=True, imbalance="weights")
    assert compact.model.search.training_loss == pytest.approx(whole.model.search.training_loss, abs=1e-5)
    assert scores(compact).y_score == pytest.approx(scores(whole).y_score, abs=1e-5)


def test_a_sample_keeps_the_class_shares_and_says_what_it_left_out():
    frame = mixed(2000)
    run = run_of(frame, spec={"max_rows": 500})
    assert (run.facts.rows, run.facts.rows_dropped) == (500, 1500)
    assert run.facts.classes["yes"] == pytest.approx((frame.y == "yes").sum() / 4, abs=1)
    assert run.dataset.rows.mean() == pytest.approx(1000, abs=100)
    assert "1,500 rows are left out" in next(note.text for note in run.facts.notes if note.code == "sampled")
    assert run_of(frame, spec={"max_rows": 2000}).facts.rows_dropped == 0


def test_a_sample_loses_no_class_in_silence():
    frame = mixed(5000)
    frame.loc[:9, "y"] = "rare"
    with pytest.raises(InputError, match="rare"):
        run_of(frame, spec={"max_rows": 100})
