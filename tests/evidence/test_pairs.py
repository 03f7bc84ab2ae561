"""Every pair of features together: each figure that is shown is worked out again from the decisions file.

The figures come from pandas alone. A figure with one name must have one value, wherever it stands.
"""

import html
import json
import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from core import evaluate
from core.scoring.vocabulary import VOCABULARIES
from tests.made_up_text import messages

COST = {"cost": "fn=5,fp=1"}
FLOORS = {"min_recall": 0.95, "min_specificity": 0.9}
FACTORS = {
    "rule": {
        "best F1": {},
        "smoothed, with confidence": COST | {"smooth": True, "min_npv": 0.8, "confidence": 0.9},
        "floor": COST | {"min_recall": 0.9},
        "zone by cost": COST | {"review_cost": 0.3, "max_review": "20%", "reviewer_accuracy": 0.9},
        "zone by floors": FLOORS | {"review": True, "reviewer_accuracy": 0.6},
        "segments": COST | {"threshold_by": "area"},
        "row by row": {"cost": "fn=amount,fp=1", "per_row": True},
    },
    "scores": {
        "own": {"score": "risk", "direction": "risk=high"},
        "own, low": {"score": "safety", "direction": "safety=low"},
        "trained": {},
        "curves and text": {"model": "additive", "keep": "remark"},
        "rebalanced": {"imbalance": "smote", "calibrate": "prior"},
    },
    "weights": {"none": {}, "weight": {"weight": "times"}, "count": {"count": "times"}},
    "test rows": {"usual": {"split_random": True}, "marked": {"split_column": "part"},
                  "none": {"test_share": 0}},
    "today": {"none": {}, "threshold": {"current": 0.4}, "column": {"current": "old"},
              "cut-off": {"current": "points<=610", "compare": "points", "direction": "points=low"}},
    "labels": {"one": {}, "several": {"target": ["label", "late"]}},
    "words": {name: {"words": name} for name in VOCABULARIES},
}  # fmt: skip
PASSED = "passed to a person"
CELLS = ("tp", "fn", "fp", "tn")


def cases_with_every_pair(factors=FACTORS):
    """A greedy covering array."""
    every = [dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())]
    every = [every[k] for k in np.random.default_rng(0).permutation(len(every))]
    pairs = [set(combinations(case.items(), 2)) for case in every]
    wanted = set().union(*pairs)
    while wanted:
        best = max(range(len(every)), key=lambda k: len(pairs[k] & wanted))
        wanted -= pairs[best]
        yield every[best]


def applicants(rows=900):
    random = np.random.default_rng(1)
    signal = random.normal(-1.2, 1.5, rows)
    risk = (1 / (1 + np.exp(-signal))).round(3)
    return pd.DataFrame(
        {
            "label": (random.logistic(size=rows) < signal) * 1,
            "signal": signal,
            "risk": risk,
            "safety": (1 - risk).round(3),
            "amount": random.gamma(2, 3, rows).round(1),
            "area": random.choice(["north", "south"], rows),
            "times": random.integers(1, 4, rows),
            "part": random.choice(["train", "test"], rows, p=[0.7, 0.3]),
            "old": np.where(signal + random.normal(size=rows) > 0, "yes", "no"),
            "points": (600 - 20 * (signal + random.normal(size=rows))).round(),
            "remark": messages(rows).message,
            "late": np.where(random.random(rows) < 0.1, np.nan, random.logistic(size=rows) < signal + 1),
        }
    )


def rates(tp, fn, fp, tn):
    with np.errstate(all="ignore"):
        tp, fn, fp, tn = np.array([tp, fn, fp, tn], dtype=float)
        recall, specificity = tp / (tp + fn), tn / (tn + fp)
        return {
            "recall": recall,
            "specificity": specificity,
            "fpr": 1 - specificity,
            "precision": tp / (tp + fp),
            "npv": tn / (tn + fn),
            "false_omission_rate": fn / (tn + fn),
            "accuracy": (tp + tn) / (tp + fn + fp + tn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "f2": 5 * tp / (5 * tp + fp + 4 * fn),
            "balanced_accuracy": (recall + specificity) / 2,
            "youden": recall + specificity - 1,
            "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
            "lr_positive": recall / (1 - specificity),
            "lr_negative": (1 - recall) / specificity,
        }


def of_scores(rows):
    by_score = rows.pivot_table("w", "rank", "y", "sum", fill_value=0)
    shares = by_score / by_score.sum()
    below = shares.cumsum()
    auc = (shares[True] * (below[False] - shares[False] / 2)).sum()
    return {"roc_auc": auc, "gini": 2 * auc - 1, "ks": (below[False] - below[True]).abs().max()}


def figures(rows, flagged, options, reviewed=None):
    """Of one rule on these rows. A reviewer's mistakes are counted as expected."""
    y, w, right = rows["y"], rows["w"], options.get("reviewer_accuracy", 1)
    passed = flagged & False if reviewed is None else reviewed
    cleared, chance = ~flagged & ~passed, flagged + passed * np.where(y, right, 1 - right)
    found = rates(w @ (chance * y), w @ ((1 - chance) * y), w @ (chance * ~y), w @ ((1 - chance) * ~y))
    found |= dict(
        zip(CELLS, (w @ (said & side) for side in (y, ~y) for said in (flagged, cleared)), strict=True)
    )
    found |= {"rows": w.sum(), "flagged_share": w @ flagged / w.sum(), "cleared_share": w @ cleared / w.sum()}
    if "cost" in options:
        miss = rows["amount"] if "amount" in options["cost"] else 5
        found["cost"] = w @ (y * (1 - chance) * miss + ~y * chance + passed * options.get("review_cost", 0))
    if reviewed is not None:
        found |= {"review_positives": w @ (passed & y), "review_negatives": w @ (passed & ~y)}
        found["reviewed_share"] = w @ passed / w.sum()
    return found | of_scores(rows)


def rules_on(rows, options):
    """The figures of each rule that a table can name."""
    flagged, passed = rows["decision"] == 1, rows["decision"] == PASSED
    has_zone = "reviewer_accuracy" in options
    found = {
        "This rule": figures(rows, flagged, options, passed if has_zone else None),
        "Threshold alone": figures(rows, flagged, options),
        "Review threshold alone": figures(rows, flagged | passed, options),
        "At 0.5": figures(rows, rows["rank"] >= (-0.5 if options.get("score") == "safety" else 0.5), options),
    }
    if options.get("current") == "old":
        found["In use"] = figures(rows, rows["old"] == "yes", options) | dict.fromkeys(
            of_scores(rows), np.nan
        )
    elif "compare" in options:
        found["In use"] = figures(rows.assign(rank=-rows["points"]), rows["points"] <= 610, options)
    elif "current" in options:
        found["In use"] = figures(
            rows, rows["rank"] >= (-0.4 if options.get("score") == "safety" else 0.4), options
        )
    return found


def held_out_rows(result, options):
    rows = result.decisions()
    rows = rows.assign(y=rows["label"] == 1, w=rows["times"] if {"weight", "count"} & set(options) else 1)
    score = rows[options.get("score", "score")]
    if options.get("per_row") and "score" not in options:  # it holds the saving, p * amount - (1 - p)
        score = ((score + 1) / (rows["amount"] + 1)).round(12)
    rows["rank"] = -score if options.get("score") == "safety" else score
    return dict(list(rows.groupby("split"))) if "split" in rows else {"tuning": rows}


def same(found, expected):
    assert {name: np.nan if found[name] is None else found[name] for name in expected} == pytest.approx(
        {name: np.nan if np.isinf(value) else value for name, value in expected.items()}, nan_ok=True
    )


def tables_in(page):
    """For each table: the id of its section, and its cells."""
    for section in re.sub(r"<script.*?</script>", "", page, flags=re.DOTALL).split("<section"):
        name = re.match(r' id="(\w+)"', section)
        for table in re.findall("<table.*?</table>", section, re.DOTALL):
            lines = [re.findall("<t[hd].*?</t[hd]>", line, re.DOTALL) for line in table.split("<tr")[1:]]
            cells = [[html.unescape(re.sub("<.*?>", "", cell)) for cell in line] for line in lines]
            yield (
                name[1] if name else "summary",
                pd.DataFrame(cells[1:], columns=cells[0]).set_index(cells[0][0]),
            )


def is_written(value, cell):
    written = re.match(r"(-?[\d,]+(?:\.(\d+))?)(%?)", cell)
    if not written:
        return cell.startswith(">99.9") or not np.isfinite(value)
    number = float(written[1].replace(",", ""))
    return abs(number - value * (100 if written[3] else 1)) <= 0.501 * 10 ** -len(written[2] or "")


def names_in(words, known):
    """The figure that each heading stands for."""
    names = {words.heading(cell): cell for cell in CELLS}
    counts = (*CELLS, "rows", "review_positives", "review_negatives")
    return names | {words.label(name): name for name in known if name not in counts}


def figures_of_column(section, heading, by_split, groups):
    """The figures that a table's row or column claims to hold, or None where it is of some other rule."""
    judged = by_split.get("test", by_split["tuning"])
    if section == "groups":
        return groups[heading.removesuffix(" (small)")]
    if section == "firmness":
        return by_split["tuning"]["This rule"] if heading.startswith("This threshold") else None
    if section == "holding" and (rows := re.search(r"(tuning |test )?rows", heading)):
        return by_split[(rows[1] or "tuning").strip()]["This rule"]
    heading = heading.replace("Rule-in cut-off", "Threshold").replace("Rule-out cut-off", "Review threshold")
    heading = re.sub("^(With the review zone|Row by row)", "This rule", heading)
    return next((found for name, found in judged.items() if heading.startswith(name)), None)


def result_for(options):
    """Of "label". Among several labels, the averages and the one decisions file are checked on the way."""
    table, asked = applicants(), options | {"positive": 1, "by": "area"}
    if "target" not in options:
        return evaluate(table.drop(columns="late"), target="label", **asked)
    if score := asked.pop("score", None):
        asked["label_score"] = {"label": score, "late": score}
    several = evaluate(table, **asked)
    rows, judged, found = several.decisions(), several.averages["judged_on"], []
    rows = rows[rows["split"] == judged] if "split" in rows else rows
    for label in several.labels:
        known = rows.dropna(subset=[label, f"{label}_decision"])
        weights = known["times"] if {"weight", "count"} & set(options) else 1
        known, decision = known.assign(y=known[label] == 1, w=weights, rank=0), known[f"{label}_decision"]
        found.append(figures(known, decision == 1, options, decision == PASSED))
    same(several.averages["macro"], pd.DataFrame(found)[["recall", "f1"]].fillna(0).mean().to_dict())
    return several.labels["label"]


@pytest.mark.parametrize("case", cases_with_every_pair(), ids=lambda case: ", ".join(case.values()))
def test_a_figure_with_one_name_has_one_value(case):
    options = {
        name: value for factor, level in case.items() for name, value in FACTORS[factor][level].items()
    }
    if "score" not in options:
        options["drop"] = ["risk", "safety", "old"]
    else:
        options["direction"] = [FACTORS["scores"][case["scores"]]["direction"], options["direction"]]
    if "imbalance" in options and case["weights"] != "none":
        options["imbalance"] = "weights"  # a row that SMOTE makes up has no weight
    result = result_for(options)
    found, splits = result.to_dict(), held_out_rows(result, options)
    by_split = {name: rules_on(splits[name], options) for name in ("tuning", "test") if name in splits}
    judged = [*by_split][-1]
    groups = {name: rules_on(rows, options)["This rule"] for name, rows in splits[judged].groupby("area")}

    for split, rules in by_split.items():
        same(found[split], rules["This rule"])
        if "review_threshold" in found:
            same(found[split]["at_threshold"], rules["Threshold alone"])
            same(found[split]["at_review_threshold"], rules["Review threshold alone"])
    for name, rows in splits["tuning"].groupby("area"):
        same(found["groups"][name], rules_on(rows, options)["This rule"])
    if "current" in options:
        same(found["current"], by_split[judged]["In use"])
    if "compare" in options:
        rival = found["evidence"]["comparison"]["numbers"]["points"]["roc_auc"]
        assert rival["second"] == pytest.approx(by_split[judged]["In use"]["roc_auc"])
    assert sum(band["positives"] for band in found["bands"]) == splits["tuning"]["w"] @ splits["tuning"]["y"]
    for key in {"current", "calibration", "groups", "review", "segments"} & set(found["evidence"]):
        assert found["evidence"][key]["judged_on"] == judged

    # The Evidence page shows the report's tables, and its explorer is the Threshold page's.
    page, checked = result.to_html(), 0
    names = names_in(VOCABULARIES[options["words"]], by_split[judged]["This rule"])
    for section, table in tables_in(page):
        table = table if table.index.name == "Figure" else table.T
        for (label, heading), cell in table.stack().items():
            plain = re.sub(" (after|without) review$", "", label)
            expected = plain in names and figures_of_column(section, heading, by_split, groups)
            if expected and names[plain] in expected and section != "bands":
                assert is_written(expected[names[plain]], cell), (section, heading, label, cell)
                is_rate = names[plain] in (*rates(1, 1, 1, 1), "flagged_share", "cleared_share")
                assert plain != label or not (is_rate and "reviewed_share" in expected), (section, label)
                checked += 1
    assert checked >= 40
    scene = json.JSONDecoder().raw_decode(page.rpartition("null).show(")[2])[0]
    for split, rules in by_split.items():
        same(scene["parts"][split]["figures"], of_scores(splits[split]))
        said = re.search(r"AUC (0\.\d+)", scene["parts"][split]["asides"]["roc"])
        assert not said or is_written(rules["This rule"]["roc_auc"], said[1])
