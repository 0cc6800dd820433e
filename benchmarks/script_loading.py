"""CPU time to load scripts of growing size, and of `talkinghead check` from start to finish."""

import os
import subprocess
import sys
import time
from pathlib import Path

from talkinghead.script.load import parse_script

EXAMPLE = Path(__file__).parents[1] / "examples" / "breakfast.talk"
SIZES_BYTES = (20_000, 200_000, 1_990_000)
# Forms make up most of it, since 2 MB of speech alone is past the limit of 4 hours.
SCENE = """# A comment that says what happens in this part of the script, and why.
Ana (joy 60%): It's *only* $2.50. (beat) Coffee?
[fork look [actor Ben while [keys 0 s [snapshot neutral] 0.5 s [action open_jaw 30% ~ 5%]]]]
[emotion surprise 70% for 1 s] [end fork look] [shot close Ben]
Ben: Yes.
"""


def check_cpu_s() -> float:
    before = os.times()
    command = [sys.executable, str(EXAMPLE.parents[1] / "cli.py"), "check", str(EXAMPLE)]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


if __name__ == "__main__":
    print(f"check {EXAMPLE.name}: {min(check_cpu_s() for _ in range(3)):.2f} s")
    parse_script(SCENE, quick=True)
    for size in SIZES_BYTES:
        start_s = time.process_time()
        parse_script(SCENE * (size // len(SCENE)), quick=True)
        print(f"load {size / 1000:g} kB: {time.process_time() - start_s:.2f} s")
