"""MP4: segments from the cache or from every core, joined as they are, under one sound track."""

import logging
import math
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path

from talkinghead import cache
from talkinghead.export.job import Job
from talkinghead.export.segments import encode_segment, encoder_identity, plan_segments
from talkinghead.export.streams import encode_sound, sound_bit_rate
from talkinghead.export.subtitles import caption_stream
from talkinghead.export.workers import Task, encode_all
from talkinghead.ffmpeg import local, run_ffmpeg
from talkinghead.options import exact_fps
from talkinghead.spool import Spool

_CACHE_KIND = "video"
_MIN_TICKS_A_SECOND = 10000


def write(job: Job, path: Path) -> None:
    if job.whole_film.has_alpha:
        logging.getLogger(__name__).warning(
            "MP4 cannot be transparent, so its background is black; use .webm or .mov to keep alpha"
        )
    stopped = threading.Event()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as background:
        sound_file = Path(folder, "sound.m4a")
        blocks = takewhile(lambda _: not stopped.is_set(), job.sound())
        aac = ["-c:a", "aac", "-aac_coder", "fast", "-b:a", sound_bit_rate(job)]
        sound = background.submit(encode_sound, job, blocks, aac, sound_file)
        try:
            video = _video_stream(job)
            sound.result()
        finally:
            stopped.set()
        captions = caption_stream(job, Path(folder), "mov_text")
        inputs = ["-f", "h264", "-i", "pipe:0", "-i", local(sound_file), *captions]
        copy = ["-c:v", "copy", "-c:a", "copy", "-movflags", "+faststart"]
        run_ffmpeg([*inputs, *copy, *_timestamps(job.tracks.fps), local(path)], video)


def _video_stream(job: Job) -> Iterator[bytes]:
    """Make every segment, and return them in order."""
    film, segments = job.whole_film, plan_segments(job.performance.tracks, job.frames)
    spool, places, keys = Spool(), {}, {}
    if job.options.cache:
        identity = encoder_identity(job.options, job.workshop)
        keys = {frames: (identity, film.part(frames).digest()) for frames in segments}
    for frames, key in keys.items():
        if (data := cache.fetch(_CACHE_KIND, key)) is not None:
            places[frames] = spool.append(data)

    def keep(frames: range, data: bytes) -> None:
        places[frames] = spool.append(data)
        # If a slide was saved again in the meantime, these are not the pictures that the key names.
        if frames in keys and keys[frames][1] == film.part(frames).digest():
            cache.store(_CACHE_KIND, keys[frames], data)

    def work(frames: range) -> partial[bytes]:
        return partial(encode_segment, film.part(frames), job.options)

    missing = [frames for frames in segments if frames not in places]
    tasks = [Task(len(frames), partial(work, frames), partial(keep, frames)) for frames in missing]
    encode_all(tasks, job.options, job.workshop, job.progress)
    return (spool.read(places[frames]) for frames in segments)


def _timestamps(fps: float) -> list[str]:
    """Time frames by counting them in whole ticks, so that nothing drifts at 29.97 either."""
    rate = exact_fps(fps)
    ticks = rate.numerator * math.ceil(_MIN_TICKS_A_SECOND / rate.numerator)
    frame = f"{rate.denominator}/{rate.numerator}/TB"
    return ["-bsf:v", f"setts=ts=N*{frame}:duration={frame}", "-video_track_timescale", str(ticks)]
