"""Reads the sound of any local file that ffmpeg opens, whatever its suffix says."""

import re
import struct
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.errors import TalkingHeadError
from talkinghead.ffmpeg import Ffmpeg, local
from talkinghead.limits import MAX_DURATION_S

BLOCK_SAMPLES = 1 << 16

_AU_HEADER = struct.Struct(">4s5I")
"""Sun's AU is the simplest stream that states its rate and channels."""
_MISSING_END_S = 0.25
"""Codecs pad and trim less than this; a longer shortfall from the stated length is a lost end."""
_CUT_OFF_SIGNS = ("moov atom not found", "partial file", "ended prematurely")


@dataclass(frozen=True)
class Recording:
    """A file's first sound stream."""

    path: Path
    rate_hz: int
    channels: int
    sample_count: int
    fits_16_bits: bool

    @property
    def duration_s(self) -> float:
        return self.sample_count / self.rate_hz


_opened: dict[tuple[Path, int, int], Recording] = {}


def open_recording(path: Path) -> Recording:
    """Check that a file holds whole sound within the limit, and measure it.

    It is decoded once for that, and the answer is kept until the file changes.
    """
    try:
        with path.open("rb") as file:
            head = file.read(12)
        status = path.stat()
    except OSError as error:
        raise TalkingHeadError(f"{path}: cannot read it: {error.strerror}") from error
    if not head:
        raise TalkingHeadError(f"{path}: the file is empty; record or copy it again")
    if _is_cut_off_wav(head, status.st_size):
        raise _cut_off(path)
    key = (path.absolute(), status.st_size, status.st_mtime_ns)
    if key not in _opened:
        _opened[key] = _measure(path)
    return _opened[key]


def decode(
    path: Path, *, rate_hz: int | None = None, block_samples: int = BLOCK_SAMPLES
) -> Generator[Floats, None, None]:
    """Yield a file's sound as float32 blocks, (samples, channels), full but for the last.

    Every channel is kept: a mean would halve the voice of a file with one dead channel.
    """
    recording = open_recording(path)
    resample = ["-ar", str(rate_hz or recording.rate_hz), "-ac", str(recording.channels)]
    with Ffmpeg([*_source(path), *resample, "-f", "f32le", "pipe:1"]) as ffmpeg:
        while data := ffmpeg.output.read(block_samples * recording.channels * 4):
            block = np.frombuffer(data, "<f4").reshape(-1, recording.channels)
            yield np.nan_to_num(block, posinf=0, neginf=0)
        ffmpeg.finish()


def _source(path: Path) -> list[str]:
    # A playlist may name addresses; only files are allowed.
    return ["-protocol_whitelist", "file", "-i", local(path), "-map", "0:a:0"]


def _measure(path: Path) -> Recording:
    as_bytes = ["-t", str(MAX_DURATION_S + 1), "-c:a", "pcm_s8", "-f", "au", "pipe:1"]
    with Ffmpeg([*_source(path), "-map_metadata", "-1", *as_bytes], log_level="info") as ffmpeg:
        header = ffmpeg.output.read(_AU_HEADER.size)
        if len(header) < _AU_HEADER.size:
            ffmpeg.wait()
            raise _unreadable(path, ffmpeg.log())
        _, data_offset, _, _, rate_hz, channels = _AU_HEADER.unpack(header)
        size = _AU_HEADER.size + sum(map(len, iter(lambda: ffmpeg.output.read(1 << 20), b"")))
        failed, log = ffmpeg.wait(), ffmpeg.log()
    fits_16_bits = re.search(r"Stream #0.*Audio:.*, (u8|s16)p?\b", log.split("Output #")[0])
    sample_count = (size - data_offset) // channels
    recording = Recording(path.absolute(), rate_hz, channels, sample_count, bool(fits_16_bits))
    if recording.duration_s > MAX_DURATION_S:
        raise TalkingHeadError(f"{path}: longer than the limit of {MAX_DURATION_S / 3600:g} hours")
    if failed or _lost_its_end(recording, log):
        raise _cut_off(path)
    if not sample_count:
        raise TalkingHeadError(f"{path}: its sound has no length; record or copy it again")
    return recording


def _is_cut_off_wav(head: bytes, file_bytes: int) -> bool:
    """ffmpeg plays what is left of a WAV without a word, so compare the size that it states."""
    if head[:4] != b"RIFF" or head[8:] != b"WAVE":
        return False
    stated_bytes = int.from_bytes(head[4:8], "little")
    is_placeholder = stated_bytes >= 0x7FFF0000  # What programs write while they stream.
    return not is_placeholder and stated_bytes > 1.01 * file_bytes + 64


def _lost_its_end(recording: Recording, log: str) -> bool:
    if any(sign in log for sign in _CUT_OFF_SIGNS):
        return True
    stated = re.search(r"^  Duration: (\d+):(\d+):([\d.]+)", log, re.MULTILINE)
    # A film's length is that of its longest stream, which need not be the sound.
    has_other_streams = re.search(r"Stream #0:1(?!.*attached pic)", log)
    if not stated or has_other_streams or "Estimating duration" in log:
        return False
    hours, minutes, seconds = map(float, stated.groups())
    return recording.duration_s < 0.99 * (3600 * hours + 60 * minutes + seconds) - _MISSING_END_S


def _cut_off(path: Path) -> TalkingHeadError:
    return TalkingHeadError(f"{path}: the file is cut off or damaged; export or copy it again")


def _unreadable(path: Path, log: str) -> TalkingHeadError:
    if any(sign in log for sign in _CUT_OFF_SIGNS) or "Audio:" in log:
        return _cut_off(path)
    if "Input #0" in log:
        return TalkingHeadError(f"{path}: it has no sound track")
    return TalkingHeadError(f"{path}: not a sound file; use WAV, MP3, M4A, FLAC, Ogg or a video")
