"""Times read_table against pandas.read_csv: python -m benchmarks.reading [ROWS ...]"""

import io
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.reading import read_table


def files(rows: int) -> Iterator[tuple[str, bytes, dict[str, str]]]:
    """Each file's description, its bytes, and what pandas must be told to read it."""
    random = np.random.default_rng(0)
    scored = pd.DataFrame(
        {"id": range(rows), "label": random.integers(0, 2, rows), "score": random.random(rows)}
    )
    yield "id, label, score", scored.to_csv(index=False).encode(), {}
    named = scored.assign(id=[f"C-{number:08X}" for number in random.permutation(rows)])
    yield "the same, text ids", named.to_csv(index=False).encode(), {}
    european = {"sep": ";", "decimal": ","}
    yield "the same, decimal commas", scored.to_csv(index=False, **european).encode(), european
    mixed = pd.DataFrame(
        {f"amount {i}": random.normal(100, 30, rows).round(2) for i in range(6)}
        | {f"kind {i}": random.choice(["north", "south", "east", "west"], rows) for i in range(6)}
        | {"day": np.datetime64("2020-01-01") + random.integers(0, 1500, rows)}
    )
    mixed.loc[::50, "amount 0"] = np.nan
    yield "13 mixed columns", mixed.to_csv(index=False).encode(), {}
    pixels = pd.DataFrame(random.integers(-800, 256, (rows * 7 // 100, 785), np.int16).clip(0))
    yield f"{len(pixels):,} x 785 pixels", pixels.add_prefix("pixel").to_csv(index=False).encode(), {}


def seconds(read: Callable[[], object]) -> float:
    """The least processor time of three runs: other work disturbs it less than it does the clock."""
    times = []
    for _ in range(3):
        start = time.process_time()
        read()
        times.append(time.process_time() - start)
    return min(times)


def read_with_pandas(data: bytes, options: dict[str, str]) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), **options)


def held_megabytes(data: bytes) -> float:
    """The typed frame, and the text kept for `given`."""
    before = pa.total_allocated_bytes()
    table = read_table(data, "file.csv")
    in_arrow = pa.total_allocated_bytes() - before
    return float(in_arrow + table.frame.memory_usage().sum()) / 1e6


def main() -> None:
    print(
        "| Rows | File | MB | read_table, s | pandas, s | Ratio | Held, MB |\n|---|---|---|---|---|---|---|"
    )
    for rows in [int(count) for count in sys.argv[1:]] or [100_000, 1_000_000]:
        for description, data, options in files(rows):
            ours = seconds(partial(read_table, data, "file.csv"))
            theirs = seconds(partial(read_with_pandas, data, options))
            print(
                f"| {rows:,} | {description} | {len(data) / 1e6:.0f} | {ours:.2f} | {theirs:.2f} "
                f"| {ours / theirs:.1f} | {held_megabytes(data):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
