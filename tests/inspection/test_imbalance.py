import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from core.inspection.experiments import leak_table
from core.inspection.resampled import resampled
from core.inspection.runs_table import runs_table
from core.inspection.sampler_effects import JUST_MOVE, effects_table, verdict
from core.rules.kinds import at_own_best
from core.rules.objective import Objective
from core.scoring.costs import Costs
from tests.made_up import mixed, run_of

FRAME = mixed(800)
DECISION = Objective(costs=Costs(fn=5, fp=1))


def assessed(**model_spec):
    return at_own_best(run_of(FRAME, **model_spec), DECISION, "yes")


def test_each_row_of_the_effects_table_is_a_scikit_learn_count():
    plain, rebalanced = assessed(), assessed(imbalance="smote")
    table = effects_table(plain, rebalanced)
    assert JUST_MOVE in table.Model.tolist()
    for line in table.itertuples():
        model = rebalanced if line.Model == "SMOTE" else plain
        y_true, flagged, folds = (
            model.tuning.y_true,
            model.tuning.y_score >= float(line.Threshold),
            model.run.fold_of_row,
        )
        spread = np.std([recall_score(y_true[folds == k], flagged[folds == k]) for k in range(5)], ddof=1)
        assert line.Recall == f"{recall_score(y_true, flagged):.1%} ± {spread:.1%}"
        assert line.Precision.startswith(f"{precision_score(y_true, flagged):.1%}")
    assert len({recall.split()[0] for recall in table.Recall[table.Compared == "At equal recall"]}) == 1


def test_the_verdict_follows_the_numbers():
    plain = assessed()
    assert "no more than noise" in verdict(plain, assessed(imbalance="weights"))
    assert "not probabilities" in verdict(plain, assessed(imbalance="weights"))
    assert "not probabilities" not in verdict(plain, assessed(imbalance="weights", calibrate="prior"))
    assert "did not help" in verdict(plain, plain)
    blind = at_own_best(run_of(FRAME, spec={"drop": ("age",)}, imbalance="weights"), DECISION, "yes")
    assert "worse, by more than noise" in verdict(plain, blind)


@pytest.mark.parametrize("sampler", ["smote", "smotenc", "borderline", "adasyn", "smote-enn"])
def test_a_synthetic_row_lies_between_the_two_rows_named(sampler):
    run = run_of(FRAME, imbalance=sampler)
    rows = resampled(run, run.model_spec)
    made = np.flatnonzero(rows.kinds == "synthetic")[:20]
    assert len(made) == 20
    for point in made:
        parents, along = rows.parents(point)
        first, second = FRAME.loc[parents.origin, ["age", "spend"]].to_numpy()
        assert (FRAME.y[parents.origin] == "yes").all()
        assert rows.coordinates(rows.matrix[[point]], ("age", "spend"))[0] == pytest.approx(
            first + along * (second - first)
        )


@pytest.mark.parametrize(
    ("sampler", "kind"), [("over", "copied"), ("under", "removed"), ("smote", "synthetic")]
)
def test_the_kinds_of_row_account_for_the_counts(sampler, kind):
    run = run_of(FRAME, imbalance=sampler)
    rows = resampled(run, run.model_spec)
    assert rows.counts.After.nunique() == 1
    assert (rows.kinds == kind).sum() == abs(rows.counts.After.sum() - rows.counts.Before.sum())


def test_on_the_test_rows_the_table_keeps_its_thresholds_and_has_no_spread():
    plain, rebalanced = assessed(), assessed(imbalance="smote")
    table = effects_table(plain, rebalanced, "test")
    assert table.Threshold.equals(effects_table(plain, rebalanced).Threshold)
    for line in table.itertuples():
        test = (rebalanced if line.Model == "SMOTE" else plain).splits["test"]
        assert line.Recall == f"{recall_score(test.y_true, test.y_score >= float(line.Threshold)):.1%}"


def test_votes_are_never_compared_at_a_half():
    frame = FRAME.assign(y=FRAME.y.where(FRAME.index % 5 > 0, "maybe"))
    plain, rebalanced = (
        at_own_best(run_of(frame, model="ovo", imbalance=name), DECISION, "yes") for name in ("none", "over")
    )
    tables = (
        effects_table(plain, rebalanced),
        leak_table(rebalanced.run, "yes"),
        runs_table({"a": plain.run}, Objective(positive="yes")),
    )
    assert not any("t 0.5" in table.to_csv() for table in tables)


def test_repair_applies_on_both_sides_of_the_mistake():
    recalls = [
        leak_table(run_of(FRAME, imbalance="over", calibrate=repair), "yes")
        .set_index("Figure")
        .loc["Recall at 0.5"]
        for repair in (None, "prior")
    ]
    assert (recalls[1] < recalls[0] - 0.2).all()
