"""Imports modules before there are threads that could race to import them.

Python locks each module separately. Two threads that enter one package by different modules can therefore
each get the other's half-built module. Slow libraries are still imported inside functions, so that a command
starts quickly, but whatever starts threads, or may be called from several, comes here first.
"""

import threading
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

# Libraries that we import inside a function, or that import parts of themselves on first use.
# tests/models/test_preload.py names any that is missing.
TRAINING_LIBRARIES = ("imblearn",)
OTHER_LIBRARIES = (
    "arff", "clevercsv", "plotly.graph_objects", "plotly.io", "plotly.offline", "pyarrow.dataset",
    "pyarrow.parquet", "pydantic.dataclasses", "pydantic.type_adapter", "scipy.optimize", "scipy.stats",
    "sqlglot.optimizer.canonicalize", "xlsxwriter",
)  # fmt: skip
SQL_DIALECTS = ("bigquery", "duckdb", "mysql", "postgres", "redshift", "snowflake", "spark", "sqlite", "tsql")

_lock = threading.RLock()


@cache
def import_for_training() -> None:
    """All that a fit may use. That is the whole of scikit-learn, so a new model family needs no line here."""
    with _lock:
        sklearn = import_module("sklearn")
        for name in sklearn.__all__:
            getattr(sklearn, name)
        _import(TRAINING_LIBRARIES)


@cache
def import_core() -> None:
    """All that `evaluate` and its result may use."""
    import_for_training()
    _import(OTHER_LIBRARIES)
    _import(f"sqlglot.dialects.{name}" for name in SQL_DIALECTS)
    import_package(__package__, skip=("cli", "lessons", "__main__"))


def import_package(name: str, skip: Iterable[str] = ()) -> None:
    """Every module in a package and its subpackages, except the files and folders named in `skip`."""
    with _lock:
        folder = Path(import_module(name).__path__[0])
        paths = [file.relative_to(folder).with_suffix("").parts for file in sorted(folder.rglob("*.py"))]
        modules = [".".join((name, *parts)) for parts in paths if set(parts).isdisjoint(skip)]
        _import(module.removesuffix(".__init__") for module in modules)


def _import(modules: Iterable[str]) -> None:
    with _lock:
        for module in modules:
            import_module(module)
