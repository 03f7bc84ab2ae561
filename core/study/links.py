"""A sample and its settings as the parameters of an address, and back. An upload never goes in one."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from ..data.columns import with_real_names
from ..data.labels import find_class, label_counts
from ..messages import InputError
from ..models.parameters import parameter_text
from ..models.spec import ModelSpec
from ..scoring.classes import ClassRule
from ..scoring.costs import check_costs
from ..wording import exact
from .options import sample_config, with_options
from .study import StudyConfig

Link = dict[str, list[str]]
LISTS = ("keep", "drop", "param")
SWITCHES = ("search", "per_row")
LIMITS = ("min_recall", "min_precision", "max_fpr", "max_flagged", "per_rows", "confidence")
# In the order they are applied: each may rest on those before it.
NAMES = (
    *("keep", "drop", "seed", "model", "imbalance", "param", "calibrate", "search", "positive", "cost"),
    *LIMITS,
    *("goal", "beta", "per_row", "threshold", "class_cost", "pass_cost", "min_confidence"),
)


def link_to(config: StudyConfig) -> Link | None:
    """Only what differs from the sample's own settings. None where an address cannot say it all."""
    if config.sample is None:
        return None
    own = sample_config(config.sample)
    spec, model_spec, objective = config.spec, config.model_spec, config.objective
    if replace(spec, keep=(), drop=own.spec.drop, seed=0, cost_columns=()) != own.spec or len(spec.drop) > 50:
        return None
    params = {
        **dict.fromkeys(dict(own.model_spec.params).keys() & set(model_spec.parameter_names)),
        **dict(model_spec.params),
    }
    limits = asdict(objective.limits)
    if (share := limits["max_flagged_share"]) is not None:
        limits["max_flagged"] = f"{share * 100:.10g}%"
    costs = objective.costs.as_dict() if objective.costs else {}
    values: dict[str, Any] = {
        "keep": sorted({*spec.keep, *(set(own.spec.drop) - set(spec.drop))}),
        "drop": [name for name in spec.drop if name not in own.spec.drop],
        "seed": spec.seed or None,
        **{k: v for k, v in asdict(model_spec).items() if k != "params" and v != getattr(ModelSpec(), k)},
        "param": [
            f"{k}={parameter_text(k, v)}" for k, v in params.items() if (k, v) not in own.model_spec.params
        ],
        "positive": objective.positive if objective.positive != own.objective.positive else None,
        "cost": ",".join(f"{cell}={_text(cost)}" for cell, cost in costs.items() if cost) or "none",
        **{name: limits[name] for name in LIMITS},
        "goal": objective.goal,
        "beta": objective.beta if objective.goal == "fbeta" else None,
        "per_row": objective.per_row or None,
        "threshold": objective.threshold,
        **({} if objective.positive else _class_rule(objective.class_rule)),
    }
    if objective.costs == own.objective.costs:
        del values["cost"]
    given = {name: value for name, value in values.items() if value is not None and value != []}
    return {"sample": [config.sample], **{k: v if k in LISTS else [_text(v)] for k, v in given.items()}}


def _class_rule(rule: ClassRule) -> dict[str, Any]:
    return {
        "class_cost": rule.costs and ";".join(",".join(map(exact, row)) for row in rule.costs),
        "pass_cost": rule.pass_cost if rule.pass_cost != ClassRule().pass_cost else None,
        "min_confidence": rule.min_confidence,
    }


def _text(value: Any) -> str:
    return "1" if value is True else exact(value) if isinstance(value, float) else str(value)


def config_from(link: Mapping[str, list[str]]) -> tuple[StudyConfig, list[str]]:
    """The config, and a complaint for each value that had to be passed over."""
    complaints = []
    try:
        config = sample_config(link.get("sample", ["bank"])[-1])
    except InputError as error:
        config = sample_config("bank")
        complaints.append(f"The link's sample was passed over. {error}")
    for name in NAMES:
        try:
            config = _with_value(config, name, link[name]) if name in link else config
        except InputError as error:
            complaints.append(f"The link's {name} was passed over. {error}")
    return config, complaints


def _with_value(config: StudyConfig, name: str, texts: list[str]) -> StudyConfig:
    text = texts[-1]
    if name == "cost" and text == "none":
        return replace(config, objective=replace(config.objective, costs=None))
    value: Any = texts if name in LISTS else text not in ("", "0") if name in SWITCHES else text
    changed = with_options(
        config, {name: int(text) if name == "seed" and text.isdecimal() and len(text) < 11 else value}
    )
    # Faults that would otherwise show only after training, and take the link's good values with them.
    with_real_names(changed.table, changed.full_spec)
    if name == "positive":
        find_class(list(label_counts(config.table, config.spec.target)), text)
    if name == "cost" and (costs := changed.objective.costs) and not costs.columns:
        check_costs(costs, {})
    return changed
