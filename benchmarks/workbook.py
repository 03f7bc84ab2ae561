"""The decisions as xlsx, from the file to the workbook in a process of its own."""

import subprocess
import sys
from collections.abc import Iterator

from .made_up import mixed_table
from .measure import WORK, Line, megabytes, peak_memory

EXPORT = """
import sys, time
from core import evaluate
result = evaluate(sys.argv[1], target=sys.argv[2])
print(flush=True)
start = time.process_time()
result.to_decisions(sys.argv[1] + ".xlsx")
print(time.process_time() - start)
"""


def run() -> Iterator[Line]:
    for rows in (50_000, 200_000):
        frame, path = mixed_table(rows), WORK / "workbook.csv"
        frame.to_csv(path, index=False)
        command = [sys.executable, "-c", EXPORT, str(path), "y"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            process.stdout.readline()  # it has trained
            before = megabytes(process.pid)
            with peak_memory(process.pid) as peak:
                used = float(process.stdout.read())
        found = f"{used:.0f} s of CPU, {peak.megabytes:.0f} MB"
        yield Line(
            f"{rows:,} rows by 30", found, f"{before:.0f} MB once trained", "700 MB", peak.megabytes < 700
        )
