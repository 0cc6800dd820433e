"""What the page may ask. A request is a Struct whose `answer` is JSON data, or a JPEG's bytes."""

from typing import Any

import msgspec

from talkinghead.studio.state import Studio


class Request(msgspec.Struct, forbid_unknown_fields=True):
    def answer(self, studio: Studio) -> Any:
        raise NotImplementedError
