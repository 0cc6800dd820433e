"""Opens a capture of either kind, by what is in it."""

import csv
from functools import lru_cache
from pathlib import Path

from talkinghead.errors import TalkingHeadError
from talkinghead.files import file_digest, read_text
from talkinghead.interchange import fap, live_link
from talkinghead.interchange.take import MAX_CAPTURE_BYTES, Take


def read_capture(path: Path) -> Take:
    """Return a Live Link Face or FAP file's motion. It is read again only if it has changed."""
    try:
        return _read(path, file_digest(path))
    except OSError as error:
        raise TalkingHeadError(f"{path}: cannot read it: {error.strerror}") from error
    except csv.Error as error:
        raise TalkingHeadError(f"{path}: its table is damaged: {error}") from error


@lru_cache(maxsize=16)
def _read(path: Path, _digest: str) -> Take:
    text = read_text(path, limit_bytes=MAX_CAPTURE_BYTES)
    if live_link.is_live_link(text):
        return live_link.read(path, text)
    if fap.is_fap(text):
        return fap.read(path, text)
    raise TalkingHeadError(
        f"{path}: not a capture: Live Link Face's CSV starts 'Timecode,BlendShapeCount',"
        " and a FAP file like '2.1 name 25 100'"
    )
