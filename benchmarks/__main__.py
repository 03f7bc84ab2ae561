"""python -m benchmarks [NAME ...] prints Markdown tables. A benchmark is a module with a `run`."""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

from .measure import WORK


def main() -> None:
    WORK.mkdir(exist_ok=True)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in sys.argv[1:] or [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]:
        if name != "__main__" and hasattr(module := importlib.import_module(f"benchmarks.{name}"), "run"):
            print(f"\n## {name}\n\n| Work | Ours | Beside | Target | Holds |\n|---|---|---|---|---|")
            for line in module.run():
                print(line, flush=True)


if __name__ == "__main__":
    main()
