"""A sample and its settings as the parameters of an address, and back. An upload never goes in one."""

from collections.abc import Mapping
from typing import Any

from ..messages import InputError
from ..option_values import costs, options_in
from ..rules.kinds import KINDS
from ..wording import exact
from .config import StudyConfig, sample_config
from .implications import BY_CLASS, FOR_EACH_CLASS, SPLITS
from .options import OPTIONS
from .revise import revise
from .settings import PATHS, difference
from .study import Study

Link = dict[str, list[str]]
NAMES = tuple(sorted(PATHS, key=lambda name: name == "threshold"))  # last, since others would clear it
# The options of each set make sense only together.
TOGETHER = (
    (*SPLITS, "test_value", "group_parts", "tune_on", "test_share"),
    *(tuple(options_in(kind.options)) for kind in KINDS),
)
MOST_VALUES = 100


def link_to(config: StudyConfig) -> Link | None:
    """The parameters for what differs from the sample's own settings. None where they cannot say it all."""
    if config.sample is None or config.spec.label_set:
        return None
    own = sample_config(config.sample)
    target = {"target": config.spec.target}
    relabelled = revise(Study(own), target)[0].config if own.spec.target != config.spec.target else own
    options = (target if relabelled is not own else {}) | difference(relabelled, config)
    for kind in KINDS:  # a kind's other options may turn it on, so the link says if it is off
        if options.keys() & options_in(kind.options).keys():
            options.setdefault(kind.switch, config.objective.setting(kind.switch))
    link = {name: _texts(name, value) for name, value in options.items()}
    return {"sample": [config.sample], **link} if sum(map(len, link.values())) <= MOST_VALUES else None


def _texts(name: str, value: Any) -> list[str]:
    if value is None or value == []:
        return ["none" if name == "cost" else ""]
    if isinstance(value, dict):
        return [",".join(f"{cell}={_text(cost)}" for cell, cost in costs(value).as_dict().items() if cost)]
    if not isinstance(value, list):
        return [_text(value)]
    if name in ("bands", "risk_range"):
        return ["".join(f"{_text(edge)}," for edge in value)]
    if not OPTIONS[name].is_repeatable:
        return [";".join(",".join(map(_text, row)) for row in value)]
    return ["=".join(map(_text, item)) if isinstance(item, list) else item for item in value]


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return exact(value) if isinstance(value, float) else str(value)


def config_from(link: Mapping[str, list[str]]) -> tuple[StudyConfig, list[str]]:
    """The config that a link asks for, and a complaint for each value that had to be ignored."""
    complaints = []
    try:
        study = Study(sample_config(link.get("sample", ["bank"])[-1]))
    except InputError as error:
        study = Study(sample_config("bank"))
        complaints.append(f"The link's sample was passed over. {error.text}")
    options = {
        name: link[name] if OPTIONS[name].is_repeatable else link[name][-1] for name in NAMES if name in link
    }
    sets = (*TOGETHER, (*BY_CLASS, *FOR_EACH_CLASS)) if options.keys() & set(BY_CLASS) else TOGETHER
    # One at a time, so that a bad value does not take the good ones with it. A set is applied as one.
    for name in options:
        try:
            together = next((names for names in sets if name in names), (name,))
            study, _ = revise(study, {key: options[key] for key in together if key in options})
        except InputError as error:
            complaints.append(f"The link's {name} was passed over. {error.text}")
    return study.config, complaints
