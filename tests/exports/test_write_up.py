"""What a paper and a committee's pack report, checked against pandas, SciPy and scikit-learn."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit, softmax
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from core import InputError, evaluate
from core.views.write_up.flow import flow_table

RANDOM = np.random.default_rng(0)
SIGNAL = RANDOM.normal(size=400)
ROWS = pd.DataFrame(
    {
        "patient_id": np.arange(400) + 1000,
        "ill": np.where(RANDOM.logistic(size=400) < 1.5 * SIGNAL - 1, "yes", "no"),
        "marker": (300 + 90 * SIGNAL).round(1),
        "risk": expit(1.5 * SIGNAL - 1 + RANDOM.normal(size=400)),
        "age": np.where(np.arange(400) % 9, RANDOM.integers(20, 80, 400), np.nan),
        "sex": RANDOM.choice(["f", "m"], 400),
        "ward": ["rare", *RANDOM.choice(["a", "b", "c", None], 399)],
        "times": RANDOM.integers(0, 4, 400),
    }
)
OWN = {"target": "ill", "score": "risk", "threshold": 0.3}


def words(result):
    page = result.to_html()
    body = page[page.index("<main>") : page.index("</main>")]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


@pytest.mark.parametrize("count", [None, "times"])
def test_the_baseline_agrees_with_pandas(count):
    found = evaluate(ROWS, **OWN, count=count).to_dict()["baseline"]
    cases = ROWS.loc[ROWS.index.repeat(ROWS.times)] if count else ROWS
    assert "patient_id" not in found
    for label, part in cases.groupby("ill"):
        quartiles = dict(zip(("q1", "median", "q3"), part.age.quantile([0.25, 0.5, 0.75]), strict=True))
        assert found["age"][label] == pytest.approx(
            {"rows": len(part), "missing": part.age.isna().sum(), **quartiles}
        )
        counts = {name: size for name, size in found["ward"][label]["counts"].items() if size}
        assert counts == part.ward.value_counts().to_dict()


def test_the_baseline_quotes_no_name_even_of_a_feature():
    rows = ROWS.assign(who=[f"person {number // 2 if number < 20 else number}" for number in range(400)])
    found = evaluate(rows, target="ill", keep="who").to_dict()
    assert "who" in found["features"] and "who" not in found["baseline"]


@pytest.mark.parametrize("table", [True, False])
def test_the_flow_counts_what_each_cohort_lost(tmp_path, table):
    rows = ROWS.assign(part=["train"] * 300 + ["test"] * 100)
    rows.loc[[0, 1, 399], "ill"], rows.loc[[1, 2, 398, 397], "risk"] = None, np.nan
    evaluate(rows, target="ill", compare="risk").save(tmp_path / "study", table=table)
    saved = evaluate(tmp_path / "study")
    assert flow_table(saved.study.run).to_numpy().tolist()[:4] == [
        ["Came in", "400", "300", "100"],
        ['Left out: the label "ill" is blank', "3", "2", "1"],
        ['Left out: the score "risk" is blank', "3", "1", "2"],
        ["Analysed", "394", "297", "97"],
    ]
    assert "Of 400 rows, 394 were analysed and 6 left out: 3 because" in saved.to_dict()["methods"]


def summed(line, key):
    """A printed sum, worked out for each row."""
    start, *terms = re.split(r" ([+−]) ", line.partition(" = ")[2])
    total, named = float(start.replace("−", "-")), re.findall(r"(\w+) = ([^\],]+?)[\],. ]", f"{line} {key}")
    fills = {name: float(value) for name, value in re.findall(r"(\w+) = ([\d.]*\d)", key)}
    for sign, term in zip(terms[::2], terms[1::2], strict=True):
        weight, what = term.split(" × ")
        column, _, level = what.strip("[]").partition(" = ")
        cells = ROWS[column].fillna("(blank)" if level else fills[column])
        if level:
            cells = (
                ~cells.isin([value for name, value in named if name == column])
                if level == "any other"
                else cells == level
            )
        total += float(weight) * cells * (-1 if sign == "−" else 1)
    return total


@pytest.mark.parametrize(
    "options",
    [{}, {"positive": "no", "calibrate": "sigmoid"}, {"imbalance": "weights", "calibrate": "prior"}],
)
def test_the_printed_equation_scores_the_rows(options):
    result = evaluate(ROWS, target="ill", words="clinical", **options)
    line, link, key = result.to_dict()["equation"]
    assert line in words(result) and "any other" in line
    exponent = re.search(r"exp\((.*)\)\)", link)[1].replace("−", "-").replace("×", "*")
    scores = expit(-pd.eval(exponent, local_dict={"z": summed(line, key)}))
    assert scores.to_numpy() == pytest.approx(result.decisions()["final_score"].to_numpy(), abs=1e-5)
    assert result.to_dict()["intercept"] == pytest.approx(float(line.split()[2].replace("−", "-")), rel=1e-5)


def test_each_of_many_classes_has_its_equation():
    result = evaluate(
        ROWS.assign(grade=pd.qcut(SIGNAL + RANDOM.normal(size=400), 3, ["x", "y", "z"])), target="grade"
    )
    *lines, _, key = result.to_dict()["equation"]
    scores = softmax(np.column_stack([summed(line, key) for line in lines]), axis=1)
    assert scores.max(axis=1) == pytest.approx(result.decisions()["final_score"].to_numpy(), abs=1e-5)


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            {},
            ["80 rows, was a random fifth", "L2 penalty, C = 1", "median", "5-fold", "not rebalanced"],
            "optimism",
        ),
        (
            {"test_share": 0, "compare": "risk"},
            ["No rows were held out", "1,000 bootstrap", "paired test"],
            "fifth",
        ),
        ({"model": "tree", "imbalance": "smote"}, ["by SMOTE", "fitted on the others"], "cross-validation"),
        (
            {"split_time": "patient_id", "param": "penalty=none"},
            ["all earlier rows", "no penalty"],
            "stratified",
        ),
        (OWN | {"weight": "times"}, ["no model was fitted", "weighted by times", "fixed by hand"], "median"),
    ],
)
def test_the_methods_say_what_was_done(options, said, unsaid):
    text = evaluate(ROWS, **{"target": "ill"} | options).to_dict()["methods"]
    assert [part for part in said if part not in text] == [] and unsaid not in text


def test_a_paper_with_no_test_rows_leads_with_corrected_figures():
    result = evaluate(
        ROWS, target="ill", words="clinical", test_share=0, compare="risk", risk_range="5% to 30%"
    )
    evidence, text = result.to_dict()["evidence"], words(result)
    recall = evidence["holding"]["numbers"]["corrected"]["recall"]
    assert recall < result.tuning.recall and f"The test has a sensitivity of {recall:.0%}" in text
    assert f"{recall:.1%}" in repr(result) and "What does each score band hold?" not in text
    corrected = evidence["holding"]["numbers"]["corrected"]
    assert corrected["lr_positive"] == pytest.approx(recall / (1 - corrected["specificity"]))
    curve, is_ill = evidence["benefit"]["numbers"]["decision_curve"], ROWS.ill == "yes"
    assert (curve["risk"][0], curve["risk"][-1]) == (0.05, 0.3)
    flagged = ROWS.risk >= 0.3
    assert curve["others"]["risk"][-1] == pytest.approx(
        (flagged & is_ill).mean() - (flagged & ~is_ill).mean() * 3 / 7
    )


def test_calibration_has_a_smooth_curve_and_an_interval_for_its_intercept():
    numbers, is_ill = evaluate(ROWS, **OWN).to_dict()["evidence"]["calibration"]["numbers"], ROWS.ill == "yes"
    fitted = expit(numbers["intercept"] + logit(ROWS.risk))
    reach = 1.959964 / np.sqrt((fitted * (1 - fitted)).sum())
    assert numbers["intercept_interval"] == pytest.approx(numbers["intercept"] + np.array([-reach, reach]))

    knots = np.quantile(
        logit(ROWS.risk), [0.05, 0.275, 0.5, 0.725, 0.95], weights=np.ones(400), method="inverted_cdf"
    )
    basis = CubicSpline(knots, np.eye(5), bc_type="natural")

    def columns(risks):
        inside = logit(risks).clip(knots[0], knots[-1])
        return basis(inside) + basis(inside, 1) * (logit(risks) - inside)[:, None]

    fit = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10).fit(
        columns(ROWS.risk.to_numpy()), is_ill
    )
    expected = fit.predict_proba(columns(np.array(numbers["smooth"]["score"])))[:, 1]
    assert numbers["smooth"]["share"] == pytest.approx(expected, abs=1e-4)


def test_groups_come_alone_and_crossed_with_their_approval_ratios():
    result = evaluate(ROWS, **OWN, words="credit", by="sex", group_edges="age=30,60")
    found = result.to_dict()
    ages = pd.cut(ROWS.age, [0, 30, 60, 99], right=False, labels=["under 30", "30 to under 60", "60 or more"])
    ages, approved = ages.astype("str").fillna("(blank)"), ROWS.risk < 0.3
    shares = approved.groupby(ages).mean()
    assert sum(group["rows"] for group in found["groups"].values()) == 400 and len(found["groups"]) == 8
    for label, group in found["groups_by_column"]["age"].items():
        assert group["cleared_ratio"] == pytest.approx(shares[label] / shares.max())
        assert group["roc_auc"] == pytest.approx(
            roc_auc_score(ROWS.ill[ages == label], ROWS.risk[ages == label])
        )
    low, top = (
        binomtest(approved[ages == name].sum(), (ages == name).sum())
        for name in (shares.idxmin(), shares.idxmax())
    )
    down = np.hypot(
        np.log(low.statistic / low.proportion_ci().low), np.log(top.proportion_ci().high / top.statistic)
    )
    interval = found["groups_by_column"]["age"][shares.idxmin()]["cleared_ratio_interval"]
    assert interval[0] == pytest.approx(shares.min() / shares.max() / np.exp(down))
    assert f"Approve {approved.mean():.0%} of applications" in words(result) and "sex: f" in words(result)
    with pytest.raises(InputError, match="does not hold numbers"):
        evaluate(ROWS, **OWN, group_edges={"sex": [1, 2]})


def test_errors_are_not_called_even_beside_a_small_group():
    rows = pd.DataFrame({"ill": [0, 1] * 528, "site": ["large"] * 1000 + ["tiny"] * 56})
    found = evaluate(rows.assign(risk=rows.ill * 0.8 + RANDOM.random(1056) / 9), **OWN, by="site").to_dict()
    assert found["evidence"]["groups"]["verdict"] == "unsure"
    assert "“tiny” is too small to tell" in found["evidence"]["groups"]["answer"]


def test_a_clear_gap_in_approvals_leads_the_answer():
    rows = pd.DataFrame({"ill": [1] * 300 + [0] * 400 + [1] * 100, "site": ["a"] * 400 + ["b"] * 400})
    rows["risk"] = rows.ill * 0.8 + RANDOM.random(800) / 9
    answer = evaluate(rows, **OWN, by="site", words="credit").to_dict()["evidence"]["groups"]["answer"]
    assert (
        answer.startswith("No clear gap in errors, but one in approvals")
        and "“a” is approved 0.33 (" in answer
    )


def test_bands_give_the_risk_the_cost_and_all_that_is_approved_to_each():
    bands = evaluate(ROWS, **OWN, cost="fn=5,fp=1", weight="times", bands="0.1,0.3,0.6").to_dict()["bands"]
    is_bad, w = ROWS.ill == "yes", ROWS.times
    for band, (low, high) in zip(bands, [(0, 0.1), (0.1, 0.3), (0.3, 0.6), (0.6, 1)], strict=True):
        inside, approved = ROWS.risk.between(low, high), ROWS.risk < high
        assert band["mean_risk"] == pytest.approx(np.average(ROWS.risk, weights=w * inside))
        assert band["cost"] == w @ (inside * (5 * is_bad if high <= 0.3 else ~is_bad))
        assert band["cleared_rate"] == pytest.approx(np.average(is_bad, weights=w * approved))
        assert band["cleared_cost"] == w @ np.where(approved, 5 * is_bad, ~is_bad)


def test_the_pack_counts_the_reasons_of_the_decisions_file():
    result = evaluate(ROWS, target="ill", words="credit", reasons=2)
    declined = result.decisions().query("split == 'test' and decision == 'yes'")
    first = declined.reason_1.str.partition(" is ")[0].value_counts() / len(declined)
    assert f"{first.index[0]}{first.iloc[0]:.1%}" in words(result)


def test_the_methods_say_how_the_label_was_recoded():
    rows = ROWS.assign(ill=["unsure", None, *ROWS.ill[2:]])
    report = evaluate(rows, target="ill", score="risk", merge="unsure=no", blank_is_no=True).to_html()
    assert "It counted a blank as no and “unsure” as “no”." in report
