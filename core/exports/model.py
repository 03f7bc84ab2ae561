"""The model and its rule as one object, built of scikit-learn and pandas parts alone."""

import copy
import io
import platform
from functools import partial
from importlib.metadata import version
from itertools import groupby
from operator import attrgetter, methodcaller
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from ..data.reading import category_key
from ..data.table import ColumnRule, Table
from ..messages import InputError
from ..models.calibrators import fixed_logistic
from ..models.encoding import DATE_PARTS, EPOCH, CategoryTerm, Encoder, NumberTerm
from ..models.fitting import Fitted
from ..study.assessment import Assessment
from ..study.study import Study
from .templates import render

ROWS_CHECKED = 2000


def _calling(method: str, *arguments: Any, **keywords: Any) -> FunctionTransformer:
    return FunctionTransformer(methodcaller(method, *arguments, **keywords))


def _replacing(*pairs: tuple[str, str]) -> list[FunctionTransformer]:
    return [_calling("replace", pattern, replacement, regex=True) for pattern, replacement in pairs]


def _date_steps(rule: ColumnRule) -> list[FunctionTransformer]:
    day_first = (rule.date_format or "").startswith("%d")
    parse = partial(pd.to_datetime, errors="coerce", format="mixed", dayfirst=day_first, utc=True)
    return [_calling("squeeze", axis=1), _calling("astype", "str"), FunctionTransformer(parse)]


def _text_to_number(decimal: str) -> list[FunctionTransformer]:
    """Only text cells are touched, so a frame that is already numeric passes through."""
    grouping = "," if decimal == "." else "."
    cleaning = _replacing(
        (rf"[\s{grouping}'’]", ""),
        (r"^\((.*)\)$|^(.+)-$|^−(.*)$", r"-\1\2\3"),
        (r"^(-?)[^\d.,+-]*([+-]?[\d.,]+(?:[eE][+-]?\d+)?%?)\D*$", r"\1\2"),
        (",", "."),
        ("%$", "e-2"),
    )
    return [
        *cleaning,
        _calling("apply", pd.to_numeric, errors="coerce"),
        _calling("astype", float),
        _calling("replace", [np.inf, -np.inf], np.nan),
    ]


def _number_steps(terms: list[NumberTerm], rule: ColumnRule) -> Pipeline:
    reading = _text_to_number(rule.decimal)
    if rule.kind == "date":
        days = [
            _calling("sub", EPOCH.tz_localize("UTC").to_pydatetime()),
            _calling("div", np.timedelta64(1, "D")),
        ]
        reading = [*_date_steps(rule), *days, _calling("to_frame")]
    imputer, scaler = SimpleImputer(strategy="median"), StandardScaler()
    fills = np.array([[term.fill for term in terms]])
    scaler.fit(imputer.fit_transform(fills))
    scaler.mean_, scaler.scale_ = (
        np.array([getattr(term, name) for term in terms]) for name in ("centre", "spread")
    )
    return make_pipeline(*reading, _calling("to_numpy"), FrozenEstimator(imputer), FrozenEstimator(scaler))


def _category_steps(term: CategoryTerm, rule: ColumnRule) -> Pipeline:
    if term.part == "value":
        tidying = _replacing(
            (r"^\s+|\s+$", ""), (r"""^'(.*)'$|^"(.*)"$""", r"\1\2"), (r"^([+-]?\d+)\.0*$", r"\1")
        )
        reading = [_calling("astype", "str"), _calling("fillna", ""), *tidying, _calling("map", str.casefold)]
        levels = [category_key(level) for level in term.levels]
    else:
        names = dict(enumerate(DATE_PARTS[term.part], start=term.part == "month"))
        part = FunctionTransformer(attrgetter(f"dt.{term.part}"))
        reading = [
            *_date_steps(rule),
            part,
            _calling("map", names),
            _calling("astype", "str"),
            _calling("fillna", ""),
            _calling("to_frame"),
        ]
        levels = list(term.levels)
    one_hot = OneHotEncoder(categories=[levels], handle_unknown="ignore", sparse_output=False)
    return make_pipeline(*reading, _calling("to_numpy", dtype=object), one_hot)


def _encoder_step(encoder: Encoder, table: Table) -> ColumnTransformer:
    steps = []
    for (rule, _), run in groupby(
        encoder.numbers, lambda term: (table.rules[term.column], term.part == "days" and term.column)
    ):
        terms = list(run)
        steps.append((_number_steps(terms, rule), [term.column for term in terms]))
    steps += [(_category_steps(term, table.rules[term.column]), [term.column]) for term in encoder.categories]
    blank_row = pd.DataFrame({column: [""] for _, columns in steps for column in columns}, dtype=object)
    return ColumnTransformer([(f"columns {index}", *step) for index, step in enumerate(steps)]).fit(blank_row)


def _labelled(classifier: Any, classes: tuple[str, ...]) -> Any:
    """Training knows classes by number; the export answers with the user's own labels."""
    classifier = copy.copy(classifier)
    classifier.classes_ = np.array(classes, dtype=object)
    return classifier


def _scoring_steps(fitted: Fitted) -> list[Any]:
    if fitted.calibrator is None:
        return [fitted.estimator]
    return [
        FunctionTransformer(fitted.estimator.predict_proba),
        *(step for _, step in fitted.calibrator.steps),
    ]


def build_model(study: Study) -> Any:
    run, assessment = study.run, study.assessment
    check_model(study)
    *steps, last = _encoder_step(run.model.encoder, run.problem.table), *_scoring_steps(run.model)
    values = FunctionTransformer(getattr(last, "predict_proba", None) or last.decision_function)
    if not isinstance(assessment, Assessment):
        if assessment.class_rule.costs is None:
            return make_pipeline(*steps, _labelled(last, run.classes))
        cheapest = fixed_logistic(-np.array(assessment.class_rule.costs).T, np.zeros(len(run.classes)))
        return make_pipeline(*steps, values, _labelled(cheapest, run.classes))
    method, scorer = "predict_proba", make_pipeline(*steps, _labelled(last, run.classes))
    if len(run.classes) > 2:
        one_score = fixed_logistic(
            np.eye(len(run.classes))[[run.classes.index(assessment.positive)]], np.zeros(1)
        )
        method, scorer = (
            "decision_function",
            make_pipeline(*steps, values, _labelled(one_score, (assessment.negative, assessment.positive))),
        )
    return FixedThresholdClassifier(
        scorer, threshold=assessment.threshold, pos_label=assessment.positive, response_method=method
    )


def check_model(study: Study) -> None:
    if study.run.recipe is None:
        raise InputError(
            "These are your own scores, so there is no model to export. The SQL export carries the rule."
        )
    _ = study.run.problem
    if study.decision.per_row:
        raise InputError(
            "A scikit-learn model cannot carry a rule that uses each row's own cost. The SQL and the"
            " decisions can."
        )
    if not isinstance(study.assessment, Assessment) and study.decision.class_rule.min_confidence is not None:
        raise InputError(
            "A scikit-learn model cannot pass a case to a person. The SQL and the decisions can; or answer"
            " every row."
        )


def model_bytes(study: Study) -> bytes:
    model = build_model(study)
    _check_against_study(model, study)
    output = io.BytesIO()
    joblib.dump(model, output, compress=3)
    return output.getvalue()


def _check_against_study(model: Any, study: Study) -> None:
    """pandas reads fewer spellings than we do, and would quietly take the others for blanks."""
    run = study.run
    table, rows = run.problem.table, run.parts["test"].rows[:ROWS_CHECKED]
    encoder = getattr(model, "estimator", model)[0]
    differs = ~np.isclose(
        encoder.transform(table.given().iloc[rows]), run.model.encoder.transform(table.frame, rows), atol=1e-6
    )
    if differs.any():
        row, position = np.argwhere(differs)[0]
        raise InputError(
            "An exported model has only pandas to read with, which reads"
            f' "{run.model.encoder.source_columns[position]}" differently in row {rows[row] + 1}. Write that'
            " column plainly, or score new files here (--apply)."
        )


def usage(study: Study, model_name: str) -> str:
    table, assessment = study.run.problem.table, study.assessment
    needs = [f"{name}=={version(name)}" for name in ("scikit-learn", "pandas", "numpy", "scipy", "joblib")]
    reading = table.reading
    kind = (
        "csv"
        if reading.separator
        else "excel"
        if reading.sheet
        else "parquet"
        if ".parquet" in table.name.lower()
        else "csv"
    )
    return render(
        "usage.py.jinja",
        model=model_name,
        needs=needs,
        python=platform.python_version(),
        reading=reading,
        kind=kind,
        rule=assessment.rule,
    )
