"""Keeps OpenGL and the faces loaded from one job to the next."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

import numpy as np

from talkinghead.options import Options
from talkinghead.tracks import ActorTrack, FaceSettings, Shot, Tracks

if TYPE_CHECKING:
    from talkinghead.render.stage import Stage

_SPECK = np.full((64, 64, 4), 255, np.uint8)


class Workshop:
    """Lends a Stage, which starts on first use. Use it on the main thread, in a `with` block."""

    def __init__(self) -> None:
        self._opened = ExitStack()
        self._stage: Stage | None = None
        self._quality = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def stage(self, options: Options) -> Stage:
        """Return the Stage for these options. One for another quality is closed."""
        if self._stage is None or options.quality != self._quality:
            from talkinghead.render.stage import Stage

            self.close()
            self._stage = self._opened.enter_context(Stage(options.quality))
            self._quality = options.quality
        self._stage.shading = options.shading
        return self._stage

    def warm_up(self, options: Options, face: FaceSettings) -> None:
        """Load a face and compile its shaders, by drawing it once, very small."""
        actors, shots = {"": ActorTrack(face, {})}, (Shot("close", ("",), 0.0),)
        next(self.stage(options).frames(Tracks(options.fps, 1, actors, shots), range(1), _SPECK))

    def close(self) -> None:
        self._stage = None
        self._opened.close()
