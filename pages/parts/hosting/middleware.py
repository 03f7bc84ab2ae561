"""What every request passes through."""

import hmac
from urllib.parse import urlparse

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.cli.launch import launch_settings
from pages.parts.state.visitors import COOKIE, is_visitor, new_visitor, visitor_named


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
            visitor = new_visitor()
        app = self.app
        if (key := connection.query_params.get("host_key")) is not None:
            if self.host_key and hmac.compare_digest(key.encode(), self.host_key.encode()):
                self.host_key = None
                known = visitor_named(visitor)
                known.is_host, known.tabs = True, []
            app = RedirectResponse(connection.url.path)

        async def send_with_cookie(message: Message) -> None:
            if is_new and message["type"] == "http.response.start":
                MutableHeaders(scope=message).append(
                    "set-cookie", f"{COOKIE}={visitor}; Path=/; HttpOnly; SameSite=Lax"
                )
            await send(message)

        return await app(scope, receive, send_with_cookie)
