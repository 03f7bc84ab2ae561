import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core.api.result import evaluate
from core.dataset.dataset import Dataset, DataSpec
from core.guesses.preparation import prepare
from core.messages import InputError
from core.models.families.linear import PENALTIES
from core.models.fitting import MOST_REPEATS, as_cases, fit
from core.models.spec import ModelSpec
from core.reading import table_from_frame
from core.runs.building import trained_run
from tests.exports import kit
from tests.made_up import mixed, run_of, scores


def test_held_out_scores_equal_a_scikit_learn_pipeline_on_the_same_folds():
    frame = mixed()
    frame.loc[::17, "age"] = np.nan
    run = run_of(frame)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    columns = make_column_transformer((numbers, ["age", "spend"]), (OneHotEncoder(), ["plan"]))
    pipeline = make_pipeline(columns, LogisticRegression(tol=1e-10))
    tuning, test = frame.iloc[scores(run).rows], frame.iloc[scores(run, "test").rows]

    held_out = cross_val_predict(
        pipeline, tuning, tuning.y, cv=PredefinedSplit(run.fold_of_row), method="predict_proba"
    )

    assert scores(run).y_score == pytest.approx(held_out[:, 1], abs=1e-4)
    assert scores(run, "test").y_score == pytest.approx(
        pipeline.fit(tuning, tuning.y).predict_proba(test)[:, 1], abs=1e-4
    )


@pytest.mark.parametrize(
    "model_spec",
    [
        {},
        {"imbalance": "smote"},
        {"calibrate": "isotonic"},
        {"search": True},
        {"model": "tree", "search": True},
    ],
    ids=str,
)
def test_no_row_helps_to_score_itself_and_test_rows_help_nothing(model_spec):
    frame = mixed(250)
    frame["part"] = np.where(frame.index < 200, "train", "test")
    before = run_of(frame, spec={"split_column": "part"}, **model_spec)
    row = scores(before).rows[0]
    frame.loc[200:, ["age", "spend"]] *= 50
    frame.loc[200:, "y"] = frame.loc[200:, "y"].to_numpy()[::-1]
    frame.loc[row, "age"] = 1e4

    after = run_of(frame, spec={"split_column": "part"}, **model_spec)

    fold_mates = (before.fold_of_row == before.fold_of_row[0]) & (scores(before).rows != row)
    assert np.array_equal(scores(before).y_score[fold_mates], scores(after).y_score[fold_mates])


def test_a_single_tree_is_tuned_on_its_own_scores():
    run = run_of(mixed(), model="tree")
    tuning = scores(run)
    assert np.array_equal(run.model.score(run.table.frame, tuning.rows)[:, 1], tuning.y_score)
    assert not set(tuning.rows) & set(run.splits["training"].rows)
    assert len(np.unique(tuning.y_score)) > 4


def fitted_on_all(frame, y_true):
    table, rows = table_from_frame(frame), np.arange(len(frame))
    features = dict.fromkeys(frame, "number")
    dataset = Dataset(table, DataSpec("y"), rows, ("0", "1"), np.array(y_true), None, features, {}, ())
    model = fit(dataset, None, rows, ModelSpec().changed({"scale": False}))
    slopes = dict(zip(frame, model.predictor.weights[0], strict=True))
    return model.score(table.frame, rows)[:, 1], model.predictor.intercepts[0], slopes


def test_the_bike_example():
    values, intercept, slopes = fitted_on_all(pd.DataFrame({"t": [10, 15, 20, 25, 30]}), [0, 0, 1, 1, 1])
    assert (intercept, slopes["t"], values[2]) == pytest.approx((-12.94, 0.74, 0.864), abs=0.006)


def test_the_blob_example():
    points, y_true = make_blobs(200, centers=((1, 1.5), (0, 0.5)), cluster_std=0.3, random_state=42)
    _, intercept, slopes = fitted_on_all(pd.DataFrame(points, columns=["a", "b"]), y_true)
    assert (intercept, slopes["a"], slopes["b"]) == pytest.approx(
        (5.32908555, -3.55797637, -3.48339265), abs=0.005
    )


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("classes", [2, 3])
def test_every_solver_on_offer_fits_and_they_agree(penalty, classes):
    frame = mixed(300)
    if classes == 3:
        frame.loc[frame.spend > 30, "y"] = "maybe"
        frame["spend"] = np.random.default_rng(1).permutation(frame.spend)
    solvers = ModelSpec().changed({"penalty": penalty}).solvers(classes)
    found = [scores(run_of(frame, {"penalty": penalty, "solver": solver})).y_score for solver in solvers]
    assert np.ptp(found, axis=0).max() < 0.04


def test_a_large_table_is_fitted_as_exactly_as_a_small_one(monkeypatch):
    frame = mixed(3000)
    small = scores(run_of(frame)).y_score
    monkeypatch.setattr("core.models.fitting.MOST_CELLS_IN_DOUBLE", 1)
    monkeypatch.setattr("core.models.estimators.ROWS_FOR_A_HEAD_START", 1)
    large = run_of(frame)
    assert scores(large).y_score == pytest.approx(small, abs=1e-5)


def test_a_solver_that_cannot_fit_the_penalty_is_refused():
    with pytest.raises(InputError, match="liblinear, saga"):
        run_of(mixed(), {"penalty": "l1", "solver": "lbfgs"})


def test_a_search_replaces_an_earlier_c_and_refuses_one_given_with_it():
    assert ModelSpec().changed({"C": 5}).changed(search=True).params == ()
    with pytest.raises(InputError, match="search chooses C"):
        ModelSpec().changed({"C": 5}, search=True)


def test_a_fit_that_stops_early_says_so():
    codes = [note.code for note in run_of(mixed(), {"solver": "sag", "max_iter": 2, "scale": False}).notes]
    assert codes == ["not-converged"]
    assert run_of(mixed()).notes == ()


def test_a_column_of_one_value_or_blank_is_learnt_from():
    frame = mixed(strength=0)
    frame["marked"] = np.where((frame.y == "yes") ^ (frame.index % 8 == 0), 1.0, np.nan)
    assert roc_auc_score(scores(run := run_of(frame)).y_true, scores(run).y_score) > 0.8


@pytest.mark.parametrize(("model", "params"), [("logistic", {}), ("boosting", {"max_iter": 10})])
def test_counts_train_like_repeated_rows(model, params):
    frame = mixed(200).assign(n=np.random.default_rng(0).integers(1, 4, 200))
    frame["part"] = np.where(frame.index < 150, "train", "test")
    repeated = frame.loc[frame.index.repeat(np.where(frame.part == "train", frame.n, 1))].drop(columns="n")
    counted = run_of(frame, params, {"count": "n", "split_column": "part"}, model=model)
    plain = run_of(repeated, params, {"split_column": "part"}, model=model)
    assert scores(counted, "test").y_score == pytest.approx(scores(plain, "test").y_score, abs=1e-5)


def test_a_forest_draws_as_many_cases_as_were_counted():
    frame = mixed(100).assign(n=50)
    run = run_of(frame, {"n_estimators": 3}, {"count": "n"}, model="forest")
    cases, trees = 50 * len(run.splits["training"].rows), run.model.predictor
    assert trees.sizes[trees.roots] == pytest.approx(cases * (1 - 1 / np.e), rel=0.04)


def test_billions_of_cases_keep_their_weight_in_few_rows():
    run = run_of(mixed(100).assign(n=np.arange(1, 101) * 10**7), spec={"count": "n"})
    rows, weights = as_cases(run.dataset, np.arange(100))
    assert len(rows) <= MOST_REPEATS + 100
    assert np.bincount(rows, weights) == pytest.approx(np.arange(1, 101) * 1e7)


def test_an_isotonic_threshold_flags_as_many_rows_under_the_final_curve():
    frame = mixed(1000)
    plain, calibrated = run_of(frame), run_of(frame, calibrate="isotonic")
    own, final = scores(calibrated).y_score, calibrated.model.calibrated(plain.splits["tuning"].y_score)[:, 1]
    for threshold in (0.05, 0.1, 0.2, 0.3, 0.5):
        assert (final >= threshold).sum() == (own >= threshold).sum()


def test_early_folds_in_time_are_no_bolder_than_the_final_model():
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(800, 40))).add_prefix("x")
    run = run_of(
        mixed(800).join(noise).assign(day=np.arange(800) // 2), spec={"split_time": "day", "drop": ("day",)}
    )
    first, final = scores(run).y_score[run.fold_of_row == 0], scores(run, "test").y_score
    assert logit(first).std() == pytest.approx(logit(final).std(), rel=0.25)


def test_a_cut_on_folds_in_time_takes_the_same_share_of_the_final_model_s_rows():
    """Long-tailed amounts give early folds' scores another shape, and not only another spread."""
    gaps = []
    for seed in range(4):
        random = np.random.default_rng(seed)
        late, paid = random.choice(3, 24_000, p=[0.75, 0.13, 0.12]), random.normal(7, 2, (24_000, 6))
        risk = np.array([-1.8, -0.7, 0.8])[late] - 0.06 * (paid - 7).sum(axis=1)
        frame = pd.DataFrame(np.exp(paid)).add_prefix("paid").assign(late=late, day=np.arange(24_000) // 30)
        label = np.where(random.logistic(size=24_000) < risk, "yes", "no")
        run = run_of(frame.assign(y=label), spec={"split_time": "day"})
        cuts = np.quantile(scores(run).y_score, [0.2, 0.4, 0.6])
        gaps.append((scores(run, "test").y_score[:, None] < cuts).mean(axis=0) - [0.2, 0.4, 0.6])
    assert np.abs(gaps).max() < 0.04


def test_training_stops_when_its_progress_is_refused():
    def refuse(share, text):
        if share > 0:
            raise KeyError(text)

    with pytest.raises(KeyError, match="of 6 fits"):
        trained_run(prepare(table_from_frame(mixed()), DataSpec("y")), DataSpec("y"), ModelSpec(), refuse)


@pytest.mark.parametrize("model", ["logistic", "ovr"])
def test_a_lasso_gives_the_same_scores_though_its_folds_are_fitted_side_by_side(model):
    table, options = kit.customers(2000), kit.TWO if model == "logistic" else kit.MANY
    runs = [evaluate(table, **options, model=model, param={"penalty": "l1"}).study.run for _ in range(3)]
    assert len({run.splits["tuning"].y_score.tobytes() for run in runs}) == 1
