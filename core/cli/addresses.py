"""The addresses by which others reach the app."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from ..messages import InputError

# Adapters that lead to containers, virtual machines and tunnels, as Linux, macOS and Windows name them.
VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|utun|tun|tap|wg|zt|cni|lxc|lxd)"
    r"|vmware|virtualbox|hyper-v|wsl|vpn|tailscale|zerotier|bluetooth|\*",
    re.IGNORECASE,
)
# Windows calls VirtualBox's adapter "Ethernet 2", so it is known by its network.
VIRTUALBOX = ipaddress.ip_network("192.168.56.0/24")
USUAL_PORT = {"http": 80, "https": 443}


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def own_addresses() -> list[str]:
    """This machine's addresses, likeliest first. They come from its network cards, so no packet is sent."""
    import psutil

    cards = psutil.net_if_stats()
    is_virtual = {
        entry.address: bool(VIRTUAL.search(name)) or ipaddress.ip_address(entry.address) in VIRTUALBOX
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET
        and name in cards
        and cards[name].isup
        and not entry.address.startswith(("127.", "169.254."))
    }
    # The virtual ones stay on the list: a hotspot, or a switch shared with Hyper-V, is one of them.
    return sorted(is_virtual, key=is_virtual.__getitem__) or [socket.gethostname()]


def public_address(typed: str) -> str:
    """The address as a browser writes it: in lower case, with no default port and no slash at the end."""
    try:
        url = urlsplit(typed.strip())
        host = (url.hostname or "").encode("idna").decode()
        port = "" if url.port in (None, USUAL_PORT[url.scheme]) else f":{url.port}"
        is_plain = re.fullmatch(r"[\w.:-]+", host) and re.fullmatch(r"(/[\w.~@-]+)*/?", url.path, re.ASCII)
        if url.scheme in USUAL_PORT and is_plain and not (url.query or url.fragment or url.username):
            return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port}{url.path.rstrip('/')}"
    except (KeyError, ValueError):
        pass
    text = "The public address must be whole and plain, such as https://example.org/thresholdlab."
    raise InputError(text, "public_url")
