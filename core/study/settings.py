"""A StudyConfig as the values of its options, and back."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace
from operator import attrgetter
from typing import Any

from ..dataset.dataset import DataSpec
from ..models.parameters import parameter_text
from ..option_values import OF_A_KIND, ColumnCutOff, Values
from ..scoring.choosing.limits import Capacity
from ..scoring.costs import Costs
from .config import StudyConfig
from .options import OPTIONS, parsed

PATHS = {name: option.path for name, option in OPTIONS.items() if option.path}


def values_of(config: StudyConfig) -> Values:
    settings = dict(config.objective.settings)
    return {
        name: settings.get(name, OPTIONS[name].unset) if path == OF_A_KIND else attrgetter(path)(config)
        for name, path in PATHS.items()
    }


DEFAULTS = values_of(StudyConfig(None, DataSpec("")))


def read_values(options: Mapping[str, Any]) -> Values:
    """Parses the options that a config holds. One that is cleared takes its default."""
    found = {name: parsed(name, typed) for name, typed in options.items()}
    return {
        name: DEFAULTS[name] if value is None else value for name, value in found.items() if name in PATHS
    }


def plain_options(config: StudyConfig, within: tuple[str, ...] = ("",)) -> Values:
    """The options whose paths start with one of `within`, as JSON values that `read_values` accepts."""
    values = values_of(config)
    return {name: _plain(name, values[name]) for name, path in PATHS.items() if path.startswith(within)}


def _plain(name: str, value: Any) -> Any:
    if name == "param":
        return [[parameter, parameter_text(parameter, given)] for parameter, given in value]
    if isinstance(value, tuple):
        return [_plain(name, item) for item in value]
    if isinstance(value, Costs):
        return asdict(value)
    return str(value) if isinstance(value, Capacity | ColumnCutOff) else value


def with_values(config: StudyConfig, values: Values) -> StudyConfig:
    """The config with these values and no other change. A user's changes go through `revise`."""
    settings = {name: value for name, value in values.items() if PATHS[name] == OF_A_KIND}
    by_path = {PATHS[name]: value for name, value in values.items() if name not in settings}
    return _replaced(replace(config, objective=config.objective.with_settings(**settings)), by_path)


def _replaced(holder: Any, by_path: Values) -> Any:
    own: Values = {}
    inner: dict[str, Values] = defaultdict(dict)
    for path, value in by_path.items():
        head, _, rest = path.partition(".")
        (inner[head] if rest else own)[rest or head] = value
    return replace(holder, **own, **{name: _replaced(getattr(holder, name), inner[name]) for name in inner})


def difference(before: StudyConfig, after: StudyConfig) -> Values:
    """The options that lead `revise` from one to the other."""
    old, new = values_of(before), values_of(after)
    changes = {name: value for name, value in new.items() if value != old[name]}
    if "param" in changes:
        gone = {name: None for name, _ in old["param"] if name in after.model_spec.parameters}
        changes["param"] = (*(gone | dict(new["param"])).items(),)
    if changes.keys() & {"keep", "drop"}:
        kept = [name for name in (*new["keep"], *old["drop"]) if name not in (*new["drop"], *old["keep"])]
        dropped = [name for name in new["drop"] if name not in old["drop"]]
        changes |= {"keep": tuple(dict.fromkeys(kept)), "drop": tuple(dropped)}
    return {
        name: _plain(name, value)
        for name, value in changes.items()
        if value != () or name not in ("keep", "drop", "param")
    }
