"""Times the command, the API and re-renders, as ratios to stock pyrender's frame rate.

    python benchmarks/speed.py --baseline path/to/stock_pyrender.py [--all | CASE...]

The baseline is any script that prints its frames per second. Every case is a whole process,
start-up and speech included, with voices and faces installed and nothing else cached unless it
says so. Peak memory is the sum over all of a case's processes. Run it on an idle machine.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from imageio_ffmpeg import count_frames_and_secs
from speed_cases import CASES, USUAL, Case, write_inputs

from talkinghead.resources import cache_folder

SAMPLE_S = 0.1


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float
    printed: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--all", action="store_true", help="every case but 'hour'")
    parser.add_argument("--baseline", type=Path, metavar="SCRIPT", help="prints its frame rate")
    parser.add_argument("--minute", type=Path, metavar="FILE", help="another minute of text")
    parser.add_argument("--avatar", type=Path, metavar="FILE", help="a model for the case 'avatar'")
    arguments = parser.parse_args()
    names = arguments.cases or ([n for n in CASES if n != "hour"] if arguments.all else USUAL)
    if unknown := set(names) - set(CASES):
        parser.error(f"unknown cases: {', '.join(unknown)}")
    baseline_fps = None
    if arguments.baseline:
        baseline_fps = float(
            measure([sys.executable, arguments.baseline], Path()).printed.split()[-1]
        )
        print(f"baseline: {baseline_fps:.2f} fps\n")
    print("| Case | Frames | Wall s | CPU s | Peak MB | fps | × baseline | Notes |")
    print("|---|---|---|---|---|---|---|---|")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(Path(folder), arguments.minute, arguments.avatar)
            print(f"| {name} | {' | '.join(run_case(CASES[name], Path(folder), baseline_fps))} |")
            sys.stdout.flush()


def run_case(case: Case, folder: Path, baseline_fps: float | None) -> list[str]:
    if case.needs and not (folder / case.needs).exists():
        return [*[""] * 6, f"skipped: no {case.needs}"]
    environment = _with_empty_cache(folder)
    before = [measure(_command(step), folder, environment) for step in case.before]
    cost = measure(_command(case.timed), folder, environment)
    notes = cost.printed.strip() if case.timed.startswith("python") else ""
    if case.compared:
        notes = (
            f"{cost.wall_s / before[-1].wall_s:.0%} of the first render's {before[-1].wall_s:.1f} s"
        )
    frames = _frames_made(folder)
    ratio = f"{frames / cost.wall_s / baseline_fps:.1f}" if frames and baseline_fps else ""
    if baseline_fps and cost.wall_s < 10:
        notes = f"{notes}; as long as {cost.wall_s * baseline_fps:.0f} baseline frames".lstrip("; ")
    speed = f"{frames / cost.wall_s:.1f}" if frames else ""
    figures = [f"{cost.wall_s:.2f}", f"{cost.cpu_s:.1f}", f"{cost.peak_mb:.0f}"]
    return [str(frames or ""), *figures, speed, ratio, notes]


def measure(command: list, folder: Path, environment: dict[str, str] | None = None) -> Cost:
    """Run a command to its end, sampling the memory of its whole tree of processes."""
    with tempfile.TemporaryFile() as printed:
        start_s, start_cpu_s, peak = time.perf_counter(), _children_cpu_s(), 0
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=printed, stderr=printed)
        status = None
        while status is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                # Between fork and exec a child shows its parent's memory as its own.
                own = [p for p in tree if p is process or p.cmdline() != process.cmdline()]
                peak = max(peak, sum(p.memory_info().rss for p in own))
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                status = process.wait(SAMPLE_S)
        wall_s = time.perf_counter() - start_s
        printed.seek(0)
        text = printed.read().decode(errors="replace")
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{text}")
    return Cost(wall_s, _children_cpu_s() - start_cpu_s, peak / 1e6, text)


def _children_cpu_s() -> float:
    return os.times().children_user + os.times().children_system


def _command(step: str) -> list[str]:
    words = shlex.split(step)
    return [sys.executable, *(words[1:] if words[0] == "python" else ["-m", "talkinghead", *words])]


def _with_empty_cache(folder: Path) -> dict[str, str]:
    """Return an environment whose cache shares only what an installation keeps."""
    (folder / "cache" / "work").mkdir(parents=True)
    for kept in ("voices", "work/faces", "work/grammar", "work/lexicon"):
        (cache_folder() / kept).mkdir(parents=True, exist_ok=True)
        (folder / "cache" / kept).symlink_to(cache_folder() / kept, target_is_directory=True)
    return {**os.environ, "TALKINGHEAD_CACHE": str(folder / "cache")}


def _frames_made(folder: Path) -> int:
    """Count the frames in what a case wrote under `out/`."""
    videos = [
        path for path in folder.glob("out/**/*") if path.suffix in (".mp4", ".webm", ".mov", ".gif")
    ]
    frames = sum(count_frames_and_secs(str(path))[0] for path in videos)
    return frames or len(list(folder.glob("out/frames/*.png")))


if __name__ == "__main__":
    main()
