"""The report, the script and the model's usage lines."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...views.isolation import with_names_isolated

_environment = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=lambda name: ".html" in (name or ""),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
# In Python, a user's words appear only as literals.
_environment.filters["python"] = repr
_environment.filters["isolated"] = lambda html: Markup(with_names_isolated(html))
# The explorer opens on the first set of rows that it is given, so keys keep their order.
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(name: str, **values: Any) -> str:
    return _environment.get_template(name).render(values)
