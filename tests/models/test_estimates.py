import numpy as np
import pytest

from core.messages import InputError
from core.models.families import MODELS
from core.models.resources import Shape, estimate_training
from core.models.samplers import SAMPLERS
from core.models.spec import ModelSpec
from core.runs import slow_work
from core.study.config import sample_config
from core.study.revise import revise
from core.study.study import Study, make_runs
from tests.made_up import mixed, run_of

EVERY_SPEC = [
    *(ModelSpec(name, search=search) for name in MODELS for search in (False, True)),
    *(ModelSpec(imbalance=name, calibrate="sigmoid") for name in SAMPLERS),
]


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    monkeypatch.setattr("core.models.resources.cores", lambda: 2)
    monkeypatch.setattr(slow_work, "memory_for_a_job", lambda: 8e9)


def table(rows, classes=(0.8, 0.2)):
    return Shape(0.8 * rows * np.array(classes), 93, 20, 230 * rows)


def told(rows, model_spec):
    notes = []
    slow_work.checked_estimate(table(rows), model_spec, rows, notes.append)
    return notes


@pytest.mark.parametrize("model_spec", EVERY_SPEC, ids=ModelSpec.label)
@pytest.mark.parametrize("classes", [(0.8, 0.2), (0.5, 0.3, 0.2)])
def test_more_rows_take_longer_and_more_memory(model_spec, classes):
    few, many = (estimate_training(table(rows, classes), model_spec) for rows in (10, 40_000))
    assert 0 < few.seconds < many.seconds < np.inf
    assert 0 < few.bytes < many.bytes < np.inf


@pytest.mark.parametrize(
    ("model_spec", "option"),
    [
        (ModelSpec("forest"), "model boosting"),
        (ModelSpec(imbalance="smote-enn"), "imbalance weights"),
        (ModelSpec("boosting", search=True), "no_search"),
        (ModelSpec().changed({"solver": "saga"}), "max_rows"),
    ],
)
def test_a_long_wait_is_told_with_a_quicker_choice(model_spec, option):
    (note,) = told(200_000, model_spec)
    assert "200,000 rows will take about" in note.text and "would take about" in note.text
    assert note.options[0].startswith(option)


def test_a_short_wait_is_not_mentioned():
    assert told(200_000, ModelSpec()) == []


def test_past_the_free_memory_the_sample_on_offer_is_accepted():
    with pytest.raises(InputError, match=r"SMOTE on 5,000,000 rows needs about .* 8.0 GB is free") as refusal:
        told(5_000_000, ModelSpec(imbalance="smote"))
    sample = int(refusal.value.options[0].removeprefix("max_rows "))
    assert f"{sample:,} rows" in refusal.value.text and sample >= 1_000_000
    told(sample, ModelSpec(imbalance="smote"))


def test_the_refusal_comes_before_any_fit(monkeypatch):
    monkeypatch.setattr(slow_work, "memory_for_a_job", lambda: 1000)
    monkeypatch.setattr("core.models.cross_validation.fit", None)
    with pytest.raises(InputError, match="Close other programs"):
        run_of(mixed())


def test_with_less_memory_fewer_fits_run_at_once():
    roomy, tight = (estimate_training(table(1_000_000), ModelSpec(), free) for free in (8e9, 5e8))
    assert (roomy.at_once, tight.at_once) == (2, 1)


@pytest.mark.parametrize("imbalance", ["none", "weights", "smote"])
def test_the_first_screens_fits_need_no_worker(monkeypatch, imbalance):
    monkeypatch.setattr(slow_work, "in_worker", None)
    study, _ = revise(Study(sample_config("bank")), {"imbalance": imbalance})
    assert make_runs(study.config)[0].model.predictor.converged


@pytest.mark.parametrize("value", ["1" + "0" * 22, "1e308", "-1e308", "nan"])
def test_every_parameter_refuses_a_huge_value(value):
    for model_spec in EVERY_SPEC:
        for name in model_spec.parameters:
            with pytest.raises(InputError, match=name):
                model_spec.changed({name: value}, search=False)
