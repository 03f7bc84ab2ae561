"""Frames as one flat list in which nothing is said twice. `unpack` in web/player.js undoes it."""

import json
import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

# Far enough off any plot to give a line its direction, and near enough for a browser to draw.
FURTHEST = 1e5


def pooled(whole: Any) -> list[Any]:
    """Each list or record is an entry, and stands in others as [its position]. The last is `whole`."""
    pool: list[Any] = []
    by_text: dict[str, int] = {}
    by_identity: dict[int, int] = {}

    def refer(value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in by_identity:
            entry = entry_for(value)
            position = by_identity[id(value)] = by_text.setdefault(json.dumps(entry), len(pool))
            if position == len(pool):
                pool.append(entry)
        return [by_identity[id(value)]]

    def entry_for(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return [_short(number) for number in value.clip(-FURTHEST, FURTHEST).tolist()]
        if is_dataclass(value):
            return {name: refer(part) for name, part in vars(value).items() if not _is_unset(part)}
        if isinstance(value, dict):
            return {name: refer(part) for name, part in value.items()}
        return [refer(part) for part in value]

    refer(whole)
    return pool


def _is_unset(value: Any) -> bool:
    return value is None or value is False or (isinstance(value, str) and not value)


def _short(number: float) -> float | None:
    if math.isnan(number):
        return None
    rounded = float(f"{number:.4g}")
    return int(rounded) if rounded.is_integer() else round(rounded, 6)
