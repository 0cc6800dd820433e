"""Renders through the API, and prints the wall and CPU time of each stage.

python benchmarks/speed_stages.py SCRIPT OUTPUT
"""

import os
import sys
import time

import talkinghead


def now() -> tuple[float, float]:
    return time.perf_counter(), sum(os.times()[:4])


def main() -> None:
    ends = {"start": now()}

    def progress(stage: str, done: float, total: float) -> None:
        ends[stage] = now()

    talkinghead.render_script(
        sys.argv[1], sys.argv[2], talkinghead.Options(cache=False), progress=progress
    )
    ends["joining"] = now()
    stages, times = list(ends)[1:], list(ends.values())
    spent = zip(stages, times, times[1:], strict=False)
    print(
        ", ".join(f"{stage} {b[0] - a[0]:.1f} s ({b[1] - a[1]:.1f} CPU)" for stage, a, b in spent)
    )


if __name__ == "__main__":
    main()
