"""Time an avatar: preparing it, and posing and drawing its frames at 1280x720.

Usage: python benchmarks/avatar_speed.py AVATAR
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import talkinghead
from talkinghead.face.avatar.inventory import take_inventory
from talkinghead.face.avatar.prepare import prepare
from talkinghead.face.avatar.source import AvatarSource
from talkinghead.render.stage import Stage

TEXT = "The dog barked until half past four, and my mother's van broke down by the bridge. " * 3


def timed(label, work, count=1):
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    work()
    wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
    rate = f", {count / wall_s:.1f} fps, {1000 * cpu_s / count:.1f} CPU ms a frame"
    print(f"{label}: {wall_s:.2f} s, {cpu_s:.2f} CPU s in this process{rate * (count > 1)}")


def main(path):
    source = AvatarSource.of({"file": str(path)})
    print(f"{take_inventory(source).triangle_count:,} triangles")
    timed("preparing, once for each file", lambda: prepare(take_inventory(source)))
    options = talkinghead.Options(face=str(path), cache=False)
    tracks = talkinghead.say(TEXT, (), options).tracks
    frames, backdrop = range(tracks.frame_count), np.full((720, 1280, 4), 255, dtype=np.uint8)
    with Stage() as stage:
        next(stage.frames(tracks, frames, backdrop))
        timed(
            "drawing", lambda: sum(1 for _ in stage.frames(tracks, frames, backdrop)), len(frames)
        )
    with tempfile.TemporaryDirectory() as folder:
        video = Path(folder) / "out.mp4"
        timed("text to MP4", lambda: talkinghead.say(TEXT, video, options), len(frames))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
