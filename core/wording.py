"""Numbers as they are written in sentences."""

import math
from collections.abc import Iterable, Sequence

UNDEFINED = "undefined"


def amount(value: float | None) -> str:
    """A count or a cost: whole where it is whole or large, else with the decimals that matter."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if abs(value) >= 1000 or value == round(value):
        return f"{round(value):,}"
    return f"{value:.2f}" if abs(value) >= 1 else f"{value:.3g}"


def percent(value: float | None, decimals: int = 1) -> str:
    if value is None or math.isnan(value):
        return UNDEFINED
    return f"{value * 100:.2g}%" if 0 < abs(value) < 0.01 else f"{value:.{decimals}%}"


def share_text(value: float | None) -> str:
    """A share as it would be typed."""
    return "" if value is None else f"{value * 100:.10g}%"


def decimal(value: float | None, decimals: int = 3) -> str:
    return UNDEFINED if value is None or math.isnan(value) else f"{value:.{decimals}f}"


def ratio_text(value: float | None) -> str:
    if value is None or math.isnan(value):
        return UNDEFINED
    return "no limit" if math.isinf(value) else f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def exact(value: float) -> str:
    """Every digit that the value has, so that it can be typed back in."""
    return repr(float(value)).removesuffix(".0")


def rough(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def counted(count: float, noun: str) -> str:
    return f"{amount(count)} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def cost_against(cost: float, other: float) -> str:
    """Completes "That costs ... flagging nobody"."""
    if math.isclose(cost, other, rel_tol=1e-12, abs_tol=1e-12):
        return "the same as"
    return f"{amount(abs(other - cost))} {'less' if cost < other else 'more'} than"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def duration(seconds: float) -> str:
    """No more exact than an estimate is."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(float(f"{round(seconds / length):.2g}"), unit)
    return counted(max(5, 5 * round(seconds / 5)), "second")


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(0, size) / 1e6:.0f} MB"


_LONGEST = 60


def quoted(words: str | Iterable[str], most: int = 8) -> str:
    """One name or several, in quotes, cut short where they are long or many."""
    every = [words] if isinstance(words, str) else list(words)
    lines = [" ".join(text.split()) for text in every[:most]]
    shown = [f'"{line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"}"' for line in lines]
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return listed(shown)


def as_argument(text: str, placeholder: str) -> str:
    """For an option that she may paste into a shell, where anything but a plain word could be a command."""
    return text if text.replace("_", "").isalnum() else placeholder
