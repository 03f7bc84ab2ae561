"""Reading a CSV, beside pandas.read_csv, and refusing what is past a limit.

Times are the least processor time of three runs on bytes in memory. Peak memory is that of a new process
which reads the file once, less what it held before. Each refusal runs in a process that is allowed 20 s of
processor time and 3 GB of data.
"""

import gzip
import io
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core import evaluate
from core.reading import read_table
from core.reading import size_limits as limits

from .measure import WORK, Line, megabytes, peak_memory, seconds

_READ = """
import sys
from core.reading import read_path
print(flush=True); input()
read_path(sys.argv[1])
"""
_CAPPED = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (3 * 10**9, 3 * 10**9))
runpy.run_module("core", run_name="__main__")
"""


def run() -> Iterator[Line]:
    path = WORK / "reading.csv"
    for rows in (100_000, 1_000_000):
        for description, data, options in _files(rows):
            ours = _processor_seconds(partial(read_table, data, "file.csv"))
            theirs = _processor_seconds(partial(_read_with_pandas, data, options))
            path.write_bytes(data)
            yield Line(
                f"Read {description} ({len(data) / 1e6:.0f} MB)",
                f"{ours:.2f} s, {_peak_megabytes(path):,.0f} MB",
                f"pandas {theirs:.2f} s ({ours / theirs:.1f} times)",
                "within 5 times",
                ours <= 5 * theirs,
            )
    _scored(5_000_000).assign(model="March").to_csv(path, index=False)
    took = seconds(lambda: evaluate(path, target="label", score="score").threshold, repeats=1)
    work = f"Read 5,000,000 scored rows ({path.stat().st_size / 1e6:.0f} MB) and choose a threshold"
    yield Line(work, f"{took:.1f} s", "", "works", True)
    for description, data in _past_the_limits():
        path.write_bytes(data)
        yield _refusal(description, path)
    path.unlink()


def _scored(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    scores = random.random(rows)
    return pd.DataFrame(
        {"id": range(rows), "label": (random.random(rows) < scores).astype(int), "score": scores}
    )


def _files(rows: int) -> Iterator[tuple[str, bytes, dict[str, str]]]:
    """Each file's description, its bytes, and what pandas must be told to read it."""
    random, scored = np.random.default_rng(0), _scored(rows)
    yield f"{rows:,} scored rows", scored.to_csv(index=False).encode(), {}
    named = scored.assign(id=[f"C-{number:08X}" for number in random.permutation(rows)])
    yield "the same with text ids", named.to_csv(index=False).encode(), {}
    european = {"sep": ";", "decimal": ","}
    yield "the same with decimal commas", scored.to_csv(index=False, **european).encode(), european
    mixed = pd.DataFrame(
        {f"amount {i}": random.normal(100, 30, rows).round(2) for i in range(17)}
        | {f"kind {i}": random.choice(["northern", "southern", "east", "west"], rows) for i in range(12)}
        | {"day": np.datetime64("2020-01-01") + random.integers(0, 1500, rows)}
    )
    mixed.loc[::50, "amount 0"] = np.nan
    yield f"{rows:,} rows of 30 mixed columns", mixed.to_csv(index=False).encode(), {}
    pixels = pd.DataFrame(random.integers(-800, 256, (rows * 7 // 100, 785), np.int16).clip(0))
    yield f"{len(pixels):,} rows of 785 pixels", pixels.add_prefix("pixel").to_csv(index=False).encode(), {}


def _processor_seconds(read: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        read()
        times.append(time.process_time() - start)
    return min(times)


def _read_with_pandas(data: bytes, options: dict[str, str]) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), **options)


def _peak_megabytes(path: Path) -> float:
    command = [sys.executable, "-c", _READ, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()
        before = megabytes(process.pid)
        with peak_memory(process.pid) as peak:
            process.communicate(b"\n")
    return peak.megabytes - before


def _past_the_limits() -> Iterator[tuple[str, bytes]]:
    block, packed = b"0,1\n" * 2_500_000, io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.csv", "w") as member,
    ):
        for _ in range(2 * limits.MAX_BYTES // len(block)):
            member.write(block)
    yield "a zip that unpacks to 2 GB", packed.getvalue()
    yield "a gzip that unpacks to 20 GB", gzip.compress(block) * (20 * limits.MAX_BYTES // len(block))
    yield "too many rows", b"y,x\n" + b"0,1\n" * (limits.MAX_ROWS + 1)
    yield "too many columns", (b"y" + b",1" * 1_000_000 + b"\n") * 5
    yield "too many classes", b"y,x\n" + b"".join(b"c%d,1\n" % row for row in range(1_000_000))
    levels = np.random.default_rng(0).integers(0, 30, (3000, 500))
    wide = ("c" + pd.DataFrame(levels).astype(str)).add_prefix("x").assign(y=levels[:, 0] % 2)
    yield "too many encoded columns", wide.to_csv(index=False).encode()


def _refusal(description: str, path: Path) -> Line:
    start = time.perf_counter()
    command = [sys.executable, "-c", _CAPPED, "evaluate", str(path), "--target", "y"]
    done = subprocess.run(command, capture_output=True, text=True)
    took = time.perf_counter() - start
    is_named = done.returncode == 2 and "limit" in done.stderr
    return Line(f"Refuse {description}", f"{took:.1f} s", "", "names the limit", is_named)
