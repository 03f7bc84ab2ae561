"""A sample and its settings as the parameters of an address, and back. An upload never goes in one."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from ..data.columns import with_real_names
from ..data.labels import find_class, label_counts
from ..messages import InputError
from ..models.recipe import Recipe
from ..scoring.classes import ClassRule
from ..scoring.costs import check_costs
from ..wording import exact
from .options import sample_setup, with_options
from .study import Setup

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


def link_to(setup: Setup) -> Link | None:
    """Only what differs from the sample's own settings. None where an address cannot say it all."""
    if setup.sample is None:
        return None
    own = sample_setup(setup.sample)
    task, recipe, decision = setup.task, setup.recipe, setup.decision
    if replace(task, keep=(), drop=own.task.drop, seed=0, cost_columns=()) != own.task or len(task.drop) > 50:
        return None
    params = {
        **dict.fromkeys(dict(own.recipe.params).keys() & set(recipe.parameter_names)),
        **dict(recipe.params),
    }
    limits = asdict(decision.limits)
    if (share := limits["max_flagged_share"]) is not None:
        limits["max_flagged"] = f"{share * 100:.10g}%"
    costs = decision.costs.as_dict() if decision.costs else {}
    values: dict[str, Any] = {
        "keep": sorted({*task.keep, *(set(own.task.drop) - set(task.drop))}),
        "drop": [name for name in task.drop if name not in own.task.drop],
        "seed": task.seed or None,
        **{k: v for k, v in asdict(recipe).items() if k != "params" and v != getattr(Recipe(), k)},
        "param": [f"{k}={v}" for k, v in params.items() if (k, v) not in own.recipe.params],
        "positive": decision.positive if decision.positive != own.decision.positive else None,
        "cost": ",".join(f"{cell}={_text(cost)}" for cell, cost in costs.items() if cost) or "none",
        **{name: limits[name] for name in LIMITS},
        "goal": decision.goal,
        "beta": decision.beta if decision.goal == "fbeta" else None,
        "per_row": decision.per_row or None,
        "threshold": decision.threshold,
        **({} if decision.positive else _class_rule(decision.class_rule)),
    }
    if decision.costs == own.decision.costs:
        del values["cost"]
    given = {name: value for name, value in values.items() if value is not None and value != []}
    return {"sample": [setup.sample], **{k: v if k in LISTS else [_text(v)] for k, v in given.items()}}


def _class_rule(rule: ClassRule) -> dict[str, Any]:
    return {
        "class_cost": rule.costs and ";".join(",".join(map(exact, row)) for row in rule.costs),
        "pass_cost": rule.pass_cost if rule.pass_cost != ClassRule().pass_cost else None,
        "min_confidence": rule.min_confidence,
    }


def _text(value: Any) -> str:
    return "1" if value is True else exact(value) if isinstance(value, float) else str(value)


def setup_from(link: Mapping[str, list[str]]) -> tuple[Setup, list[str]]:
    """The setup, and a complaint for each value that had to be passed over."""
    complaints = []
    try:
        setup = sample_setup(link.get("sample", ["bank"])[-1])
    except InputError as error:
        setup = sample_setup("bank")
        complaints.append(f"The link's sample was passed over. {error}")
    for name in NAMES:
        try:
            setup = _with_value(setup, name, link[name]) if name in link else setup
        except InputError as error:
            complaints.append(f"The link's {name} was passed over. {error}")
    return setup, complaints


def _with_value(setup: Setup, name: str, texts: list[str]) -> Setup:
    text = texts[-1]
    if name == "cost" and text == "none":
        return replace(setup, decision=replace(setup.decision, costs=None))
    value: Any = texts if name in LISTS else text not in ("", "0") if name in SWITCHES else text
    changed = with_options(
        setup, {name: int(text) if name == "seed" and text.isdecimal() and len(text) < 11 else value}
    )
    # Faults that would otherwise show only after training, and take the link's good values with them.
    with_real_names(changed.table, changed.full_task)
    if name == "positive":
        find_class(list(label_counts(setup.table, setup.task.target)), text)
    if name == "cost" and (costs := changed.decision.costs) and not costs.columns:
        check_costs(costs, {})
    return changed
