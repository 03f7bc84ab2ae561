"""Caches a few values derived from an object, for as long as that object lives."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache

Result = TypeVar("Result")

_caches: WeakKeyDictionary[Any, LRUCache[Hashable, Any]] = WeakKeyDictionary()
_lock = threading.Lock()


def cached(owner: object, key: Hashable, compute: Callable[[], Result]) -> Result:
    """The value of `compute()`, kept under `key`. It must not refer to `owner`, or neither is ever freed."""
    with _lock:
        cache = _caches.setdefault(owner, LRUCache(24))
        if key in cache:
            return cache[key]
    value = compute()
    with _lock:
        cache[key] = value
    return value
