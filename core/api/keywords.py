"""Gives `evaluate` a keyword for each option, for `help`, Shift-Tab and Tab completion."""

import re
from collections.abc import Callable
from inspect import Parameter, cleandoc, signature
from textwrap import fill
from typing import Any, TypeVar

from ..study.options import OPTIONS, Options

Function = TypeVar("Function", bound=Callable[..., Any])


def with_keywords(function: Function) -> Function:
    """Spells `**options` out in the function's signature, and at "{options}" in its docstring."""
    declared = signature(function)
    *positional, _ = declared.parameters.values()
    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in OPTIONS]
    vars(function)["__signature__"] = declared.replace(parameters=[*positional, *keywords])
    function.__doc__ = cleandoc(function.__doc__ or "").format(options="\n".join(map(_entry, OPTIONS)))
    return function


def _entry(name: str) -> str:
    """An option as numpydoc lists it."""
    hint = Options.__annotations__[name].__origin__
    kind = hint.__name__ if isinstance(hint, type) else str(hint)
    kind = re.sub(r"\b(?:\w+\.)+", "", kind)  # the modules' names
    if "_SupportsArray" in kind or "ArrayLike" in kind:
        kind = "str or array-like"
    meaning = fill(OPTIONS[name].help, 100, initial_indent="    ", subsequent_indent="    ")
    return f"{name} : {kind.replace(' | ', ' or ')}, optional\n{meaning}"
