"""Results on real data that others have reproduced."""

import pytest
from sklearn.metrics import roc_auc_score

from core import evaluate
from core.inspection.experiments import RIGHT, WRONG, leak_table
from core.inspection.runs_table import runs_table
from core.scoring.formulas import brier
from core.study.config import sample_config
from core.study.study import build_study
from tests.made_up import scores

# The published ranges are over five seeds on all rows; ours is one seed on four fifths of them.
SLACK = 0.012


@pytest.mark.parametrize(
    ("name", "target", "low", "high"),
    [
        ("Telco-Customer-Churn.csv", "Churn", 0.841, 0.847),
        ("titanic.csv", "Survived", 0.838, 0.852),
        ("adult-train.csv", "column 15", 0.906, 0.908),
        ("mammography.csv", "column 7", 0.911, 0.929),
        ("breast-cancer-kaggle.csv", "diagnosis", 0.991, 0.996),
    ],
)
def test_public_files_reach_their_auc(public, name, target, low, high):
    assert (
        low - SLACK
        < evaluate(public / name, target=target).study.evaluation.figures("tuning")["roc_auc"]
        < high + SLACK
    )


@pytest.mark.parametrize(
    ("name", "figure", "low", "high"),
    [
        ("bank", "roc_auc", 0.765, 0.765),
        ("credit", "roc_auc", 0.780, 0.791),
        ("thyroid", "roc_auc", 0.983, 0.986),
        ("wine", "accuracy", 0.58, 0.60),
        ("penguins", "accuracy", 0.99, 0.99),
    ],
)
def test_samples_reach_their_figure(name, figure, low, high):
    assert (
        low - SLACK
        < getattr(build_study(sample_config(name)).evaluation.figures("tuning"), figure)
        < high + SLACK
    )


def test_copied_wines_do_not_flatter_a_forest():
    tuning = evaluate("sample:wine", cut_at=7, model="forest").study.evaluation.tuning
    assert 0.84 < roc_auc_score(tuning.y_true, tuning.y_score) < 0.90


def test_the_imbalance_table(public):
    def study(**options):
        return evaluate(public / "bank-additional.zip", target="y", drop="duration", **options).study

    studies = {name: study(imbalance=name) for name in ("none", "weights", "smote")}
    table = runs_table({name: each.run for name, each in studies.items()}, studies["none"].objective)
    figures = table[["Tuning AUC", "AP", "Brier", "Mean score", "F1 at 0.5", "F1 there"]].to_numpy()
    assert figures.tolist() == [
        pytest.approx(row, abs=0.015)
        for row in (
            [0.791, 0.453, 0.078, 0.113, 0.338, 0.488],
            [0.793, 0.449, 0.164, 0.390, 0.451, 0.489],
            [0.790, 0.448, 0.163, 0.384, 0.442, 0.487],
        )
    ]
    leak = (
        leak_table(studies["smote"].run, "yes")
        .set_index("Figure")
        .loc[["AUC", "Average precision", "F1 at 0.5"]]
    )
    assert leak[WRONG].tolist() == pytest.approx([0.803, 0.821, 0.712], abs=0.015)
    assert leak[RIGHT].tolist() == pytest.approx([0.790, 0.448, 0.442], abs=0.015)
    assert brier(scores(study(imbalance="weights", calibrate="prior").run)) == pytest.approx(0.079, abs=0.002)
