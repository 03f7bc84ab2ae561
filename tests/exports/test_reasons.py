"""The decisions' reasons are the largest contributions, in words."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate
from core.inspection.contributions import contributions
from tests.exports import kit
from tests.made_up import mixed

TABLE = kit.customers(300)
REASONS = ["reason_1", "reason_2"]


@pytest.mark.parametrize("rule", ["first class", "review, forest", "additive", "ovo against the rest"])
def test_flagged_and_reviewed_rows_name_their_largest_contributions(rule):
    result = evaluate(TABLE, **kit.RULES[rule][0], reasons=2)
    run, rows = result.study.run, result.decisions(TABLE)
    index = run.classes.index(result.study.binary.positive)
    _, parts = contributions(run, run.table.frame, np.arange(len(TABLE)), index)
    is_cleared = rows["decision"] == result.study.rule.labels[0]
    assert rows[is_cleared][REASONS].isna().all(axis=None) and 0 < is_cleared.sum() < len(rows)
    for row in rows.index[~is_cleared]:
        pushing = parts.loc[row][parts.loc[row] > 1e-9].nlargest(2).index
        assert [text.partition(" is ")[0] for text in rows.loc[row, REASONS].dropna()] == list(pushing)
    own = result.decisions()
    assert own[~is_cleared][REASONS].equals(rows[~is_cleared][REASONS])


def test_a_reason_gives_the_rows_value():
    random = np.random.default_rng(0)
    late, day = (
        random.integers(0, 4, 600),
        pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(600) % 300, "D"),
    )
    plan = random.choice(["basic", "pro", None], 600)
    risk = late + 2 * pd.isna(plan) + (day.month > 7) + random.normal(size=600)
    table = pd.DataFrame({"months late": late, "plan": plan, "opened": day, "y": risk > 3.5})
    new = pd.DataFrame({"months late": [3, 0], "plan": [None, "pro"], "opened": ["2024-10-09", "2024-01-09"]})
    rows = evaluate(table, target="y", reasons=4, split_random=True).decisions(new).filter(like="reason")
    assert sorted(rows.iloc[0, :3]) == ["months late is 3", "opened is 2024-10-09", "plan is blank"]
    assert rows.shape == (2, 4) and rows.count(axis=1).tolist() == [3, 0]


def test_among_many_classes_each_answer_has_its_reasons():
    table = mixed(400).assign(
        y=lambda rows: np.select([rows.age > 50, rows.spend > 30], ["old", "big"], "usual")
    )
    new = pd.DataFrame({"age": [70, 35], "spend": [15, 90], "plan": "basic"})
    rows = evaluate(table, target="y", reasons=1).decisions(new)
    assert rows[["decision", "reason_1"]].to_numpy().tolist() == [
        ["old", "age is 70"],
        ["big", "spend is 90"],
    ]


def test_a_study_without_its_table_gives_the_same_reasons(tmp_path):
    result = evaluate(TABLE, **kit.TWO, reasons=2)
    result.save(tmp_path / "bare", table=False)
    assert evaluate(tmp_path / "bare").decisions(TABLE)[REASONS].equals(result.decisions(TABLE)[REASONS])


def test_the_columns_are_there_when_nobody_is_flagged():
    assert evaluate(TABLE, **kit.TWO, reasons=2, threshold=1).decisions()[REASONS].isna().all(axis=None)


def test_own_scores_have_no_reasons():
    with pytest.raises(InputError, match="your own scores"):
        evaluate(TABLE, **kit.OWN, score="chance", reasons=2).decisions()


def test_the_average_row_of_a_long_table_has_both_kinds_of_row_that_take_turns():
    random, visit = np.random.default_rng(0), np.arange(15_000) % 2
    table = pd.DataFrame({"second visit": visit, "y": random.random(15_000) < 0.2 + 0.4 * visit})
    model = evaluate(table, target="y", test_share=0, keep="second visit").study.run.model
    assert model.average == pytest.approx([0], abs=0.05)  # the column is standardised
