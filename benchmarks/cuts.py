"""Rules with several thresholds, on a million distinct scores.

The pair is timed from the sweep, which the page already has, as the median of three other review costs.
The drags are made as in `drag`, on the explorer alone.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from core import evaluate
from core.exports.reports.report import explorer_page
from core.study.revise import revise
from tests.browser.harness import chromium, new_visitor

from .drag import DRAG
from .made_up import scored_file
from .measure import WORK, Line, seconds

ROWS = 1_000_000


def run() -> Iterator[Line]:
    frame = pd.read_csv(scored_file(ROWS)).assign(region=pd.Categorical(np.arange(ROWS) % 8).astype(str))
    study = evaluate(frame, target="label", score="score", cost="fn=5,fp=1").study
    prices = iter((0.1, 0.2, 0.3))
    took = seconds(lambda: revise(study, {"review_cost": next(prices), "max_review": "15%"}))
    yield Line(
        f"The exact pair under a capacity, {ROWS:,} rows", f"{took * 1000:.0f} ms", "", "300 ms", took < 0.3
    )
    kinds: dict[str, tuple[dict[str, Any], str]] = {
        "a review zone": ({"threshold": 0.99, "review_threshold": 0.05}, "Review threshold"),
        "eight segments": ({"threshold_by": "region"}, "Threshold for 0"),
    }
    with chromium() as browser:
        for name, (options, slider) in kinds.items():
            (path := WORK / "cuts.html").write_text(
                explorer_page(revise(study, options)[0]), encoding="utf-8"
            )
            page = new_visitor(browser)
            page.goto(path.as_uri())
            drag = page.get_by_role("slider", name=slider).evaluate(DRAG)
            ours = f"{drag['rate']:.0f} frames a second, {drag['script']:.1f} ms of script"
            yield Line(f"Drag, {name}", ours, "", "every frame", drag["rate"] > 55 and drag["script"] < 5)
