"""WebM, QuickTime and GIF: frames stream through one encoder as they are drawn."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from talkinghead.arrays import Pixels
from talkinghead.excerpt import frame_at
from talkinghead.export.job import Job
from talkinghead.export.streams import encode_sound, frames_input, raw, sound_bit_rate, to_bt709
from talkinghead.export.subtitles import caption_stream
from talkinghead.ffmpeg import local, run_ffmpeg

VP9 = {
    "draft": ("-deadline", "realtime", "-cpu-used", "8", "-crf", "36"),
    "standard": ("-deadline", "realtime", "-cpu-used", "7", "-crf", "24"),
    "best": ("-deadline", "good", "-cpu-used", "3", "-crf", "18"),
}
GIF_MAX_FPS = 50
"""Browsers play anything faster at 10."""
_PALETTE_FRAMES = 8


def write_webm(job: Job, path: Path) -> None:
    pixels = "yuva420p" if job.whole_film.has_alpha else "yuv420p"
    codec = ["-c:v", "libvpx-vp9", *VP9[job.options.quality], "-b:v", "0", "-row-mt", "1"]
    sound = ["-ar", "48000", "-c:a", "libopus", "-b:a", sound_bit_rate(job), "-f", "webm"]
    _write(job, path, [*to_bt709(pixels), *codec, "-auto-alt-ref", "0"], sound, "webvtt")


def write_mov(job: Job, path: Path) -> None:
    pixels, profile = ("yuva444p10le", "4") if job.whole_film.has_alpha else ("yuv422p10le", "3")
    # At a fixed quantizer prores_ks skips its search, which is most of its time.
    codec = ["-c:v", "prores_ks", "-profile:v", profile, "-qscale:v", "4", "-vendor", "apl0"]
    sound = ["-c:a", "pcm_s24le", "-f", "mov"]
    _write(job, path, [*to_bt709(pixels), *codec], sound, "mov_text")


def write_gif(job: Job, path: Path) -> None:
    """One palette, from a sample of frames: colours do not flicker and memory stays flat."""
    source = frames_input(job.options.size, job.tracks.fps)
    slower = f"fps={GIF_MAX_FPS}" if job.tracks.fps > GIF_MAX_FPS else "null"
    # An ordered dither stays put from frame to frame, so still parts cost nothing.
    mapping = f"[0]{slower}[v];[v][1]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
    with tempfile.TemporaryDirectory() as folder:
        palette = local(Path(folder, "palette.png"))
        run_ffmpeg([*source, "-vf", "palettegen", "-update", "1", palette], raw(_sample(job)))
        arguments = [*source, "-i", palette, "-filter_complex", mapping, "-f", "gif", local(path)]
        run_ffmpeg(arguments, raw(job.pictures()))


def _write(job: Job, path: Path, video: list[str], sound: list[str], caption_codec: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sound_file = Path(folder, "sound")
        encode_sound(job, job.sound(), sound, sound_file)
        inputs = [*frames_input(job.options.size, job.tracks.fps), "-i", local(sound_file)]
        captions = caption_stream(job, Path(folder), caption_codec)
        arguments = [*inputs, *captions, *video, "-c:a", "copy", local(path)]
        run_ffmpeg(arguments, raw(job.pictures()))


def _sample(job: Job) -> Iterator[Pixels]:
    """Yield frames spread over the film, and some of every different shot and scene."""
    tracks, stage = job.tracks, job.workshop.stage(job.options)
    shots_s = {(shot.kind, shot.actors): shot.start_s for shot in tracks.shots}
    changes_s = [*shots_s.values(), *(scene.start_s for scene in tracks.scenes)]
    spread = np.linspace(0, tracks.frame_count - 1, _PALETTE_FRAMES).round().astype(int).tolist()
    for frame in sorted({*spread, *(frame_at(start_s, tracks.fps) for start_s in changes_s)}):
        yield from job.whole_film.frames(stage, job.frames[frame : frame + 1])
