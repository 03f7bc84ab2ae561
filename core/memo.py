"""Keeps a few things derived from an object for as long as that object lives."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache

Result = TypeVar("Result")
_memories: WeakKeyDictionary[Any, LRUCache[Hashable, Any]] = WeakKeyDictionary()
_lock = threading.Lock()


def remember(owner: object, key: Hashable, compute: Callable[[], Result]) -> Result:
    """The result must not refer to `owner`, or neither is ever freed."""
    with _lock:
        memory = _memories.setdefault(owner, LRUCache(24))
        if key in memory:
            return memory[key]
    value = compute()
    with _lock:
        memory[key] = value
    return value
