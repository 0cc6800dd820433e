"""Reading users' text files, and writing outputs whole or not at all."""

import errno
import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

from talkinghead.errors import TalkingHeadError
from talkinghead.limits import MAX_SCRIPT_BYTES

_ABANDONED_S = 3600
"""A run that is alive writes to its scratch file far more often than this."""


def read_bytes(path: Path, *, limit_bytes: int = MAX_SCRIPT_BYTES) -> bytes:
    """Return a user's file, refusing one that is missing, unreadable or past the limit."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # A pipe's is 0.
            too_large = size > limit_bytes
            data = b"" if too_large else file.read((size or limit_bytes) + 1)
    except OSError as error:
        raise TalkingHeadError(f"{path}: cannot read it: {error.strerror}") from error
    if too_large or len(data) > limit_bytes:
        raise TalkingHeadError(f"{path}: larger than the limit of {limit_bytes / 1e6:g} MB")
    return data


def read_text(path: Path, *, limit_bytes: int = MAX_SCRIPT_BYTES) -> str:
    """Return a user's text file in any common encoding, with every line end as a newline."""
    from bs4 import UnicodeDammit

    data = read_bytes(path, limit_bytes=limit_bytes)
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text or text.startswith("%PDF-"):
        raise TalkingHeadError(f"{path}: not a text file; save it as plain text (UTF-8)")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, with its suffix, that replaces it on success."""
    scratch = path.with_name(f".part-{uuid4().hex[:12]}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's refusals while writing `path` into messages."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = "free some space and run again" if full else "choose another place for it"
        cause = error.strerror or error
        raise TalkingHeadError(f"{path}: cannot write it: {cause}; {remedy}") from error


@lru_cache(maxsize=256)
def clear_leftovers(folder: Path) -> None:
    """Delete the scratch files of runs that were killed. It looks once in each folder."""
    for path in folder.glob(f".part-{'[0-9a-f]' * 12}.*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_S:
                path.unlink()


def check_writable(path: Path) -> None:
    """Refuse, before slow work and leaving nothing behind, a place where no file can be made."""
    with explained(path):
        if path.is_dir():
            raise TalkingHeadError(f"{path}: it is a folder; name a file in it")
        if path.exists() and not os.access(path, os.W_OK):
            raise TalkingHeadError(f"{path}: it is read-only; choose another name")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()


def file_digest(path: Path) -> str:
    """Return a digest of a file's contents. It is read again only if it has changed."""
    status = path.stat()
    return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=256)
def _digest(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
