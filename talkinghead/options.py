"""The settings that every command and API call shares."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal, get_args

from talkinghead.errors import TalkingHeadError, did_you_mean
from talkinghead.limits import MAX_FPS, MAX_RATE, MAX_SIDE_PX, MIN_RATE
from talkinghead.resources import lexicon_table

FilePath = str | os.PathLike[str]
Quality = Literal["draft", "standard", "best"]
Shading = Literal["smooth", "flat", "wireframe"]
Layout = Literal["beside", "inset"]
Captions = Literal["none", "stream", "burn"]

MIN_SIDE_PX = 16
MIN_FPS = 1
_NTSC_RATES = (24, 30, 48, 60, 120)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to perform and film a script. Making one checks it. Paths are from the working folder."""

    face: str | Sequence[str] | None = None
    """A built-in face or an avatar file: one for each actor in turn, or as "ACTOR=FACE"."""
    voice: str | Sequence[str] | None = None
    """A voice's name or a Piper model file, given in the same ways."""
    emotion: str | None = None
    """For lines with none of their own, as in a direction: "joy" or "joy 60%"."""
    shot: str | None = None
    """A name from `lexicon/shots.toml`; with none, the camera cuts by itself."""
    rate: float = 1.0
    """Multiplies every rate of speech."""
    use: FilePath | Sequence[FilePath] = ()
    """Files of definitions to read before the script."""
    seed: int = 0
    fps: float = 30.0
    """29.97 and its kin stand for their exact fractions, such as 30000/1001."""

    # These replace what the script's scenes say.
    background: str | None = None
    lighting: str | None = None
    layout: Layout | None = None
    slide: str | None = None
    logo: str | None = None
    music: str | None = None

    size: tuple[int, int] = (1280, 720)
    """Width and height in pixels."""
    quality: Quality = "standard"
    shading: Shading = "smooth"
    captions: Captions = "none"
    """Captions in a video: as a stream that players can turn off, or burned into the picture."""
    labels: bool = False
    """Show speakers' names, in the picture and in captions."""
    from_s: float = 0.0
    to_s: float | None = None
    cache: bool = True
    """Reuse and keep speech and video segments. Voices and baked faces are kept regardless."""
    jobs: int | None = None
    """How many processes draw; with none, as many as the cores and the length repay."""

    # Mouth cues for 2D tools.
    extended_shapes: str = "GHX"
    """Which of Rhubarb's optional shapes the character has."""
    hold_s: float = 0.05
    """No cue is shorter than this, nor than a frame."""
    preston_blair: bool = False
    """Name the shapes in a `.dat` file MBP, AI, FV and so on."""
    cues_for: str | None = None
    """Whose mouth; with none, that of whoever speaks."""

    def __post_init__(self) -> None:
        if not set(self.extended_shapes.upper()) <= set("GHX"):
            raise TalkingHeadError(f"extended shapes are any of GHX, not '{self.extended_shapes}'")
        if not 0 <= self.hold_s <= 1:
            raise TalkingHeadError("a mouth cue's hold must be from 0 to 1 second")
        if not MIN_FPS <= self.fps <= MAX_FPS:
            raise TalkingHeadError(f"fps {self.fps:g} is past the limits, {MIN_FPS} to {MAX_FPS}")
        if not all(MIN_SIDE_PX <= side <= MAX_SIDE_PX for side in self.size):
            raise TalkingHeadError(
                f"size {self.size[0]}x{self.size[1]} is past the limits,"
                f" {MIN_SIDE_PX} to {MAX_SIDE_PX} pixels a side"
            )
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise TalkingHeadError(
                f"rate {self.rate:g} is past the limits, {MIN_RATE} to {MAX_RATE}"
            )
        if not 0 <= self.from_s < float("inf"):
            raise TalkingHeadError("an excerpt must start at 0 seconds or later")
        if self.to_s is not None and not self.to_s > self.from_s:
            raise TalkingHeadError("an excerpt must end after it starts")
        if self.jobs is not None and self.jobs < 1:
            raise TalkingHeadError("jobs must be 1 or more")
        self._choose("shot", lexicon_table("shots"))
        self._choose("lighting", lexicon_table("lighting"))
        self._choose("layout", get_args(Layout))
        self._choose("quality", get_args(Quality))
        self._choose("shading", get_args(Shading))
        self._choose("captions", get_args(Captions))
        object.__setattr__(self, "fps", float(exact_fps(self.fps)))

    @property
    def use_paths(self) -> list[Path]:
        return as_paths(self.use)

    def _choose(self, option: str, known: Collection[str]) -> None:
        value = getattr(self, option)
        if value is None:
            return
        if value.lower() not in known:
            hint = did_you_mean(value, known) or f"; choose from {', '.join(known)}"
            raise TalkingHeadError(f"unknown {option} '{value}'{hint}")
        object.__setattr__(self, option, value.lower())


def as_paths(paths: FilePath | Sequence[FilePath]) -> list[Path]:
    """Return one path or several as a list."""
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(os.path.expanduser(path)) for path in several]  # noqa: PTH111 (never raises)


def exact_fps(fps: float) -> Fraction:
    """Return a frame rate as the fraction that a video file states: 29.97 is 30000/1001."""
    for whole in _NTSC_RATES:
        if abs(fps - whole / 1.001) < 0.005:
            return Fraction(1000 * whole, 1001)
    return Fraction(fps).limit_denominator(1000)
