"""Unpack zip and gzip files, tell formats apart by their content, and decode text."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

import charset_normalizer

from ...messages import InputError
from ...wording import quoted
from ..size_limits import check_bytes

Format = Literal["text", "workbook", "parquet"]
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)
_MAX_NESTING = 3
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_NAME = re.compile(
    r"(?i)\.(csv|tsv|tab|data|xls[xmb]?|ods|parquet|gz|"
    r"jsonl|ndjson|arff|rds|rda|rdata|sav|dta|sas7bdat)$"
)
_R_DATA = rb"RD[ABX][23]\n|X\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n"
_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff": "an image",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!": "a RAR archive",
    rb"BZh[1-9]1AY": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"\x28\xb5\x2f\xfd": "a zstd archive",
    rb"(?s).{256}\0ustar": "a tar archive",
    rb"SQLite format": "an SQLite database",
    rb"\x93NUMPY": "a NumPy array",
    rb"ARROW1": "a Feather file",
    rb"\x80[\x02-\x05]": "a pickle, as Python and Orange save",
    _R_DATA: "R data (.rda, .RData or .rds)",
    rb"\$FL[23]|(?s:.{0,200})SPSS PORT FILE": "SPSS data",
    rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01": "Stata data",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "SAS data",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)\b": "a web page or XML",
    rb"version https://git-lfs": "a Git LFS pointer in place of the data",
}


@dataclass(frozen=True)
class Unpacked:
    data: bytes
    format: Format = "text"
    member: str | None = None
    members: tuple[str, ...] = ()


def unpack(data: bytes, member: str | None) -> Unpacked:
    file = Unpacked(data)
    try:
        for _ in range(_MAX_NESTING + 1):
            check_bytes(len(file.data))
            if file.data.startswith(b"\x1f\x8b"):
                file = replace(file, data=_gunzip(file.data))
            elif not file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                return replace(file, format=_format(file.data))
            else:
                archive = zipfile.ZipFile(io.BytesIO(file.data))
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    check_bytes(sum(entry.file_size for entry in archive.infolist()))
                    return replace(file, format="workbook")
                inner = _unzip(archive, None if file.members else member)
                file = replace(file, data=inner.data) if file.members else inner
    except InputError:
        raise
    except ARCHIVE_ERRORS as error:
        raise InputError(
            "The archive is damaged, cut short or packed in an unusual way. "
            "Fetch it again, or unpack it and choose the table inside.",
            code="damaged",
        ) from error
    raise InputError("The file holds archives within archives. Unpack it and choose the table inside.")


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The sheet or zip member with this name, or else the only one with this file name or stem."""
    if wanted in names:
        return wanted
    paths = {name: PurePosixPath(name.strip().casefold()) for name in names}
    fits = [
        name for name, path in paths.items() if wanted.strip().casefold() in (str(path), path.name, path.stem)
    ]
    return fits[0] if len(fits) == 1 else None


def _format(data: bytes) -> Format:
    if data.startswith(b"PAR1") and b"\0" in data[:4096]:
        return "parquet"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    head = _compressed_head(data)
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, head if re.match(_R_DATA, head) else data):
            raise InputError(
                f"The file is {what}, which cannot be read. Save the table as CSV, xlsx or Parquet.",
                code="format",
            )
    return "text"


def _compressed_head(data: bytes) -> bytes:
    """The first bytes inside an xz or bzip2 file, which is how R saves its data. Empty for any other."""
    with suppress(OSError, lzma.LZMAError):
        if data.startswith(b"BZh"):
            return bz2.BZ2Decompressor().decompress(data[:2_000_000], 16)
        if data.startswith(b"\xfd7zXZ"):
            return lzma.LZMADecompressor(memlimit=1 << 28).decompress(data[:2_000_000], 16)
    return b""


def check_is_text(text: bytes) -> None:
    head = text[:4096]
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", head)) > 0.1 * len(head):
        raise InputError(
            "The file is not text, or is UTF-16 without a byte-order mark. Save the table as CSV, "
            "or set the encoding to utf-16-le or utf-16-be.",
            "encoding",
            code="encoding",
        )


def _gunzip(data: bytes) -> bytes:
    # A gzip's stated size wraps at 4 GB, so count first and keep nothing.
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        while stream.read(1 << 22):
            check_bytes(stream.tell())
        size = stream.tell()
        stream.seek(0)
        return stream.read(size)


def _unzip(archive: zipfile.ZipFile, member: str | None) -> Unpacked:
    entries = {
        entry.filename: entry
        for entry in archive.infolist()
        if not entry.is_dir()
        and not any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(entry.filename).parts)
    }
    names = tuple(entries)
    if not names:
        raise InputError("The zip file is empty. Choose one that holds a table.", code="empty")
    chosen = find_name(member or "", names)
    if member and not chosen:
        raise InputError(
            f"The zip file has no {quoted(member)}. Choose one of {quoted(names)}.", code="no-member"
        )
    tables = [name for name in names if _TABLE_NAME.search(name)]
    entry = entries[chosen or max(tables or names, key=lambda name: entries[name].file_size)]
    check_bytes(entry.file_size)
    if entry.flag_bits & 1:
        raise InputError(
            "The zip file has a password. Unpack it and choose the table inside.", code="password"
        )
    with archive.open(entry) as stream:
        return Unpacked(stream.read(entry.file_size + 1), member=entry.filename, members=names)


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the encoding that it had."""
    # A table is not prose, so the library is told to go by what decodes and not by how it reads.
    match = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=[encoding.removesuffix("-sig")] if encoding else _ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        tried = quoted(encoding) if encoding else "UTF-8, UTF-16 or cp1252"
        fix = "Set the encoding, for example to utf-8, cp1252, cp1251, shift_jis or utf-16-le."
        raise InputError(f"The file cannot be read as {tried} text. {fix}", "encoding", code="encoding")
    text = data if match.encoding == "utf_8" else match.output()  # spares a copy
    return text.removeprefix(codecs.BOM_UTF8), codecs.lookup(match.encoding).name
