"""Column names: made unique, and matched with names that the user or an earlier file gave."""

import unicodedata
from collections.abc import Collection, Sequence

from ..messages import InputError
from ..wording import quoted
from .cells import PADDING
from .spellings import category_key


def tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).strip(PADDING).split())
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] == '"' else name


def unique_names(names: Sequence[str]) -> list[str]:
    """A blank name becomes "column 3", and a second "age" becomes "age (2)"."""
    reserved = set(names)
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = base = given or f"column {position}"
        copy = 1
        while name in taken or (name != given and name in reserved):
            copy += 1
            name = f"{base} ({copy})"
        taken[name] = None
    return list(taken)


def match_names(wanted: Collection[str], names: Sequence[str], purpose: str) -> dict[str, str]:
    """Map each wanted name to the table's own: the same, or else equal but for case and padding."""
    exact, loose = set(names), dict[str, list[str]]()
    for name in names:
        if name not in wanted:
            loose.setdefault(name_key(name), []).append(name)
    found = {}
    for name in wanted:
        fits = [name] if name in exact else loose.pop(name_key(name), [])
        if len(fits) > 1:
            raise InputError(
                f"Columns {quoted(fits)} could each be {quoted(name)}. Rename all but one.", code="no-column"
            )
        if fits:
            found[name] = fits[0]
    if missing := [name for name in wanted if name not in found]:
        raise InputError(
            f"The table has no column {quoted(missing)}, {purpose}. Its columns are {quoted(names, 30)}.",
            code="no-column",
        )
    return found


def name_key(name: str) -> str:
    """Equal for two names that differ only in case, padding or how an accent is encoded."""
    return category_key(tidy_name(str(name)))
