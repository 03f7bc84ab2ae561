"""The source of some of this package's classes and all that they use, to run where it is not installed."""

import ast
import inspect
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any


def source_of(classes: Iterable[Callable[..., Any]]) -> str:
    """One module's worth of source: these classes, each after the definitions and imports that it names."""
    statements: dict[str, None] = {"from __future__ import annotations": None}
    seen: set[tuple[ModuleType, str]] = set()
    definitions: dict[str, str] = {}

    def carry(module: ModuleType, name: str) -> None:
        statement = _statements_by_name(module).get(name)
        if statement is None or (module, name) in seen:
            return
        seen.add((module, name))
        if isinstance(statement, ast.ImportFrom) and statement.level:
            carry(import_module("." * statement.level + (statement.module or ""), module.__package__), name)
            return
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                carry(module, node.id)
        text = ast.unparse(statement)
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        if not is_import and definitions.setdefault(name, text) != text:
            raise NameError(f"Two carried modules define {name}.")
        statements[text] = None

    for each in classes:
        carry(import_module(each.__module__), each.__name__)
    return "\n".join(statements)


@cache
def _statements_by_name(module: ModuleType) -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            names = [alias.asname or alias.name for alias in statement.names]
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names = [statement.name]
        else:
            nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names = [node.id for node in nodes if isinstance(node.ctx, ast.Store)]
        found |= dict.fromkeys(names, statement)
    return found
