"""Knows one browser from another."""

import hashlib
import hmac
import secrets
from urllib.parse import urlparse

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.cli.launch import launch_settings
from pages.parts.state.workspace import workspace_of

COOKIE = "thresholdlab_visitor"
_SIGNING_KEY = secrets.token_bytes(32)


def _signed(name: str) -> str:
    return f"{name}.{hmac.new(_SIGNING_KEY, name.encode(), hashlib.sha256).hexdigest()}"


def is_visitor(token: str) -> bool:
    """Only a token that this server made names a workspace, so nobody can choose another's in advance."""
    return hmac.compare_digest(token.encode(), _signed(token.partition(".")[0]).encode())


class VisitorMiddleware:
    """Gives each browser a cookie, and turns away sockets opened by other sites' pages."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.host_key = launch_settings().host_key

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
