import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from core.data.samples import SAMPLES, load_sample
from core.dataset.labels import label_counts
from core.dataset.splits import split
from core.guesses.preparation import prepare
from core.messages import InputError

MNIST = [6903, 7877, 6990, 7141, 6824, 6313, 6876, 7293, 6825, 6958]


def prepared(name):
    return prepare(load_sample(name), SAMPLES[name].spec)


def scored(name):
    dataset = prepared(name)
    matrix = pd.get_dummies(dataset.table.frame[list(dataset.features)]).astype(float)
    matrix = ((matrix - matrix.mean()) / matrix.std()).fillna(0)
    y_true = dataset.y_true == dataset.classes.index(SAMPLES[name].positive)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    model = LogisticRegression(solver="newton-cholesky")
    return y_true, cross_val_predict(model, matrix, y_true, cv=folds, method="predict_proba")[:, 1]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("bank", [39922, 5289]),
        ("credit", [300, 700]),
        ("thyroid", [151, 3012]),
        ("fraud", [59718, 282]),
        ("penguins", [152, 68, 124]),
        ("wine", [10, 53, 681, 638, 199, 18]),
        ("digits-full", MNIST),
    ],
)
def test_samples_have_their_classes_and_no_leak(name, sizes):
    dataset, sample = prepared(name), SAMPLES[name]
    assert list(label_counts(dataset.table, sample.spec.target).values()) == sizes
    assert sample.positive in (dataset.classes if len(sizes) == 2 else [None])
    assert tuple(sample.reasons) == sample.spec.drop
    assert {note.code for note in dataset.notes} <= {"few-positives", "left-out"}


@pytest.mark.parametrize(("name", "auc"), [("bank", 0.765), ("credit", 0.785), ("thyroid", 0.984)])
def test_decoding_kept_the_signal(name, auc):
    assert roc_auc_score(*scored(name)) == pytest.approx(auc, abs=0.012)


def test_the_cheapest_fraud_threshold_is_tiny():
    y_true, scores = scored("fraud")
    false_rate, recall, thresholds = roc_curve(y_true, scores)
    costs = SAMPLES["fraud"].costs
    total = costs.fp * false_rate * (~y_true).sum() + costs.fn * (1 - recall) * y_true.sum()
    assert 0.003 <= thresholds[total.argmin()] <= 0.01
    assert "synthetic" in SAMPLES["fraud"].title


def test_digits_are_stratified_and_constant_pixels_make_one_note():
    dataset = prepared("digits")
    assert len(dataset.rows) == 5000
    assert np.abs(np.bincount(dataset.y_true) - np.array(MNIST) / 14).max() < 1
    assert [len(note.text) < 120 for note in dataset.notes] == [True]


def test_all_digits_keep_the_standard_split():
    dataset = prepared("digits-full")
    assert split(dataset).test.tolist() == list(range(60_000, 70_000))
    assert dataset.y_true[:5].tolist() == [5, 0, 4, 1, 9]
    assert dataset.table.frame.iloc[:60_000, :784].to_numpy().mean() / 255 == pytest.approx(0.1307, abs=1e-4)


def test_an_unknown_sample_lists_the_names():
    with pytest.raises(InputError, match="bank, credit"):
        load_sample("bnak")
