"""Writing files so that a failure leaves no half file and harms no existing one."""

import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..messages import InputError

CHECKSUM = "# By this checksum, Threshold Lab knows a file of its own that it may replace: "


def check_destinations(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    taken = [path for path in inputs if os.path.exists(path)]
    written = set()
    for path in paths:
        exists, place = os.path.exists(path), os.path.realpath(path)
        if exists and any(path.samefile(source) for source in taken):
            raise InputError(f"{path} is an input, and is never written over. Choose another name.")
        if place in written:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        if not os.path.isdir(os.path.dirname(place)) or (exists and not path.is_file()):
            raise InputError(f"{path} cannot be written: it must be a file in a folder that exists.")
        if exists and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only. Choose another name.")
        written.add(place)


def with_checksum(source: str, of: bytes | None = None) -> str:
    """A script whose last line vouches for the rest of it, or for another file."""
    return f"{source}\n{CHECKSUM}{_digest(source.encode() if of is None else of)}\n"


def check_companion(companion: Path, script: Path) -> None:
    """A file that she never named is replaced only if an earlier export wrote it, and it is unchanged."""
    if not companion.is_file():
        return
    try:
        source, _, digest = script.read_bytes().rpartition(f"\n{CHECKSUM}".encode())
        is_ours = (
            digest.strip() == _digest(source if script == companion else companion.read_bytes()).encode()
        )
    except OSError:
        is_ours = False
    if not is_ours:
        raise InputError(f"This export would also write over {companion}. Move that, or choose another name.")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def write_all(contents: Mapping[Path, bytes | str]) -> None:
    """Every file is written beside its place first, and only then are they moved in."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            place = Path(os.path.realpath(path))
            drafts[place] = draft = place.with_name(f".thresholdlab-{secrets.token_hex(6)}.part")
            draft.write_bytes(data.encode() if isinstance(data, str) else data)
            if place.exists():
                shutil.copymode(place, draft)
        for path, draft in drafts.items():
            os.replace(draft, path)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}. Choose another place.") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def as_comments(warnings: Iterable[str], mark: str) -> str:
    """Warnings as lines of comment in SQL or Python. No name in one can end its line."""
    return "".join(f"{mark} Warning: {' '.join(text.split())}\n" for text in warnings)
