"""Short runs of H.264 that are encoded apart and can be joined end to end.

Each starts on a key frame and has no reordered frames, so their bytes need only be concatenated.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from talkinghead.arrays import Pixels
from talkinghead.cache import program_digest
from talkinghead.excerpt import frame_at
from talkinghead.export.streams import frames_input, raw, to_bt709
from talkinghead.ffmpeg import ffmpeg_program, run_ffmpeg
from talkinghead.options import Options
from talkinghead.render.film import Film
from talkinghead.render.workshop import Workshop
from talkinghead.tracks import Tracks

LONGEST_S = 3.0
SHORTEST_S = 0.4
"""Every segment costs a key frame and an encoder's start."""
CUTS_S = (-0.6, 1.2)
"""From a line's start: how far its motion reaches back, and how far the previous line's reaches."""

X264 = {
    "draft": ("ultrafast", "qp=23"),
    "standard": ("superfast", "qp=17:ipratio=2:subme=2:deblock=-2,-2"),
    "best": ("faster", "qp=13:ipratio=2:deblock=-2,-2"),
}
"""A preset and its settings. A fixed quantizer costs two thirds of the CPU of rate control, and
gives every segment the same look. Fine key frames and light deblocking keep the skin's pores."""
_JOINABLE = "bframes=0:stitchable=1:scenecut=0:keyint=infinite:weightp=0:threads=1"


def plan_segments(tracks: Tracks, frames: range) -> list[range]:
    """Divide frames at places that move with the lines, so that an edit leaves the rest alike."""
    shortest = max(round(SHORTEST_S * tracks.fps), 2)
    places = {
        frame_at(line.start_s + cut_s, tracks.fps) for line in tracks.lines for cut_s in CUTS_S
    }
    cuts = [0]
    for place in sorted(places):
        if cuts[-1] + shortest <= place <= tracks.frame_count - shortest:
            cuts.append(place)
    edges = []
    for start, stop in pairwise([*cuts, tracks.frame_count]):
        pieces = -(-(stop - start) // max(round(LONGEST_S * tracks.fps), 4))
        edges += [start + (stop - start) * piece // pieces for piece in range(pieces)]
    # Two key frames in a row would share an id, which H.264 forbids.
    inner = [edge for edge in edges if frames.start + 1 < edge < frames.stop]
    return [range(*pair) for pair in pairwise([frames.start, *inner, frames.stop])]


def encode_segment(
    film: Film, options: Options, workshop: Workshop, on_frame: Callable[[], None] = lambda: None
) -> bytes:
    """Draw a short film while it is encoded, and return it as a bare H.264 stream."""

    def pictures() -> Iterator[Pixels]:
        for picture in film.frames(workshop.stage(options)):
            yield _over_black(picture) if film.has_alpha else picture
            on_frame()

    source = frames_input(film.size, film.tracks.fps)
    preset, settings = X264[options.quality]
    codec = ["-c:v", "libx264", "-preset", preset, "-x264-params", f"{settings}:{_JOINABLE}"]
    arguments = [*source, *to_bt709("yuv420p"), *codec, "-f", "h264", "pipe:1"]
    return run_ffmpeg(arguments, raw(pictures()))


def encoder_identity(options: Options, workshop: Workshop) -> tuple[object, ...]:
    """Return all that shapes a segment's bytes, other than its film."""
    libraries = np.__version__, Image.__version__
    program = Path(ffmpeg_program())
    ffmpeg = program.name, program.is_file() and program.stat().st_size
    renderer = workshop.stage(options).renderer_name
    return program_digest(), libraries, ffmpeg, renderer, options.quality, options.shading


def _over_black(picture: Pixels) -> Pixels:
    premultiplied = Image.fromarray(picture).convert("RGBa")
    return np.frombuffer(premultiplied.tobytes(), np.uint8).reshape(picture.shape)
