"""Threshold Lab's Python interface. docs/python.md shows it in use."""

from typing import TYPE_CHECKING, Any

from .messages import InputError
from .preload import import_core

if TYPE_CHECKING:
    from .api.result import Result, evaluate

__all__ = ["InputError", "Result", "evaluate"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that starting the command does not wait for pandas.
    if name not in __all__:
        raise AttributeError(name)
    import_core()  # the caller may go on to use several threads
    from .api import result

    return getattr(result, name)
