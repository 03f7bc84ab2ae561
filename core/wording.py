"""Numbers and names as they are written in sentences."""

import math
import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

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
    if decimals == 1 and 0.9995 < value < 1 - 1e-12:  # it must not look like everything
        return ">99.9%"
    return f"{value * 100:.2g}%" if 0 < abs(value) < 0.01 else f"{value:.{decimals}%}"


def percent_beside(share: float, limit: float) -> str:
    """A share with enough decimals that it does not look equal to a limit that it is not."""
    if percent(share) != percent(limit) or math.isclose(share, limit):
        return percent(share)
    return next(text for places in range(2, 12) if (text := f"{share:.{places}%}") != f"{limit:.{places}%}")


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


def listed(items: Sequence[str], word: str = "and", most: int | None = None) -> str:
    """As in "a, b and c". Those past the first `most` are only counted."""
    if most and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(name: str, most: int = 32) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    return name if len(name) <= most else f"{name[: (most - 1) // 2]}…{name[-(most // 2) :]}"


def cost_against(cost: float, other: float) -> str:
    """Completes "That costs ... flagging nobody"."""
    if math.isclose(cost, other, rel_tol=1e-12, abs_tol=1e-12):
        return "the same as"
    return f"{amount(abs(other - cost))} {'less' if cost < other else 'more'} than"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def duration(seconds: float) -> str:
    """An estimated time, rounded."""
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
    """An option's value that is safe to paste into a shell: a plain word, or else the placeholder."""
    return text if text.replace("_", "").isalnum() else placeholder


def about(value: float, digits: int = 3) -> str:
    """A number in a sentence, without the later digits that would be noise."""
    return UNDEFINED if math.isnan(value) else f"{float(f'{value:.{digits}g}') + 0.0:,.15g}"


def rough_percent(value: float) -> str:
    """A share in a sentence: a whole percentage, unless it is near 0% or 100%."""
    return percent(value, 0 if 0.095 <= value < 0.99 or value in (0, 1) else 1)


def count_text(rows: float) -> str:
    """A number of rows. Weights can give it decimals, which say nothing once it is large."""
    return amount(math.floor(rows + 0.5) if rows >= 100 else rows)


def span(interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    write = about if write is amount else write  # an interval's ends deserve no cents
    return "no interval" if interval is None else f"{write(interval[0])} to {write(interval[1])}"


def bracketed(value: float, interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    """A value and its interval, as in "80% (72% to 86%)"."""
    return write(value) if math.isnan(value) else f"{write(value)} ({span(interval, write)})"


def distinct_texts(
    values: Iterable[float], whole: Container[float] = (), fewest_digits: int = 3
) -> list[str]:
    """Each value in the fewest digits that tell them all apart. Integers and those in `whole` keep all."""
    numbers = [float(value) for value in values]
    for digits in range(fewest_digits, 18):
        short = [x if x.is_integer() or x in whole else float(f"{x:.{digits}g}") for x in numbers]
        if len(set(short)) == len(set(numbers)):
            break
    return list(map(exact, short))


def p_text(p: float | None) -> str:
    return "under 0.001" if p is not None and p < 0.001 else decimal(p)


def option_text(name: str, value: object) -> str:
    """An option with its value, as a Note names one. True is a switch, and a tuple is COLUMN=VALUE."""

    def argument(text: str, placeholder: str) -> str:
        return text if re.fullmatch(r"-?[0-9.]+(e[+-]?[0-9]+)?", text) else as_argument(text, placeholder)

    if value is True:
        return name
    if isinstance(value, tuple):
        return f"{name} {argument(value[0], 'COLUMN')}={argument(value[1], 'VALUE')}"
    is_label = name in ("positive", "skip_class", "test_value")
    return f"{name} {argument(str(value), 'VALUE' if is_label else 'COLUMN')}"


def encodable(text: str, stream: Any) -> str:
    """The text, with an escape such as \\u05d0 for any character that the stream's encoding lacks."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    if not encoding.lower().startswith(("utf", "cp125")):  # these have curly quotes and dashes
        text = text.translate(str.maketrans({"“": '"', "”": '"', "’": "'", "–": "-", "…": "..."}))
    return text.encode(encoding, "backslashreplace").decode(encoding)


def more_text(count: float, noun: str = "positive") -> str:
    """Such as "about 120 more positives"."""
    rounded = max(1, round(float(f"{count:.2g}")))
    return f"about {rounded:,} more {noun}{'s' if rounded > 1 else ''}"
