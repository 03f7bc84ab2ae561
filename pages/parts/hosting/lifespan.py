"""What the server does by itself: it gets ready for visitors, and tidies up after them."""

import asyncio
import gc
import itertools
import logging
import os
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from starlette.formparsers import MultiPartParser

from core.lessons import catalogue, screens
from core.messages import InputError
from core.models.spec import ModelSpec
from core.models.threads import cores, limit_blas, quietly
from core.preload import import_core, import_package
from core.reading.size_limits import MAX_BYTES
from core.runs.run import Run
from core.study.config import StudyConfig, sample_config
from pages.parts.state import runs, session
from pages.parts.state.host import host_space, opened, settings
from pages.parts.state.visitors import every_tab, forget_idle

TIDY_SECONDS = 20
FIRST_SCREEN_SECONDS = 3


def _trained(config: StudyConfig) -> Run:
    job = runs.start_run(host_space, config)
    job.done.wait()
    return job.result()[0]


def _warm_up() -> None:
    # A visitor who meets the same refusal is told of it.
    with suppress(InputError):
        start = opened()
        if settings.source is None:
            _trained(start.config)
    if settings.is_open_to_room:
        time.sleep(FIRST_SCREEN_SECONDS)  # so that the host's first screen has the cores to itself
        _prepare_for_a_class()


def _prepare_for_a_class() -> None:
    screens.index()
    for sampler in ("none", "weights", "smote"):
        _trained(replace(sample_config("bank"), model_spec=ModelSpec(imbalance=sampler)))
    for place in catalogue.places():
        screens.screen(place.step, _trained)
    print("The lessons are ready.", flush=True)


def import_everything() -> None:
    """Runs before the first visitor, since each visitor's script and each job has a thread of its own."""
    import_core()
    import_package("core.lessons", skip=["snippets"])
    import_package("pages.parts")


def _limit_threads() -> None:
    """In a room, no student's fit may take more than half of the cores."""
    limit_blas()
    if settings.is_open_to_room:
        half = str(max(1, cores() // 2))
        os.environ.setdefault("LOKY_MAX_CPU_COUNT", half)
        os.environ.setdefault("OMP_NUM_THREADS", half)


async def _tidy() -> None:
    for second in itertools.count(1):
        await asyncio.sleep(1)
        try:
            if second % TIDY_SECONDS == 0:
                forget_idle()
                gc.collect()
            runs.abandon_closed(every_tab(), session.is_open)
        except Exception:  # if this task ended, idle visitors' files would stay in memory for good
            logging.getLogger("thresholdlab").exception("Tidying failed")


def keep_uploads_in_memory() -> None:
    """Starlette would spool an upload of over 1 MB to disk on its way in."""
    if not hasattr(MultiPartParser, "spool_max_size"):
        raise RuntimeError("This version of Starlette would write uploads to disk. Upgrade Threshold Lab.")
    MultiPartParser.spool_max_size = 2 * MAX_BYTES


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    _limit_threads()
    import_everything()
    gc.freeze()  # the modules stay for good, so no collection need look through them
    gc.enable()
    keep_uploads_in_memory()
    threading.Thread(target=_warm_up, daemon=True).start()
    settings.announce()
    tidying = asyncio.create_task(_tidy())
    with quietly:
        yield
    tidying.cancel()
