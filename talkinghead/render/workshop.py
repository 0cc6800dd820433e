"""Keeps OpenGL and the faces loaded from one job to the next."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from talkinghead.options import Options

if TYPE_CHECKING:
    from talkinghead.render.stage import Stage


class Workshop:
    """Lends a Stage, which starts on first use. Use it on the main thread, in a `with` block."""

    def __init__(self) -> None:
        self._opened = ExitStack()
        self._stage: Stage | None = None
        self._settings: tuple[str, str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def stage(self, options: Options) -> Stage:
        """Return the Stage for these options. One for another quality or shading is closed."""
        settings = options.quality, options.shading
        if self._stage is None or settings != self._settings:
            from talkinghead.render.stage import Stage

            self.close()
            self._stage, self._settings = self._opened.enter_context(Stage(*settings)), settings
        return self._stage

    def close(self) -> None:
        self._stage = None
        self._opened.close()
