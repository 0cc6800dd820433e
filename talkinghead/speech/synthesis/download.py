"""Fetches a voice's files from the Hugging Face hub, whole and verified or not at all."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from talkinghead.errors import TalkingHeadError
from talkinghead.files import written_whole

_HUB = "https://huggingface.co"
_CONNECT_TIMEOUT_S = 10
_STALL_TIMEOUT_S = 120
_CHUNK_BYTES = 1 << 20


def hub_url(repository: str, file: str) -> str:
    """Return a file's address, on the mirror that HF_ENDPOINT names if it is set."""
    hub = (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")
    return f"{hub}/{repository}/resolve/main/{file}"


def download(url: str, target: Path, sha256: str, received: Callable[[int], None]) -> None:
    """Save `url` as `target`, calling `received` with the bytes so far."""
    import requests

    digest = hashlib.sha256()
    timeouts = (_CONNECT_TIMEOUT_S, _STALL_TIMEOUT_S)
    with written_whole(target) as scratch:
        try:
            with requests.get(url, stream=True, timeout=timeouts) as reply:
                reply.raise_for_status()
                with scratch.open("wb") as file:
                    for chunk in reply.iter_content(_CHUNK_BYTES):
                        file.write(chunk)
                        digest.update(chunk)
                        received(file.tell())
        except requests.HTTPError as error:
            raise TalkingHeadError(f"the server answered {reply.status_code}") from error
        except requests.exceptions.SSLError as error:
            raise TalkingHeadError("the server's certificate is not trusted") from error
        except requests.RequestException as error:
            raise TalkingHeadError("the connection failed") from error
        if digest.hexdigest() != sha256:
            raise TalkingHeadError("what arrived does not have the expected checksum")
