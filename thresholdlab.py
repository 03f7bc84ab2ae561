"""Threshold Lab: choose, defend and teach a classifier's decision threshold. Start with `help(evaluate)`.

The wheel holds this file as `thresholdlab/__init__.py`. In a checkout it stands for that package.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from thresholdlab.core import InputError, Result, evaluate

__path__ = [str(Path(__file__).parent)]
__all__ = ["InputError", "Result", "evaluate"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("thresholdlab.core"), name)


def __dir__() -> list[str]:
    return __all__
