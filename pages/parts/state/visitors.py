"""Knows one browser from another, and holds each one's tabs in memory."""

import hashlib
import hmac
import math
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from cachetools import Cache, TTLCache

from core.cli.launch import launch_settings
from pages.parts.state.workspace import BYTES_IN_ALL, Workspace

_settings = launch_settings()
# Browsers share cookies between ports, so each app needs a name of its own.
COOKIE = f"thresholdlab_visitor_{urlsplit(_settings.address or '').port or ''}"
IDLE_SECONDS = 2 * 60 * 60 if _settings.is_open_to_room else math.inf
SMALLEST_VISITOR = 2**20
MOST_TABS = 20
JUST_LEFT_SECONDS = 10
_SIGNING_KEY = secrets.token_bytes(32)


def _signed(name: str) -> str:
    return f"{name}.{hmac.new(_SIGNING_KEY, name.encode(), hashlib.sha256).hexdigest()}"


def is_visitor(token: str) -> bool:
    """Only a token that this server made names a visitor, so nobody can choose another's in advance."""
    return hmac.compare_digest(token.encode(), _signed(token.partition(".")[0]).encode())


def new_visitor() -> str:
    return _signed(secrets.token_hex(16))


@dataclass
class Visitor:
    is_host: bool = False
    tabs: list[Workspace] = field(default_factory=list)  # the last used is last

    def tab_of(self, session: str) -> Workspace | None:
        return next((tab for tab in tuple(self.tabs) if tab.session == session), None)

    def open_tab(self, session: str, name: str | None, is_open: Callable[[str], bool]) -> Workspace:
        """A reload takes up the tab that the address names. Any other starts from a copy."""
        with _lock:
            closed = [tab for tab in self.tabs if not (tab.session and is_open(tab.session))]
            tab = next((tab for tab in self.tabs if tab.name == name), None)
            if tab is None or tab not in closed:
                # An address typed over a tab names none, but that tab has just closed.
                left = [each for each in closed if time.monotonic() - each.seen_at < JUST_LEFT_SECONDS]
                source = tab or max(left or self.tabs[-1:], key=lambda each: each.seen_at, default=None)
                tab = source.fork() if source else Workspace(is_host=self.is_host)
                if len(self.tabs) >= MOST_TABS:
                    self.tabs.remove((closed or self.tabs)[0])
                self.tabs.append(tab)
            else:
                tab.links = tab.last_links()
            tab.session = session
            return tab

    def size(self) -> int:
        sizes = {held: size for tab in self.tabs for held, size in tab.sizes().items()}
        return min(BYTES_IN_ALL, SMALLEST_VISITOR + sum(sizes.values()))


_visitors: TTLCache[str, Visitor] = TTLCache(BYTES_IN_ALL, IDLE_SECONDS, getsizeof=Visitor.size)
_lock = threading.RLock()


def visitor_named(token: str) -> Visitor:
    with _lock:
        return _visitors.get(token) or _visitors.setdefault(token, Visitor())


def note_use(token: str, tab: Workspace) -> None:
    """Stores the visitor again, which renews the expiry and the size. The longest idle are evicted."""
    with _lock:
        visitor = visitor_named(token)
        visitor.tabs = sorted(visitor.tabs, key=lambda other: other is tab)
        _visitors[token] = visitor


def every_tab() -> list[Workspace]:
    with _lock:
        # Read past the cache, which would take a look for a use and let the wrong visitor make room.
        return [tab for token in _visitors for tab in Cache.__getitem__(_visitors, token).tabs]


def forget_idle() -> None:
    with _lock:
        _visitors.expire()
