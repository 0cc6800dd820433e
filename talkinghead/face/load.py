"""From a face's settings to the face."""

from functools import lru_cache

from talkinghead.face.human.face import HumanFace
from talkinghead.face.model import Face
from talkinghead.limits import MAX_ACTORS
from talkinghead.tracks import FaceSettings


def load_face(settings: FaceSettings) -> Face:
    """Return the face that the settings describe. It is built when first used, and kept."""
    return _load(tuple(sorted(settings.items())))


@lru_cache(maxsize=MAX_ACTORS)
def _load(settings: tuple[tuple[str, str | float], ...]) -> Face:
    return HumanFace(dict(settings))
