"""The server's resident memory over a long visit. Flat means within a tenth of where it stood when warm."""

from collections.abc import Iterator

from pages.parts.state.workspace import MOST_RECENT
from tests.browser.harness import chromium, go_to, new_visitor, press, serving, upload, visit

from .client import arriving
from .made_up import mixed_table
from .measure import WORK, Line, megabytes


def line(work: str, readings: list[float]) -> Line:
    """Compares the peak of the last quarter with that of the first."""
    early, late = max(readings[: len(readings) // 4]), max(readings[-len(readings) // 4 :])
    return Line(work, f"{early:.0f} MB, then {late:.0f} MB", "", "flat", late < 1.1 * early)


def run() -> Iterator[Line]:
    with serving() as server:
        readings = []
        with arriving(server.url) as visitor:
            for rerun in range(500):
                visitor.open("", f"sample=bank&cost=fn%3D{2 + rerun / 50},fp%3D1")
                readings.append(megabytes(server.process.pid))
        yield line("500 reruns, each with another cost", readings)

        frame, path, readings = mixed_table(50_000), WORK / "upload.csv", []
        with chromium() as browser:
            page = new_visitor(browser)
            visit(page, server.url)
            for number in range(MOST_RECENT + 20):
                frame[number:].to_csv(path, index=False)
                go_to(page, "Data")
                upload(page, path)
                press(page, "Train")
                readings.append(megabytes(server.process.pid))
        # The first few fill the list of recent tables.
        yield line("20 more uploads of 50,000 rows, each trained on", readings[MOST_RECENT:])
