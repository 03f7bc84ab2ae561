import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit, softmax
from sklearn.metrics import roc_auc_score

from benchmarks import checking as simulation
from core import InputError, evaluate
from tests.checking.months import cells, counts, month

FIRST, STEADY, SLIPPED = month(1), month(2), month(3, slip=1.2)


def own(frame=FIRST, **options):
    return evaluate(frame, target="bad", score="pd", **options)


@pytest.fixture(scope="module")
def result():
    return own(cost="fn=5,fp=1")


def codes(check):
    return [note.code for note in check.notes]


def saving(frame):
    return frame["pd"] * frame["amount"] - (1 - frame["pd"]) * 30


KINDS = {
    "threshold": ({"min_recall": 0.8}, lambda frame, cuts: frame["pd"] >= cuts["threshold"]),
    "per_row": ({"cost": "fn=amount,fp=30", "per_row": True}, lambda frame, cuts: saving(frame) >= 0),
    "review": (
        {"cost": "fn=5,fp=1", "review_cost": 0.3, "max_review": "25%"},
        lambda frame, cuts: frame["pd"] >= cuts["threshold"],
    ),
    "segments": (
        {"threshold_by": "plan"},
        lambda frame, cuts: frame["pd"] >= frame["plan"].map(cuts["segment_threshold"]),
    ),
}
ROWS = {"plain": {}, "weight": {"weight": "n"}, "count": {"count": "n"}, "group": {"split_group": "who"}}


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_rule_holds_and_fails_with_the_counts_of_pandas(kind, rows, tmp_path):
    first, steady, slipped = (
        frame.assign(n=1 + frame.index % 2, who=frame.index // 2) for frame in (FIRST, STEADY, SLIPPED)
    )
    options, flags = KINDS[kind]
    own(first, **options, **ROWS[rows]).save(tmp_path / "s.tlstudy", table=rows == "plain")
    result = evaluate(tmp_path / "s.tlstudy")
    assert result.check(steady).verdict != "fails"
    check, cuts = result.check(slipped), result.study.rule.cuts
    found, flagged = check.to_dict(), flags(slipped, cuts)
    weights = slipped["n"] if rows in ("weight", "count") else np.ones(len(slipped))
    cleared = slipped["pd"] < cuts["review_threshold"] if kind == "review" else None
    assert (found["verdict"], found["causes"][:1]) == ("fails", ["level"])
    assert cells(found["figures"]) == counts(slipped, flagged, weights, cleared)
    assert found["flagged_share"] == pytest.approx(np.average(flagged, weights=weights))
    for name in ("recall", "precision", "specificity", "npv"):
        assert found["comparisons"][name]["value"] == pytest.approx(found["figures"][name])
        assert found["comparisons"][name]["interval"] == pytest.approx(found["figures"]["intervals"][name])
    if "cost" in options:
        per_row = found["figures"]["cost"] / found["figures"]["rows"]
        assert found["comparisons"]["cost_per_row"]["value"] == pytest.approx(per_row)
    again = check.choose_again()
    assert again.study.rule.describe() == found["chosen_again"]["rule"]
    assert (again.to_dict()["tuning"]["recall"] > found["figures"]["recall"]) == (kind != "per_row")
    assert result.check(slipped.drop(columns="bad")).verdict == "fails"
    if rows == "plain":
        assert "choosing again" in check.to_html()


def test_low_scores_as_positive_give_the_mirror_image(result):
    first, slipped = (frame.assign(pd=-frame["pd"]) for frame in (FIRST, SLIPPED))
    check = own(first, cost="fn=5,fp=1", lower_is_positive=True).check(slipped)
    assert cells(check.to_dict()["figures"]) == cells(result.check(SLIPPED).to_dict()["figures"])
    assert "level has risen" in check.answer
    assert check.choose_again().threshold == -result.check(SLIPPED).choose_again().threshold


def test_each_cause_is_told_from_the_others(result):
    big = month(4, 9000)
    noise = np.random.default_rng(0).normal(size=len(big))
    mixed = big.assign(pd=expit(-2.1 + 0.6 * (logit(big["pd"].clip(1e-6)) + 2.1) + 1.35 * noise))
    rarer = big[(big["bad"] == "no") | (big.index % 3 == 0)]
    assert [result.check(frame).to_dict()["causes"] for frame in (big, SLIPPED, mixed, rarer)] == [
        [], ["level"], ["ranking"], ["prevalence"],
    ]  # fmt: skip
    assert f"AUC {roc_auc_score(mixed['bad'], mixed['pd']):.3f}" in result.check(mixed).answer


def test_without_labels_the_index_is_the_textbooks(result):
    found = result.check(SLIPPED.drop(columns="bad")).to_dict()
    edges = [-np.inf, *FIRST["pd"].quantile(np.arange(1, 10) / 10), np.inf]
    old, new = (pd.cut(each["pd"], edges).value_counts(normalize=True) for each in (FIRST, SLIPPED))
    assert found["psi"] == pytest.approx(((new - old) * np.log(new / old)).sum(), rel=0.02)
    assert found["figures"] is None
    assert found["expected_flagged_share"] == (FIRST["pd"] >= result.threshold).mean()
    assert "without labels" in result.check(STEADY.assign(bad=None)).answer


def test_some_labels(result):
    partly = SLIPPED.assign(bad=SLIPPED["bad"].where(SLIPPED.index % 2 == 0))
    found, known = result.check(partly).to_dict(), partly.dropna()
    assert (found["rows"], found["labelled_rows"], found["verdict"]) == (3000, 1500, "fails")
    assert cells(found["figures"]) == counts(known, known["pd"] >= result.threshold)
    assert result.check(STEADY.assign(bad=STEADY["bad"].where(STEADY.index < 20))).verdict == "unsure"


def test_labels_that_follow_the_decision_do_not_fail_a_steady_rule(result):
    approved = result.check(STEADY.assign(bad=STEADY["bad"].where(STEADY["pd"] < result.threshold)))
    assert (approved.verdict, codes(approved)) == ("holds", ["skewed-labels"])
    assert approved.to_dict()["figures"]["recall"] == 0
    only_defaults = result.check(STEADY.assign(bad=STEADY["bad"].where(STEADY["bad"] == "yes")))
    assert only_defaults.verdict == "unsure"
    with pytest.raises(InputError, match="no fair sample"):
        approved.choose_again()


def test_a_limit_that_was_never_met_is_broken_without_any_drift():
    found = own(threshold=0.5, min_recall=0.8).check(STEADY).to_dict()
    assert (found["verdict"], found["limits"][0]["status"]) == ("fails", "broken")
    assert not found["comparisons"]["recall"]["fails"]


def test_labels_are_read_as_the_studys_were():
    def graded(frame):
        late = np.array(["yes", "late", "void"])[frame.index % 3]
        return frame.assign(bad=frame["bad"].where(frame["bad"] == "no", late))

    merged = own(graded(FIRST), merge={"late": "yes"}, skip_class="void")
    kept = STEADY[graded(STEADY)["bad"] != "void"]
    assert cells(merged.check(graded(STEADY)).to_dict()["figures"]) == counts(
        kept, kept["pd"] >= merged.threshold
    )
    wanted = counts(STEADY, STEADY["pd"] >= 0.2)
    for options, label in (
        ({"blank_is_no": True}, lambda frame: frame["bad"].where(frame["bad"] == "yes")),
        ({"cut_at": 90, "positive": "90 or more"}, lambda frame: 30 + 60 * (frame["bad"] == "yes")),
    ):
        study = own(FIRST.assign(bad=label), threshold=0.2, **options)
        assert cells(study.check(STEADY.assign(bad=label)).to_dict()["figures"]) == wanted
    as_booleans = STEADY.assign(bad=STEADY["bad"] == "yes").rename(columns=str.upper)
    assert cells(own(threshold=0.2).check(as_booleans).to_dict()["figures"]) == wanted


def test_refusals_name_the_column_or_the_label():
    numbered = own(FIRST.assign(bad=(FIRST["bad"] == "yes").astype(int)), cost="fn=amount,fp=30")
    odd = STEADY.assign(bad=["pending", *map(str, (STEADY["bad"][1:] == "yes").astype(int))])
    for frame, named in (
        (odd, "pending"),
        (STEADY.drop(columns="pd"), "pd"),
        (STEADY.drop(columns="amount"), "amount"),
    ):
        with pytest.raises(InputError, match=f'"{named}"'):
            numbered.check(frame)
    with pytest.raises(InputError, match='no column "when"'):
        numbered.check(STEADY, period="when")
    with pytest.warns(UserWarning, match="not checked"):
        assert len(numbered.decisions(odd)) == len(odd)


def test_periods(result):
    year = pd.concat([month(number, 1500, 1.2 * (number == 7)) for number in range(2, 8)], ignore_index=True)
    periods = result.check(year).to_dict()["periods"]
    assert [each["period"] for each in periods if each["verdict"] == "fails"] == ["2024-07"]
    for each, (_, rows) in zip(periods, year.groupby(year["day"].dt.month), strict=True):
        assert cells(each["figures"]) == counts(rows, rows["pd"] >= result.threshold)
    named = result.check(year.assign(name=year["day"].dt.month_name()), period="name").to_dict()
    assert [each["period"] for each in named["periods"]][:3] == ["February", "March", "April"]
    weeks = FIRST.groupby(FIRST["day"].dt.to_period("W").dt.start_time).size()
    found = {each["period"]: each["rows"] for each in result.check().to_dict()["periods"]}
    assert found == weeks.rename(lambda day: f"{day:%Y-%m-%d}").to_dict()


def test_the_first_file_shows_a_slip_in_its_own_test_rows():
    year = pd.concat([month(number, 1500, 1.2 * (number == 5)) for number in range(1, 6)], ignore_index=True)
    result = own(year, split_time="day")
    for check in (result.check(), result.check(year)):
        assert [each["period"] for each in check.to_dict()["periods"] if each["verdict"] == "fails"] == [
            "2024-05"
        ]


def test_a_rare_events_scores_are_drawn_on_a_log_axis():
    first, new = (frame.assign(pd=frame["pd"] ** 3) for frame in (FIRST, STEADY))
    assert '"type":"log"' in own(first).check(new).to_html().split("<script>")[0]


def test_a_period_ends_at_local_midnight(result):
    stamps = np.where(STEADY.index % 2, "2024-02-01T00:30:00+09:00", "2024-06-01T00:30:00+09:00")
    periods = result.check(STEADY.assign(day=stamps)).to_dict()["periods"]
    assert [each["period"] for each in periods] == ["2024-02", "2024-06"]


def test_many_classes():
    def rows(seed, bias=0.0):
        random = np.random.default_rng(seed)
        chances = softmax(2 * random.normal(size=(3000, 3)), axis=1)
        label = (random.random((3000, 1)) > chances.cumsum(axis=1)).sum(axis=1)
        scores = softmax(np.log(chances) + np.array([bias, 0, 0]), axis=1)
        return pd.DataFrame(scores, columns=list("abc")).assign(y=np.array(list("abc"))[label])

    result = evaluate(
        rows(0),
        target="y",
        class_score={name: name for name in "abc"},
        min_confidence=0.5,
        class_cost="equal",
    )
    new = rows(2, bias=1.5)
    check, sure = result.check(new), new[new[list("abc")].max(axis=1) >= 0.5]
    found = check.to_dict()
    assert (result.check(rows(1)).verdict, found["verdict"], found["flagged_share"]) == (
        "holds",
        "fails",
        None,
    )
    assert (
        found["figures"]["matrix"]
        == pd.crosstab(sure["y"], sure[list("abc")].idxmax(axis=1)).to_numpy().tolist()
    )
    assert "share answered “a”" in result.check(new.drop(columns="y")).answer
    assert "Recall of “b”" in check.to_html()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_warehouse_result_beside_rows_either_way(sign):
    def grouped(frame):
        frame = frame.assign(bad=frame["bad"].replace("no", "not yes"))
        steps = (np.floor if sign > 0 else np.ceil)(frame["pd"].mul(1000).round(6))
        buckets = frame.groupby(["bad", steps.rename("step")])["pd"]
        return (
            buckets.agg(pd="min", bucket_highest="max", bucket_rows="size").reset_index().drop(columns="step")
        )

    first, new = (
        frame.assign(pd=frame["pd"] if sign > 0 else (1 - frame["pd"]).round(5)) for frame in (FIRST, SLIPPED)
    )
    threshold = 0.2 if sign > 0 else 0.8
    options = {"threshold": threshold, "lower_is_positive": sign < 0}
    for study in (own(first, **options), evaluate(grouped(first), **options)):
        for rows in (new, grouped(new)):
            check = study.check(rows)
            found = check.to_dict()
            assert (found["verdict"], found["rows"]) == ("fails", 3000)
            assert cells(found["figures"]) == counts(new, sign * new["pd"] >= sign * threshold)
            assert check.choose_again().to_dict()["rows"] == 3000


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["yes", "no", None]), st.sampled_from([0, 0.1, 1]), st.integers(1, 28)),
        min_size=1,
        max_size=6,
    )
)
@pytest.mark.filterwarnings("error")
def test_a_handful_of_rows_never_holds_and_never_breaks(result, rows):
    frame = pd.DataFrame(rows, columns=["bad", "pd", "day"])
    check = result.check(frame.assign(day=pd.Timestamp(2024, 1, 31) + pd.to_timedelta(frame["day"], "D")))
    assert json.loads(json.dumps(check.to_dict(), allow_nan=False))["verdict"] != "holds"
    assert repr(check).startswith(check.answer)


def test_the_simulation_in_brief():
    """The bounds allow for so few trials. benchmarks/checking.py holds the targets themselves."""
    assert sum(simulation.verdicts(case, 12)["fails"] for case in simulation.NO_DRIFT) <= 6
    assert simulation.verdicts(simulation.FALLS[0], 50)["fails"] >= 45
    assert not simulation.verdicts(simulation.SLIGHT, 1)["fails"]


def test_the_luck_of_each_segments_threshold_is_not_taken_for_drift():
    case = simulation.Case("", 1200, 5000, {"min_precision": 0.5, "goal": "recall", "threshold_by": "area"})
    assert simulation.verdicts(case, 60)["fails"] <= 3


def test_a_column_whose_few_blanks_raise_its_psi_says_so():
    blanks = STEADY.assign(debt=STEADY.debt.mask(STEADY.index % 25 == 0))
    moved = evaluate(FIRST, target="bad", drop=["pd", "day"]).check(blanks).to_dict()["columns"][0]
    assert moved["column"] == "debt" and moved["change"].endswith("; blank in 4.0% of rows, from 0.0%")


def test_a_date_that_says_nothing_moves_no_score_years_later():
    trained = evaluate(FIRST, target="bad", drop="pd")
    last, cycle = pd.to_datetime(FIRST.day).max(), pd.DateOffset(years=28)  # the same month and weekday
    at_end, later = (trained.decisions(STEADY.assign(day=day))["score"] for day in (last, last + cycle))
    assert later.to_numpy() == pytest.approx(at_end)


@pytest.mark.parametrize(
    ("name", "months"), [("month", [202312, 202311] * 1500), ("batch", [202311] * 1500 + [202312] * 1500)]
)
def test_nor_does_a_time_that_is_written_as_a_number(name, months):
    trained = evaluate(FIRST.assign(**{name: months}), target="bad", drop=["pd", "day"])
    at_end, later = (trained.decisions(STEADY.assign(**{name: each}))["score"] for each in (202312, 202401))
    assert later.to_numpy() == pytest.approx(at_end)


def test_the_same_combinations_with_other_counts_are_not_the_first_file():
    first, later = (
        each.assign(high=each.debt > 20, low=each.income < 50)
        .groupby(["plan", "high", "low", "bad"])
        .size()
        .reset_index(name="n")
        for each in (FIRST, month(2, rows=6000))
    )
    trained = evaluate(first, target="bad")
    assert trained.check(later).to_dict()["rows"] == 6000
    assert "first-file" in [note.code for note in trained.check(first).notes]


def test_under_two_years_of_dates_give_no_month_to_offset_the_trend():
    trained = evaluate(pd.concat([FIRST, STEADY]), target="bad", drop="pd")
    assert not [name for name in trained.study.run.model.encoder.names if "month" in name]
    assert trained.check(month(3)).verdict == "holds"


def test_choosing_again_keeps_only_the_settings_that_the_new_rows_can_carry(tmp_path):
    options = {"cost": "fn=amount,fp=30", "reasons": 2, "by": "pd", "group_edges": {"pd": "0.1,0.3"}}
    trained = evaluate(FIRST, target="bad", model="logistic", drop=["day", "pd", "amount"], **options)
    check = trained.check(SLIPPED.drop(columns="pd").rename(columns=str.upper))
    check.choose_again().save(tmp_path / "again.tlstudy")
    again = evaluate(tmp_path / "again.tlstudy", words="ml")
    assert again.threshold == check.to_dict()["chosen_again"]["threshold"]
    assert again.decisions()["decision"].count() == len(SLIPPED)


@pytest.mark.parametrize("target", ["bad", ["bad", "late"]])
def test_choosing_again_asks_nothing_about_a_column_named_like_a_count(target):
    first, new = (
        each[:400].assign(n=1 + np.arange(400) % 3, late=each["debt"] + each.index % 17 > 30)
        for each in (FIRST, STEADY)
    )
    trained = evaluate(first[["income", "n", *np.ravel(target)]], target=target, keep="n")
    again = trained.check(new.assign(freq=new["n"] + 1)).choose_again()
    assert {study.run.facts.rows for study in again.studies} == {400}


def test_a_study_with_a_test_file_and_no_table_knows_the_rows_that_it_learnt_from(tmp_path):
    trained = evaluate(FIRST, test=STEADY, target="bad", model="logistic", drop=["day", "pd"])
    trained.save(tmp_path / "s.tlstudy", table=False)
    assert "first-file" in codes(evaluate(tmp_path / "s.tlstudy").check(FIRST))


def test_without_labels_the_share_flagged_leads_even_where_the_goal_is_a_narrow_zone():
    zone = own(review=True, min_recall=0.9, min_precision=0.8)
    assert next(iter(zone.check(STEADY.drop(columns="bad")).to_dict()["comparisons"])) == "flagged_share"


def test_with_no_table_rows_that_lacked_a_label_do_not_excuse_rows_with_no_score(tmp_path):
    own(FIRST.assign(bad=FIRST["bad"].where(FIRST.index % 4 > 0))).save(tmp_path / "s.tlstudy", table=False)
    check = evaluate(tmp_path / "s.tlstudy").check(STEADY.assign(pd=STEADY["pd"].where(STEADY.index % 5 > 0)))
    assert "no usable score is 20.0% against 0.0%" in check.answer


GRADES = {"no": ["fine", "good", "closed"], "yes": ["late", "lost", "late"]}
EDITED_LABELS = [
    ({"blank_is_no": True}, lambda rows: rows["bad"].map({"yes": "yes"})),
    ({"cut_at": 30}, lambda rows: 40 * (rows["bad"] == "yes") + rows.index % 25),
    (
        {"merge": {"good": "fine", "lost": "late"}, "skip_class": "closed", "positive": "late"},
        lambda rows: [GRADES[bad][row % 3] for row, bad in enumerate(rows["bad"])],
    ),
]


@pytest.mark.parametrize(("options", "written"), EDITED_LABELS)
def test_a_study_chosen_again_reads_later_labels_as_the_first_did(options, written, tmp_path):
    first, second, third = (month(number).assign(bad=written) for number in (1, 2, 3))
    result = own(first, threshold=0.3, **options)
    result.check(second).choose_again().save(path := tmp_path / "again.tlstudy")
    again = evaluate(path, threshold=0.3)
    assert again.tuning.to_dict() == own(second, threshold=0.3, **options).tuning.to_dict()
    assert again.check(third).to_dict()["figures"] == result.check(third).to_dict()["figures"]


def test_a_later_test_file_is_scored_as_at_the_last_date_of_training():
    later = STEADY.assign(day=pd.to_datetime(FIRST.day).max() + pd.Timedelta(weeks=200))
    tested = evaluate(FIRST.assign(day=pd.to_datetime(FIRST.day)), test=later, target="bad", drop="pd")
    at_end = tested.decisions(later.assign(day=later.day - pd.Timedelta(weeks=200)))["score"]
    assert tested.decisions().query("split == 'test'")["score"].to_numpy() == pytest.approx(at_end)
