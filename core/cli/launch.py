"""Starts the app's server, and tells it what to open."""

import ipaddress
import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import webbrowser
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..messages import InputError

VARIABLE = "THRESHOLDLAB_LAUNCH"
APP = Path(__file__).resolve().parents[2] / "app.py"
USUAL_PORTS = range(8501, 8601)


@dataclass(frozen=True)
class Launch:
    source: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    address: str | None = None
    room_address: str | None = None
    is_shared: bool = True  # whether every visitor may see `source`
    host_key: str | None = None  # good for one visit, which makes that browser the host's
    opens_browser: bool = False

    @property
    def is_open_to_room(self) -> bool:
        return self.room_address is not None

    def announce(self) -> None:
        if self.address is None:
            return
        own = f"{self.address}/?host_key={self.host_key}" if self.host_key else self.address
        lines = [f"Threshold Lab is running at {self.address}"]
        if self.room_address:
            lines.append(f"Address for the room: {self.room_address}")
        if not self.is_shared:
            lines.append(f"Visitors start on a sample. Your file opens, in one browser only, at {own}")
        print(*lines, "Press Ctrl+C to stop.", sep="\n", flush=True)
        if self.opens_browser:
            threading.Timer(0.3, webbrowser.open, [own]).start()


def launch_settings() -> Launch:
    return Launch(**json.loads(os.environ.get(VARIABLE, "{}")))


def launch(
    source: str | None,
    options: dict[str, Any],
    *,
    port: int | None = None,
    host: str = "127.0.0.1",
    share: bool = False,
    no_browser: bool = False,
) -> None:
    bound, port = _free_place(host, port)
    is_local = bound.is_loopback
    is_file = source is not None and not source.startswith("sample:")
    settings = Launch(
        source,
        options,
        address=_url("localhost" if bound.is_unspecified else host, port),
        room_address=None if is_local else _url(_own_address() if bound.is_unspecified else host, port),
        is_shared=is_local or share or not is_file,
        host_key=None if is_local else secrets.token_urlsafe(16),
        opens_browser=not no_browser,
    )
    config = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    if host not in ("127.0.0.1", "localhost", "::1"):
        config["server.allowedHosts"] = host if is_local else "*"
    # -P keeps the working folder off the path, where a user's own "core" or "pages" would hide ours.
    command = [
        sys.executable,
        "-P",
        "-m",
        "streamlit",
        "run",
        str(APP),
        *(f"--{name}={value}" for name, value in config.items()),
    ]
    environment = {**_thread_limits(settings), **os.environ, VARIABLE: json.dumps(asdict(settings))}
    if os.name == "nt":
        sys.exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)


def _thread_limits(settings: Launch) -> dict[str, str]:
    """Idle BLAS threads spin, and in a room no student's fit may take more than half of the cores."""
    half = str(max(1, (os.cpu_count() or 1) // 2))
    in_a_room = {"LOKY_MAX_CPU_COUNT": half, "OMP_NUM_THREADS": half} if settings.is_open_to_room else {}
    return {"OPENBLAS_NUM_THREADS": "1", **in_a_room}


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _free_place(host: str, port: int | None) -> tuple[ipaddress.IPv4Address | ipaddress.IPv6Address, int]:
    if port is not None and not 0 < port < 65536:
        raise InputError("The port must be a number from 1 to 65535.")
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            with socket.create_server(
                (host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ) as probe:
                return ipaddress.ip_address(probe.getsockname()[0]), candidate
        except OSError as error:
            reason = (
                os.strerror(error.errno) if error.errno and error.errno > 0 else "the address is not known"
            )
    raise InputError(
        f"The app cannot listen on {host}, port {candidate}: {reason.lower()}. Choose another --port or"
        " --host."
    )


def _own_address() -> str:
    """Read from the network cards, so that no packet is sent to find it."""
    import psutil

    cards = psutil.net_if_stats()
    addresses = [
        (name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "utun", "tun")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET
        and name in cards
        and cards[name].isup
        and not entry.address.startswith(("127.", "169.254."))
    ]
    return min(addresses, key=lambda pair: pair[0])[1] if addresses else socket.gethostname()
