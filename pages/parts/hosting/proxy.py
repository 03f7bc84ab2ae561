"""Lets in requests that come by the public address, through a proxy or a hosting service."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.cli.launch import launch_settings

LOCAL = "localhost"


class ProxyMiddleware:
    """Makes public requests look local, so that the checks on host and origin pass them and no others.

    The proxy may pass the host and the path on, or replace them.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.public = urlsplit(launch_settings().public_url or "")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not self.public.netloc:
            return await self.app(scope, receive, send)
        scope, prefix = dict(scope), self.public.path
        headers = MutableHeaders(scope=scope)
        is_public_host = headers.get("host", "").lower() in self._hosts
        if is_public_host:
            headers["host"] = LOCAL
        if headers.get("origin") == f"{self.public.scheme}://{self.public.netloc}":
            headers["host"], headers["origin"] = LOCAL, f"http://{LOCAL}"
        elif is_public_host and "origin" in headers:
            headers["origin"] = "null"

        if prefix and scope["path"] == prefix and scope["type"] == "http":
            # The page finds its files beside itself, so its address has to end in a slash.
            query = scope["query_string"].decode("latin-1")
            address = f"{prefix}/?{query}" if query else f"{prefix}/"
            return await RedirectResponse(address)(scope, receive, send)
        if scope["path"].startswith(f"{prefix}/"):
            scope["path"] = scope["path"].removeprefix(prefix)
            scope["raw_path"] = scope["raw_path"].removeprefix(prefix.encode())

        async def send_as_public(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [(name, self._public(name, value)) for name, value in message["headers"]]
            await send(message)

        return await self.app(scope, receive, send_as_public)

    @property
    def _hosts(self) -> tuple[str, ...]:
        """The spellings of the public host. Some proxies leave the port out, and some add the usual one."""
        name = self.public.netloc.removesuffix(f":{self.public.port}")
        return self.public.netloc, name, f"{name}:80", f"{name}:443"

    def _public(self, name: bytes, value: bytes) -> bytes:
        if name == b"location" and value.startswith((b"/", f"http://{LOCAL}/".encode())):
            return self.public.path.encode() + value.removeprefix(f"http://{LOCAL}".encode())
        if name == b"set-cookie" and self.public.scheme == "https" and b"; secure" not in value.lower():
            return value + b"; Secure"
        return value
