"""The options of the command and of `evaluate`, and how they change a StudyConfig."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.columns import with_real_names
from ..data.dataset import DataSpec
from ..data.labels import read_labels
from ..data.samples import SAMPLES, load_sample
from ..data.table import ReadOptions, Table
from ..messages import InputError
from ..models.spec import ModelSpec
from ..scoring.costs import Costs
from . import typed_values
from .objective import Objective
from .rule_options import objective_with
from .study import StudyConfig

READING = ("member", "sheet", "header_row", "separator", "decimal", "encoding", "date_order", "kind")
FOR_TRAINING = ("model", "param", "imbalance", "calibrate", "search", "split_column", "split_time")
# Hundreds of standardised pixels overfit at C = 1, and take many times as long to converge.
C_FOR_IMAGES = 0.01


def sample_config(name: str) -> StudyConfig:
    table, sample = load_sample(name), SAMPLES[name]
    model_spec = ModelSpec().changed({"C": C_FOR_IMAGES} if sample.image_shape else {})
    objective = Objective(sample.positive, Costs(**sample.costs) if sample.costs else None)
    return StudyConfig(table, sample.spec, model_spec, objective, name)


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    plain: dict[str, Any] = {name: str(options[name]) for name in set(READING) & set(options) - {"kind"}}
    if "header_row" in plain:
        plain["header_row"] = int(typed_values.number(plain["header_row"], "--header-row"))
    kinds = typed_values.pairs(options.get("kind", ()), "--kind", split_at_last=True)
    return ReadOptions(**plain, kinds=tuple(kinds.items()))


def refuse_reading(options: Mapping[str, Any], source: str) -> None:
    """The encoding and the date order are let through, since they also apply to a new file."""
    if idle := set(READING) & set(options) - {"encoding", "date_order"}:
        raise InputError(
            f"{source} is already read, so {typed_values.flag(min(idle))} does not apply. Leave it out."
        )


def with_options(config: StudyConfig, options: Mapping[str, Any]) -> StudyConfig:
    spec, objective = _data_spec(config.spec, options), config.objective
    if "class_score" in options:
        spec = replace(spec, class_scores=_class_scores(options["class_score"], config.table))
    model_spec = _model_spec(config.model_spec, options)
    if config.spec.target.casefold() != spec.target.casefold():
        objective = Objective()
    elif (spec, model_spec) != (config.spec, config.model_spec):
        # A threshold fixed on one model's scores means nothing on another's.
        objective = replace(objective, threshold=None)
    if spec.lower_is_positive and not spec.has_own_scores:
        raise InputError("--lower-is-positive flips your own scores. Name their column with --score.")
    if spec.has_own_scores and (idle := set(FOR_TRAINING) & set(options)):
        flag = typed_values.flag(min(idle))
        raise InputError(f"With your own scores nothing is trained, so {flag} does not apply. Leave it out.")
    objective = objective_with(
        objective, options, lambda: read_labels(config.table, with_real_names(config.table, spec)).names
    )
    return replace(config, spec=spec, model_spec=model_spec, objective=objective)


def _names(typed: Any) -> tuple[str, ...]:
    is_many = isinstance(typed, Iterable) and not isinstance(typed, str)
    return tuple(map(str, typed if is_many else [typed]))


def _text_pairs(typed: Any, option: str) -> tuple[tuple[str, str], ...]:
    return tuple((k, str(v)) for k, v in typed_values.pairs(typed, option, split_at_last=True).items())


def _class_scores(typed: Any, table: Table) -> tuple[tuple[str, str], ...]:
    """Either side may hold "=", as in ">=50K" and "P(y=a)", so the table's names say where to part them."""
    found = []
    for label, column in _text_pairs(typed, "--class-score"):
        entry = f"{label}={column}"
        endings = [] if isinstance(typed, Mapping) else [n for n in table.rules if entry.endswith(f"={n}")]
        column = max(endings, key=len, default=column)
        found.append((entry.removesuffix(f"={column}"), column))
    return tuple(found)


def _data_spec(spec: DataSpec, options: Mapping[str, Any]) -> DataSpec:
    splits = ("split_column", "split_group", "split_time")
    changes: dict[str, Any] = dict.fromkeys(splits) if set(splits) & set(options) else {}
    changes |= {k: str(options[k]) for k in ("target", "weight", "count", *splits) if k in options}
    changes |= {k: bool(options[k]) for k in ("lower_is_positive", "blank_is_no") if k in options}
    lists = {"score": "scores", "skip_class": "skip_classes", "class_order": "class_order"}
    changes |= {name: _names(options[option]) for option, name in lists.items() if option in options}
    if "merge" in options:
        changes["merge"] = _text_pairs(options["merge"], "--merge")
    if "cut_at" in options:
        changes["cut_at"] = typed_values.number(options["cut_at"], "--cut-at")
    seed = options.get("seed", spec.seed)
    if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        raise InputError("The seed must be a whole number from 0 to 4,294,967,295.")
    keep = _names(options.get("keep", ()))
    drop = (
        *(name for name in spec.drop if name.casefold() not in map(str.casefold, keep)),
        *_names(options.get("drop", ())),
    )
    return replace(spec, **changes, seed=int(seed), keep=(*spec.keep, *keep), drop=drop)


def _model_spec(model_spec: ModelSpec, options: Mapping[str, Any]) -> ModelSpec:
    params = typed_values.pairs(options.get("param", ()), "--param")
    changes: dict[str, Any] = {
        k: str(options[k]) for k in ("model", "imbalance", "calibrate") if k in options
    }
    return model_spec.changed(params, **changes, search=bool(options.get("search", model_spec.search)))
