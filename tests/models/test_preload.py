"""No thread is the first to import a module. Each test needs a process that has imported nothing yet."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.made_up import mixed

ROOT = Path(__file__).parents[2]
# Libraries load these themselves on first use. They are in no import cycle, so Python's own lock is enough.
HARMLESS = (
    "encodings.", "importlib.readers", "pandas.core.", "pandas.io.formats.", "plotly.animation",
    "plotly.graph_objs", "plotly.io._", "plotly.validator_cache", "pydantic.plugin.",
)  # fmt: skip
# Prints each module that is loaded off the main thread.
WATCH = """
import sys, threading

class Watcher:
    def find_spec(self, name, path=None, target=None):
        if threading.current_thread() is not threading.main_thread():
            sought.add(name)

sought = set()
sys.meta_path.insert(0, Watcher())
exec(sys.stdin.read())
print(*sought & set(sys.modules), file=sys.stderr)
"""
EVERY_KIND_OF_FIT = """
from core.cli import main
from core.models.calibrators import CALIBRATIONS
from core.models.families import MODELS
from core.models.samplers import SAMPLERS

small = {"forest": ["--param", "n_estimators=2"], "boosting": ["--param", "max_iter=2"]}
for flag, names in {"--imbalance": [*SAMPLERS][::-1], "--model": MODELS, "--calibrate": CALIBRATIONS}.items():
    for name in names:
        main(["evaluate", TABLE, "--target", "y", flag, name, *small.get(name, [])])
"""
A_CALLERS_THREAD = """
from concurrent.futures import ThreadPoolExecutor
from core import evaluate
from core.exports.sql import DIALECTS

def work():
    result = evaluate(TABLE, target="y", imbalance="smote")
    result.to_dict(), result.decisions(TABLE), result.check(TABLE)
    [result.to_sql(dialect=name) for name in DIALECTS]
    result.to_html(), result.to_decisions(TABLE + ".xlsx")
    result.export_model(TABLE + ".joblib"), result.to_script(TABLE + ".py")
    result.save(TABLE + ".tlstudy")
    evaluate(TABLE + ".tlstudy")

ThreadPoolExecutor().submit(work).result()
"""


def modules_loaded_by_threads(program):
    done = subprocess.run(
        [sys.executable, "-c", WATCH], input=program, cwd=ROOT, capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    return sorted(name for name in done.stderr.splitlines()[-1].split() if not name.startswith(HARMLESS))


@pytest.mark.parametrize("program", [EVERY_KIND_OF_FIT, A_CALLERS_THREAD], ids=["command", "python"])
def test_threads_load_no_module(program, tmp_path):
    mixed(150).to_csv(table := tmp_path / "rows.csv", index=False)
    assert modules_loaded_by_threads(f"TABLE = {str(table)!r}\n{program}") == []


def import_statements(file):
    """Each as source that runs anywhere, including those inside functions."""
    package = file.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            parents = package[: len(package) - node.level + 1]
            node.module, node.level = ".".join(filter(None, [*parents, node.module])), 0
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield ast.unparse(node)


def test_a_server_has_run_every_import_statement_before_its_first_visitor():
    files = [file for folder in ("core", "pages") for file in (ROOT / folder).rglob("*.py")]
    in_server = [file for file in files if {"snippets", "cli", "__main__.py"}.isdisjoint(file.parts)]
    statements = {statement for file in in_server for statement in import_statements(file)}
    program = f"""
import asyncio
from concurrent.futures import ThreadPoolExecutor
from pages.parts.hosting.lifespan import lifespan

async def serve():
    async with lifespan(None):
        with ThreadPoolExecutor(1) as visitor:
            list(visitor.map(lambda statement: exec(statement, {{}}), {sorted(statements)}))
        # The warm-up trains the first example. A process that exits in the middle of that can hang.
        while others := set(threading.enumerate()) - {{threading.main_thread()}}:
            others.pop().join()

asyncio.run(serve())
"""
    assert modules_loaded_by_threads(program) == []
