"""Results kept on disk under a digest of everything that they depend on."""

import hashlib
from collections.abc import Callable

from talkinghead.files import written_whole
from talkinghead.resources import cache_folder


def remember(kind: str, key: object, make: Callable[[], bytes]) -> bytes:
    """Return the bytes stored for `repr(key)`, making and storing them if there are none."""
    path = cache_folder() / kind / hashlib.sha256(repr(key).encode()).hexdigest()
    if path.is_file():
        return path.read_bytes()
    data = make()
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as scratch:
        scratch.write_bytes(data)
    return data
