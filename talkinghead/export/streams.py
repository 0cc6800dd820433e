"""What the video formats share: raw frames and sound as ffmpeg's inputs, and BT.709 colour."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from talkinghead.arrays import Floats, Pixels
from talkinghead.export.job import Job
from talkinghead.ffmpeg import local, run_ffmpeg
from talkinghead.options import exact_fps

VIDEO_SOUND_RATES_HZ = (44100, 48000)
"""What editors and phones expect. Sound at any other rate is resampled to the second."""
VIDEO_CHANNELS = (1, 2, 6)
"""Mono, stereo and 5.1. Any other number is a recorder's microphones, which are mixed to one."""


def frames_input(size: tuple[int, int], fps: float) -> list[str]:
    return [
        *("-f", "rawvideo", "-pixel_format", "rgba", "-video_size", f"{size[0]}x{size[1]}"),
        *("-framerate", str(exact_fps(fps)), "-i", "pipe:0"),
    ]


def sound_input(rate_hz: int, channels: int) -> list[str]:
    return ["-f", "f32le", "-ar", str(rate_hz), "-ac", str(channels), "-i", "pipe:0"]


def to_bt709(pixel_format: str) -> list[str]:
    """Return the arguments that convert to BT.709 and say so. ffmpeg's default is BT.601."""
    convert = f"scale=out_color_matrix=bt709:out_range=tv:flags=area,format={pixel_format}"
    tags = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
    return ["-filter_threads", "1", "-vf", f"{convert},{tags}"]


def raw(arrays: Iterable[Pixels] | Iterable[Floats]) -> Iterator[memoryview]:
    return (np.ascontiguousarray(array).data.cast("B") for array in arrays)


def encode_sound(job: Job, blocks: Iterable[Floats], codec: Sequence[str], path: Path) -> None:
    """Encode the job's sound, whole, so that no join can click."""
    rate_hz, channels = job.soundtrack.rate_hz, _video_channels(job)
    if channels != job.soundtrack.channels:
        blocks = (block.mean(axis=1) for block in blocks)
    video_rate_hz = rate_hz if rate_hz in VIDEO_SOUND_RATES_HZ else VIDEO_SOUND_RATES_HZ[-1]
    source = sound_input(rate_hz, channels)
    run_ffmpeg([*source, "-ar", str(video_rate_hz), *codec, local(path)], raw(blocks))


def sound_bit_rate(job: Job) -> str:
    """Return enough that nothing is heard to be lost; a recording gets more than a voice needs."""
    return f"{(160 if job.soundtrack.recordings else 80) * _video_channels(job)}k"


def _video_channels(job: Job) -> int:
    return job.soundtrack.channels if job.soundtrack.channels in VIDEO_CHANNELS else 1
