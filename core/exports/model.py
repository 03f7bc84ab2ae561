"""The model and its rule as one object that needs only scikit-learn and pandas."""

import copy
import io
import platform
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import joblib
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ..arrays import Floats
from ..messages import InputError
from ..rules.classes import ClassRule
from ..rules.threshold import ThresholdRule
from ..study.run import Run
from ..study.study import Study
from .decisions import check_table
from .model_encoder import portable_model
from .templates import render

NEEDED = ("scikit-learn", "pandas", "numpy", "scipy", "joblib")


def check_model(study: Study) -> None:
    if study.run.model_spec is None:
        raise InputError("These are your own scores, so there is no model. The SQL carries the rule.")
    check_table(study)
    if study.rule.required_columns:
        raise InputError("A scikit-learn model cannot use each row's own cost. The decisions can.")
    if study.rule.cuts.get("min_confidence") is not None:
        raise InputError("A scikit-learn model cannot pass a case to a person. The decisions can.")


def model_bytes(study: Study) -> bytes:
    check_model(study)
    model = ENDINGS[study.rule.kind](_scoring_steps(study.run), study.rule)
    joblib.dump(model, output := io.BytesIO(), compress=3)
    return output.getvalue()


def _scoring_steps(run: Run) -> list[Any]:
    """From the user's cells to a classifier that scores every class."""
    return [portable_model(run.model, run.dataset.table, run.classes)]


def fixed_logistic(coefficients: Floats, intercepts: Floats) -> LogisticRegression:
    model = LogisticRegression()
    model.coef_, model.intercept_, model.n_features_in_ = coefficients, intercepts, coefficients.shape[1]
    return model


def _as_transformer(classifier: Any) -> FunctionTransformer:
    return FunctionTransformer(getattr(classifier, "predict_proba", None) or classifier.decision_function)


def _labelled(classifier: Any, classes: tuple[str, ...]) -> Any:
    """Training knows classes by number; the export answers with the user's own labels."""
    classifier = copy.copy(classifier)
    classifier.classes_ = np.array(classes, dtype=object)
    return classifier


def _with_threshold(steps: list[Any], rule: ThresholdRule) -> FixedThresholdClassifier:
    *before, classifier = steps
    classes = rule.subject.classes
    if len(classes) == 2:
        method, ending = "predict_proba", [_labelled(classifier, classes)]
    else:
        # scikit-learn takes a threshold on two classes only, so a last step picks out the one score.
        picker = fixed_logistic(np.eye(len(classes))[[classes.index(rule.positive)]], np.zeros(1))
        sides = (rule.negative, rule.positive)
        method, ending = "decision_function", [_as_transformer(classifier), _labelled(picker, sides)]
    return FixedThresholdClassifier(
        make_pipeline(*before, *ending),
        threshold=rule.threshold,
        pos_label=rule.positive,
        response_method=method,
    )


def _with_class_rule(steps: list[Any], rule: ClassRule) -> Any:
    (*before, classifier), classes = steps, rule.subject.classes
    if rule.costs is None:
        return make_pipeline(*before, _labelled(classifier, classes))
    # The highest of these linear scores belongs to the answer of least expected cost.
    cheapest = fixed_logistic(-np.array(rule.costs).T, np.zeros(len(classes)))
    return make_pipeline(*before, _as_transformer(classifier), _labelled(cheapest, classes))


ENDINGS: dict[str, Callable[..., Any]] = {"threshold": _with_threshold, "classes": _with_class_rule}


def usage(study: Study, model_name: str) -> str:
    """The few lines that read a file like the user's and decide its rows."""
    table = study.run.dataset.table
    is_parquet = (table.reading.member or table.name).lower().endswith(".parquet")
    return render(
        "usage.py.jinja",
        model=model_name,
        needs=[f"{name}=={version(name)}" for name in NEEDED],
        python=platform.python_version(),
        reading=table.reading,
        kind="excel" if table.reading.sheet else "parquet" if is_parquet else "csv",
    )
