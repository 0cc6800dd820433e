"""Reading users' text files, and writing outputs whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from talkinghead.errors import TalkingHeadError
from talkinghead.limits import MAX_SCRIPT_BYTES


def read_bytes(path: Path, *, limit_bytes: int = MAX_SCRIPT_BYTES) -> bytes:
    """Return a user's file, refusing one that is missing, unreadable or past the limit."""
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit_bytes
            data = b"" if too_large else file.read(limit_bytes + 1)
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
