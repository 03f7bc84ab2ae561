"""Leaving out a column, or listing the classes in another order, keeps the earlier run comparable."""

import numpy as np
import pandas as pd
import pytest

from core import evaluate
from core.dataset.dataset import DataSpec
from core.dataset.splits import split
from core.guesses.preparation import prepare
from core.reading import table_from_frame
from core.runs.run import named_runs
from core.study.config import sample_config
from core.study.revise import revise, use_run
from core.study.saved import read_study, study_bytes
from core.study.study import make_runs, with_runs
from tests.made_up import mixed


def rows_tested(frame, **spec):
    return split(prepare(table_from_frame(frame), DataSpec("y", **spec))).test.tolist()


def retrained(study, **options):
    revised = revise(study, options)[0]
    return with_runs(revised, make_runs(revised.config))[0]


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_become_alike_by_chance_do_not_move_the_test_rows(seed):
    frame = mixed(200, seed).round({"age": 0})
    assert frame.duplicated(["age", "plan"]).sum() > 50
    assert rows_tested(frame, drop=("spend",)) == rows_tested(frame)


def test_copies_that_a_column_had_hidden_still_stay_on_one_side():
    frame = pd.concat([mixed(150)] * 2, ignore_index=True).assign(noise=np.random.default_rng(0).random(300))
    assert set(np.bincount(np.array(rows_tested(frame, drop=("noise",))) % 150)) == {0, 2}


def test_the_bank_has_the_same_test_rows_with_and_without_a_column():
    config = sample_config("bank")
    specs = (config.spec, DataSpec("subscribed"), DataSpec("subscribed", drop=("duration", "balance", "day")))
    first, *others = (split(prepare(config.table, spec)).test.tolist() for spec in specs)
    assert others == [first, first]


def test_a_run_without_a_column_is_compared_with_the_earlier_one():
    study = retrained(evaluate(mixed(200).round({"age": 0}), target="y").study, drop="spend")
    assert [run.label_beside(study.run) for run in study.rivals] == ["logistic regression, with spend"]


def test_runs_and_class_costs_survive_another_order():
    start = evaluate("sample:penguins", class_cost="0,1,2;3,0,4;5,6,0").study
    study = retrained(start, class_order=["Gentoo", "Adelie"], model="tree")
    study = read_study(study_bytes(study, with_table=True))
    (earlier,) = study.rivals
    assert use_run(study, earlier)[0].rule == start.rule


def test_two_runs_of_one_name_are_both_compared():
    first = evaluate("sample:penguins", positive="Gentoo").study
    second = retrained(first, class_order=["Gentoo", "Adelie", "Chinstrap"])
    assert not second.rivals
    assert list(named_runs(second.run, first.run).values()) == [second.run, first.run]


@pytest.mark.parametrize("options", [{}, {"model": "ovo"}, {"model": "tree"}, {"imbalance": "smote"}])
def test_the_order_of_the_classes_moves_no_row_and_no_score(options):
    first = evaluate("sample:penguins", **options).study
    second = retrained(first, class_order=first.run.classes[::-1])
    before, after = (study.run.splits["tuning"] for study in (first, second))
    assert np.array_equal(before.rows, after.rows) and not second.rivals
    assert after.y_score[:, ::-1] == pytest.approx(before.y_score, abs=1e-6)
