"""Writing files so that a failure leaves no half file and harms no existing one."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..messages import InputError


def check_destinations(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    taken = [path for path in inputs if path.exists()]
    written = set()
    for path in paths:
        if path.exists() and any(path.samefile(source) for source in taken):
            raise InputError(f"{path} is an input, and is never written over. Choose another name.")
        if path.resolve() in written:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        if not path.resolve().parent.is_dir() or (path.exists() and not path.is_file()):
            raise InputError(f"{path} cannot be written: it must be a file in a folder that exists.")
        written.add(path.resolve())


def write_all(contents: Mapping[Path, bytes | str]) -> None:
    """Every file is written beside its place first, and only then are they moved in."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            place = path.resolve()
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
