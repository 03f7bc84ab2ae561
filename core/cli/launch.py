"""Starts the app's server, and tells it what to open."""

import gc
import ipaddress
import json
import os
import runpy
import secrets
import socket
import sys
import threading
import webbrowser
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..messages import InputError
from .addresses import own_addresses, public_address, url_of

VARIABLE = "THRESHOLDLAB_LAUNCH"
PUBLIC_URL_VARIABLE = "THRESHOLDLAB_PUBLIC_URL"
APP = Path(__file__).resolve().parents[2] / "app.py"
USUAL_PORTS = range(8501, 8601)


@dataclass(frozen=True)
class Launch:
    source: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    address: str | None = None
    room_address: str | None = None
    other_addresses: list[str] = field(default_factory=list)  # of this machine, less likely to be the room's
    public_url: str | None = None
    is_shared: bool = True  # whether every visitor may see `source`
    host_key: str | None = None  # good for one visit, which makes that browser the host's
    opens_browser: bool = False

    @property
    def is_open_to_room(self) -> bool:
        return self.room_address is not None

    def announce(self) -> None:
        if self.address is None:
            return
        own = self.public_url or self.address
        own += f"/?host_key={self.host_key}" if self.host_key else ""
        lines = [f"Threshold Lab is running at {self.address}"]
        if self.room_address:
            lines.append(f"Address for the room: {self.room_address}")
        if self.other_addresses:
            lines.append("If that does not open on a phone, pick one of these under the app's QR code:")
            lines += [f"  {address}" for address in self.other_addresses]
        if not self.is_shared:
            lines.append(f"Visitors start on a sample. Your file opens, in one browser only, at {own}")
        print(*lines, "Press Ctrl+C to stop.", sep="\n", flush=True)
        if self.opens_browser:
            threading.Timer(0.3, webbrowser.open, [own]).start()


def launch_settings() -> Launch:
    """What the command passed on. With `streamlit run` there is at most a public address."""
    if VARIABLE in os.environ:
        return Launch(**json.loads(os.environ[VARIABLE]))
    public = _public_url(None)
    return Launch(room_address=public, public_url=public)


def _public_url(given: str | None) -> str | None:
    typed = given or os.environ.get(PUBLIC_URL_VARIABLE)
    return public_address(typed) if typed else None


def launch(
    source: str | None,
    options: dict[str, Any],
    *,
    port: int | None = None,
    host: str = "127.0.0.1",
    public_url: str | None = None,
    share: bool = False,
    no_browser: bool = False,
) -> None:
    public = _public_url(public_url)
    bound, port = _free_address(host, port)
    if public or bound.is_loopback:
        room = [public] if public else []
    else:
        room = [url_of(each, port) for each in (own_addresses() if bound.is_unspecified else [host])]
    is_file = source is not None and not source.startswith("sample:")
    settings = Launch(
        source,
        options,
        address=url_of("localhost" if bound.is_unspecified else host, port),
        room_address=next(iter(room), None),
        other_addresses=room[1:],
        public_url=public,
        is_shared=share or not (room and is_file),
        host_key=secrets.token_urlsafe(16) if room else None,
        opens_browser=not (no_browser or public),
    )
    config = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    if not public and host not in ("127.0.0.1", "localhost", "::1"):
        config["server.allowedHosts"] = "*" if room else host
    os.environ[VARIABLE] = json.dumps(asdict(settings))
    _serve(["run", str(APP), *(f"--{name}={value}" for name, value in config.items())])


def _serve(arguments: list[str]) -> None:
    """Runs `python -m streamlit` in this process, which may already have spent a second on pandas."""
    sys.argv[1:] = arguments
    # The collector would take a quarter of the time to import. The server turns it on once it is ready.
    gc.collect()
    gc.disable()
    try:
        runpy.run_module("streamlit", run_name="__main__")
    except SystemExit as stop:
        # The server has stopped and holds nothing to save, so the threads of its pages are not waited for.
        sys.stdout.flush()
        os._exit(stop.code if isinstance(stop.code, int) else 0)


def _free_address(host: str, port: int | None) -> tuple[ipaddress.IPv4Address | ipaddress.IPv6Address, int]:
    if port is not None and not 0 < port < 65536:
        raise InputError("The port must be a number from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            with socket.create_server((host, candidate), family=family) as probe:
                return ipaddress.ip_address(probe.getsockname()[0]), candidate
        except OSError as error:
            reason = (
                os.strerror(error.errno) if error.errno and error.errno > 0 else "the address is not known"
            )
    raise InputError(
        f"The app cannot listen on {host}, port {candidate}: {reason.lower()}. Choose another.",
        "port",
        "host",
    )
