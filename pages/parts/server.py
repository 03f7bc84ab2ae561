"""What stands around Streamlit: who a browser is, what the host opened, and tidying up."""

import asyncio
import gc
import hashlib
import hmac
import importlib
import logging
import secrets
import threading
import time
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any
from urllib.parse import urlparse

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.api.opening import open_source
from core.cli.launch import Launch, launch_settings
from core.data.limits import MAX_BYTES
from core.data.reading import read_path
from core.messages import InputError
from core.study.options import read_options, sample_setup
from core.study.sources import sample_named
from core.study.study import Setup, Study

from . import runs
from .workspace import Draft, Workspace, forget_idle, workspace_of

COOKIE = "thresholdlab_visitor"
TIDY_SECONDS = 20
FIRST_SCREEN_SECONDS = 3
SLOW_IMPORTS = (
    "core.exports.model",
    "core.exports.report",
    "core.inspection.trials",
    "imblearn.over_sampling",
)
_SIGNING_KEY = secrets.token_bytes(32)
_opening_lock = threading.Lock()
_server_itself = Workspace()
settings: Launch = launch_settings()


def _signed(name: str) -> str:
    return f"{name}.{hmac.new(_SIGNING_KEY, name.encode(), hashlib.sha256).hexdigest()}"


def is_visitor(token: str) -> bool:
    """Only a token that this server made names a workspace, so nobody can choose another's in advance."""
    return hmac.compare_digest(token.encode(), _signed(token.partition(".")[0]).encode())


class Doorkeeper:
    """Gives each browser a cookie, and turns away sockets opened by other sites' pages."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.host_key = settings.host_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        if scope["type"] == "websocket":
            # Left to Streamlit, an unknown origin makes it ask the internet for this machine's address.
            origin = connection.headers.get("origin")
            is_foreign = origin is not None and urlparse(origin).netloc != connection.headers.get("host")
            return await (WebSocketClose(1008) if is_foreign else self.app)(scope, receive, send)

        visitor = connection.cookies.get(COOKIE, "")
        is_new = not is_visitor(visitor)
        if is_new:
            visitor = _signed(secrets.token_hex(16))
        app = self.app
        if (key := connection.query_params.get("host_key")) is not None:
            if self.host_key and hmac.compare_digest(key.encode(), self.host_key.encode()):
                self.host_key = None
                space = workspace_of(visitor)
                space.is_host, space.study, space.draft = True, None, None
            app = RedirectResponse(connection.url.path)

        async def send_with_cookie(message: Message) -> None:
            if is_new and message["type"] == "http.response.start":
                MutableHeaders(scope=message).append(
                    "set-cookie", f"{COOKIE}={visitor}; Path=/; HttpOnly; SameSite=Lax"
                )
            await send(message)

        return await app(scope, receive, send_with_cookie)


@cache
def _opened() -> Setup | Study:
    if settings.source is None:
        return sample_setup("bank")
    return open_source(settings.source, settings.options, guess_target=True)


def opened() -> Setup | Study:
    with _opening_lock:
        return _opened()


def welcome(space: Workspace) -> None:
    """Starts a new visitor on what the host opened, if that is theirs to see."""
    is_sample = settings.source is None or sample_named(settings.source) is not None
    if not (is_sample or space.is_host or settings.is_shared):
        return
    try:
        start = opened()
    except InputError as error:
        space.messages.append(str(error))
        return
    if isinstance(start, Study):
        space.study = start
        return
    space.wanted = start
    if not is_sample:
        if job := runs.find(_server_itself, runs.run_key(start), shared=False):
            space.jobs[runs.run_key(start)] = job
        # Reading again with other options could show sheets or zip members that were never shared.
        may_reread = space.is_host or not settings.is_open_to_room
        reread = partial(read_path, settings.source or "") if may_reread else None
        space.draft = space.draft or Draft(start, reread, read_options(settings.options))


def _warm_up() -> None:
    try:
        if isinstance(start := opened(), Setup):
            runs.start_run(_server_itself, start).done.wait()
    except InputError as error:
        logging.getLogger("thresholdlab").error(error)
    # Once the first screen has had the cores to itself, so that the next pages need not wait for these.
    time.sleep(FIRST_SCREEN_SECONDS)
    for module in SLOW_IMPORTS:
        importlib.import_module(module)


async def _tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        forget_idle()
        gc.collect()


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    # Warning filters are global, so those that a fit sets for itself can be undone by another thread's.
    warnings.filterwarnings("ignore", module="sklearn")
    # Starlette would spool an upload of over 1 MB to disk on its way in.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    threading.Thread(target=_warm_up, daemon=True).start()
    settings.announce()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
