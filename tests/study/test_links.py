import pytest

from core.study.config import sample_config
from core.study.links import config_from, link_to
from core.study.revise import revise
from core.study.study import Study


def with_options(config, options):
    return revise(Study(config), options)[0].config


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"keep": "duration", "drop": "age", "seed": 3},
        {"model": "tree", "param": {"max_depth": 3}, "imbalance": "smote", "calibrate": "prior"},
        {"param": {"penalty": "none"}},
        {"param": {"penalty": "l1"}, "search": True},
        {"cost": "tp=-1,fn=100,fp=1", "threshold": 0.0026},
        {"cost": "fn=balance,fp=1", "per_row": True},
        {"goal": "precision", "min_recall": 0.8, "confidence": 0.95, "max_flagged": "40%"},
        {"beta": 3, "positive": "no"},
        {"by": ["job", "education"], "prevalence": 0.02, "cost": "none"},
        {"target": "housing loan", "split_group": "age", "split_random": True, "cost": "fn=2,fp=1"},
        {"score": ["duration", "age"], "direction": "age=low", "threshold": 300},
    ],
    ids=str,
)
def test_a_link_gives_back_its_config(options):
    config = with_options(sample_config("bank"), options)
    opened, complaints = config_from(link_to(config))
    assert (opened, complaints) == (config, [])


def test_a_link_holds_a_rule_over_many_classes():
    config = with_options(
        sample_config("wine"), {"class_cost": "distance", "min_confidence": 0.6, "pass_cost": 0.2}
    )
    assert config_from(link_to(config))[0].objective == config.objective


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("sample", value) for value in ("nope", "../../etc/passwd")),
        *(("threshold", value) for value in ("abc", "nan", "1e999")),
        *(("cost", value) for value in ("fn=-5,fp=1", "zz", "fn=nothing,fp=1")),
        ("model", "svm"),
        ("param", "max_iter=99999999999"),
        ("param", "C=abc"),
        ("param", "solver=mine"),
        ("positive", "maybe"),
        ("drop", "nothing"),
        ("seed", "-1"),
    ],
)
def test_a_bad_value_is_passed_over_with_a_message(name, value):
    config, complaints = config_from({"sample": ["bank"], "imbalance": ["smote"], name: [value]})
    assert len(complaints) == 1
    assert link_to(config) == {"sample": ["bank"], "imbalance": ["smote"]}
