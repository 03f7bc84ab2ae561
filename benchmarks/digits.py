"""The digits: from the click to the matrix in Chromium, and the published MNIST results.

Those are fitted by our own training code under their settings: raw pixels, lbfgs stopped at 100 iterations.
"""

import time
from collections.abc import Iterator

import numpy as np

from core.dataset.splits import split
from core.guesses.preparation import prepare
from core.models.fitting import fit
from core.models.spec import ModelSpec
from core.study.config import sample_config
from tests.browser.harness import chromium, new_visitor, press, serving, visit

from .measure import Line, peak_memory

PUBLISHED = {"logistic": (0.9339, 0.9255), "ovr": (0.926, 0.918), "ovo": (0.973, 0.928)}


def in_the_app() -> Iterator[Line]:
    with chromium() as browser, serving() as server:
        page = new_visitor(browser)
        page.set_default_timeout(600_000)
        visit(page, f"{server.url}/classes")
        began = time.perf_counter()
        page.get_by_role("button", name="Digits").click()
        page.locator(".st-key-chart-matrix .textpoint").first.wait_for(state="attached")
        took = time.perf_counter() - began
        yield Line("digits, click to matrix", f"{took:.1f} s", "", "under 10 s", took < 10)

        began = time.perf_counter()
        with peak_memory(server.process.pid) as peak:
            visit(page, f"{server.url}/classes?sample=digits-full")
        took = time.perf_counter() - began
        press(page, "Test")
        accuracy = float(page.locator("p.answer").inner_text().split("test rows, ")[1].split("%")[0]) / 100
        ours = f"{took:.0f} s, {peak.megabytes:,.0f} MB, test accuracy {accuracy:.3f}"
        yield Line(
            "digits-full, click to matrix",
            ours,
            "",
            "3 minutes, 2 GB, 0.92",
            took < 180 and peak.megabytes < 2000 and accuracy >= 0.92,
        )


def published() -> Iterator[Line]:
    config = sample_config("digits-full")
    dataset = prepare(config.table, config.spec)
    rows = split(dataset)
    for model, expected in PUBLISHED.items():
        model_spec = ModelSpec(model).changed(
            {"scale": False, "solver": "lbfgs", "max_iter": 100, "tol": 1e-4}
        )
        fitted = fit(dataset, rows.splitter, rows.tuning, model_spec)
        found = [
            np.mean(fitted.score(dataset.table.frame, part).argmax(axis=1) == dataset.y_true[part])
            for part in (rows.tuning, rows.test)
        ]
        holds = bool(np.allclose(found, expected, atol=0.003, rtol=0))
        yield Line(
            f"MNIST {model}: training / test accuracy",
            "{:.4f} / {:.4f}".format(*found),
            "published {} / {}".format(*expected),
            "within 0.003",
            holds,
        )


def run() -> Iterator[Line]:
    yield from in_the_app()
    yield from published()
