"""A review zone and segments' thresholds, against brute force."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, evaluate

FEW = settings(max_examples=40)


def rows(seed, size=40, is_weighted=False):
    random = np.random.default_rng(seed)
    y = np.append([0, 1] * 3, random.random(size - 6) < 0.4).astype(int)
    return pd.DataFrame(
        {
            "y": y,
            "s": (y * 3 + random.integers(0, 9, size)) / 12,  # many ties
            "w": random.integers(1, 4, size) / (2 if is_weighted else np.inf) + (not is_weighted),
            "loss": random.integers(2, 30, size),
            "region": random.choice(["north", "south", "isles"], size, p=[0.5, 0.47, 0.03]),
        }
    )


def fitted(frame, is_low, **options):
    frame = frame.assign(s=1 - frame.s) if is_low else frame
    direction = {"s": "low" if is_low else "high"}
    return evaluate(frame, target="y", score="s", weight="w", direction=direction, **options)


def zones(frame):
    """For every pair of cuts, which rows are cleared, reviewed and flagged."""
    for low, high in combinations_with_replacement([*sorted(set(frame.s)), 9], 2):
        yield frame.s < low, (frame.s >= low) & (frame.s < high), frame.s >= high


def figures(result):
    return result.study.evaluation.figures("tuning")


@FEW
@given(
    st.integers(0, 999),
    st.booleans(),
    st.booleans(),
    st.sampled_from([0, 0.5, 2, 50]),
    st.sampled_from([None, 0.1, 0.35]),
    st.sampled_from([1, 0.8]),
)
def test_by_cost_the_pair_is_the_cheapest_of_all(seed, is_weighted, is_low, price, most, right):
    frame = rows(seed, is_weighted=is_weighted)
    y, w = frame.y == 1, frame.w
    mistake, correct = np.where(y, 0.5 * frame.loss + 2, 4), np.where(y, 1, 0)
    review = price + right * correct + (1 - right) * mistake
    cheapest = min(
        w @ np.select([reviewed, flagged == y], [review, correct], mistake)
        for _, reviewed, flagged in zones(frame)
        if w[reviewed].sum() <= (most or 1) * w.sum() + 1e-9
    )
    options = {"review_cost": price, "max_review": most, "reviewer_accuracy": right}
    found = figures(fitted(frame, is_low, cost="fn=0.5*loss+2,fp=4,tp=1", **options))
    assert found["cost"] == pytest.approx(cheapest)
    assert found["review_positives"] + found["review_negatives"] <= (most or 1) * w.sum() + 1e-9


@FEW
@given(
    st.integers(0, 999),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["recall", "npv"]),
    st.sampled_from(["specificity", "precision"]),
    st.sampled_from([0.6, 0.9]),
)
def test_by_limits_the_zone_is_the_narrowest_that_meets_them(seed, is_weighted, is_low, lower, upper, floor):
    frame = rows(seed, is_weighted=is_weighted)
    y, w = frame.y == 1, frame.w

    def meets(name, cleared, flagged):
        hits, among = {
            "recall": (~cleared, y),
            "npv": (~y, cleared),
            "specificity": (~flagged, ~y),
            "precision": (y, flagged),
        }[name]
        return among.any() and w[hits & among].sum() >= floor * w[among].sum() - 1e-9

    sizes = [w[zone].sum() for a, zone, b in zones(frame) if meets(lower, a, b) and meets(upper, a, b)]
    options = {"review": True, f"min_{lower}": floor, f"min_{upper}": floor}
    if not sizes:
        with pytest.raises(InputError, match="No two thresholds"):
            fitted(frame, is_low, **options)
        return
    result = fitted(frame, is_low, **options)
    found = figures(result)
    assert found["review_positives"] + found["review_negatives"] == pytest.approx(min(sizes))
    assert min(found[lower], found[upper]) >= floor - 1e-9
    assert any(note.code == "no-zone" for note in result.notes) == (min(sizes) == 0)


@settings(max_examples=12)
@given(st.integers(0, 999), st.booleans(), st.booleans())
def test_each_segment_has_its_own_cheapest_threshold_within_the_limit(seed, is_weighted, is_low):
    frame = rows(seed, 300, is_weighted)
    result = fitted(frame, is_low, cost="fn=3,fp=2", min_recall=0.8, threshold_by="REGION")
    flagged = result.decisions()["decision"].astype(str) == "1"

    def cost(some, flags):
        return some.w @ np.where(some.y == 1, 3 * ~flags, 2 * flags)

    for name in ("north", "south"):
        some = frame[frame.region == name]
        allowed = [
            some.s >= cut
            for cut in set(some.s)
            if some.w @ (some.y * (some.s >= cut)) >= 0.8 * some.w @ some.y - 1e-9
        ]
        assert cost(some, flagged[some.index]) == pytest.approx(min(cost(some, flags) for flags in allowed))
    assert [name for name, _ in result.study.rule.decision.segment_thresholds] == ["north", "south"]
    assert result.threshold == fitted(frame, is_low, cost="fn=3,fp=2", min_recall=0.8).threshold
    assert any("isles" in note.text for note in result.notes) == ("isles" in set(frame.region))


def test_a_new_segment_takes_the_shared_threshold_and_is_named(tmp_path):
    fixed = {"threshold": 0.5, "segment_threshold": {"north": 0.9, "SOUTH": 0.1}}
    fitted(rows(0, 300), False, threshold_by="region", **fixed).save(tmp_path / "study", table=False)
    new = pd.DataFrame({"s": 0.5, "region": [" North", "south", "moon", None]})
    with pytest.warns(UserWarning, match="moon"):
        assert evaluate(tmp_path / "study").decisions(new)["decision"].astype(str).tolist() == [
            "0",
            "1",
            "1",
            "1",
        ]


def test_the_json_of_a_fixed_zone():
    frame = rows(0)
    found = fitted(frame, False, threshold=0.75, review_threshold=0.25).to_dict()
    between = frame[(frame.s >= 0.25) & (frame.s < 0.75)]
    assert (found["threshold"], found["review_threshold"]) == (0.75, 0.25)
    assert [found["tuning"][f"review_{side}"] for side in ("negatives", "positives")] == np.bincount(
        between.y
    ).tolist()
    assert found["tuning"]["rows"] == len(frame)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"review": True}, "needs the cost of a review"),
        ({"threshold": 0.2, "review_threshold": 0.6}, "cannot lie above"),
        ({"review_cost": 1, "threshold_by": "region"}, "cannot have both"),
        ({"threshold_by": "y"}, "is the label"),
        ({"threshold_by": "region", "segment_threshold": "moon=0.2"}, 'no segment "moon"'),
    ],
)
def test_what_cannot_be_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        fitted(rows(0), False, **options)
