"""A user's own words, as a message shows them."""

from collections.abc import Iterable

from ..wording import listed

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
