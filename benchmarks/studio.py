"""Times the studio as its user meets it, in Chromium.

    python benchmarks/studio.py [--baseline path/to/stock_pyrender.py] [--lines 2 300 3000]

A slider's time runs from its input event to the first display frame that holds the new picture.
A line's runs from the press of Play line, just after the line was edited, to the start of its
sound. Every edited sentence is new, so none comes from the cache. Run it on an idle machine.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

WINDOW = {"width": 1440, "height": 900}
MOVES = 40
SENTENCES = (
    "Yes, that {} is fine.",
    "Could you bring me the {} from the kitchen?",
    "I never thought that a {} could cause so much trouble in a single afternoon.",
)
NOUNS = ("basket", "candle", "carpet", "hammer", "jacket", "kettle", "ladder", "mirror", "pillow")

MOVE_SLIDER = """async (slider, count) => {
    const screen = document.querySelector("#screen"), times = [];
    for (let move = 0; move < count; move++) {
        const shown = new Promise((go) => screen.addEventListener("picture", go, { once: true }));
        const start = performance.now();
        slider.value = (Number(slider.value) + 37) % 100;
        slider.dispatchEvent(new Event("input"));
        await shown;
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
    }
    return times;
}"""

EDIT_AND_PLAY = """async (line) => {
    const { editor } = await import("./js/editor/editor.js");
    const { from, to } = editor.view.state.doc.line(Math.ceil(editor.view.state.doc.lines / 2));
    editor.view.dispatch({ changes: { from, to, insert: line }, selection: { anchor: from } });
    const play = Audio.prototype.play, screen = document.querySelector("#screen");
    const playing = new Promise((done) => {
        Audio.prototype.play = function () {
            return play.call(this).then(() => done(this));
        };
    });
    const start = performance.now();
    document.querySelector("#play-line").click();
    const sound = await playing, wait_s = (performance.now() - start) / 1000;
    Audio.prototype.play = play;
    let pictures = 0;
    const count = () => pictures++;
    screen.addEventListener("picture", count);
    await new Promise((done) => sound.addEventListener("ended", done, { once: true }));
    screen.removeEventListener("picture", count);
    const request = { take: Number(sound.src.split("/").pop()), from_s: 0, to_s: 60 };
    const { words } = await (await import("./js/core/server.js")).ask("lanes", request);
    return [wait_s, words.at(-1).end_s - words[0].start_s, pictures / sound.duration];
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--baseline", type=Path, metavar="SCRIPT", help="prints its frame rate")
    parser.add_argument("--lines", type=int, nargs="+", default=[2, 300, 3000], metavar="N")
    arguments = parser.parse_args()
    if arguments.baseline:
        fps = float(subprocess.check_output([sys.executable, arguments.baseline]).split()[-1])
        print(f"baseline: {1000 / fps:.0f} ms a frame, so a slider may take {500 / fps:.0f} ms\n")
    print("| Script lines | Measure | Result |\n|---|---|---|")
    for count in arguments.lines:
        with opened_studio(script_of(count)) as page:
            for measure, result in measures(page):
                print(f"| {count} | {measure} | {result} |", flush=True)


def script_of(line_count: int) -> str:
    lines = (
        f"{('Maya', 'Theo')[n % 2]}: {SENTENCES[n % 2].format(NOUNS[n % len(NOUNS)])}"
        for n in range(line_count)
    )
    return "\n".join(lines) + "\n"


@contextmanager
def opened_studio(text: str) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "scene.talk").write_text(text, encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "talkinghead",
            "studio",
            folder,
            "--port=0",
            "--no-browser",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport=WINDOW)
                page.set_default_timeout(300_000)
                with page.expect_response("**/api/warm"):
                    page.goto(next(line.strip() for line in server.stdout if "http://" in line))
                page.get_by_text("One line").wait_for()
                page.get_by_text("No errors").wait_for()
                yield page
            finally:
                server.terminate()


def measures(page: Page) -> Iterator[tuple[str, str]]:
    for sentence in SENTENCES:
        # The emotion's strength colours the voice, so no earlier run has made this sound.
        line = f"Maya (joy {random.uniform(30, 70):.3f}%): {sentence.format(random.choice(NOUNS))}"
        wait_s, speech_s, fps = page.evaluate(EDIT_AND_PLAY, line)
        yield f"edited line of {speech_s:.1f} s", f"plays after {wait_s:.2f} s, at {fps:.0f} fps"
    yield "slider", slider_times(page)

    page.get_by_role("tab", name="Write").click()
    page.get_by_label("Script text").press("ControlOrMeta+A")
    page.keyboard.insert_text(f"Maya: [pause {random.uniform(3000, 3600):.2f} s]")
    page.get_by_role("tab", name="Export").click()
    page.get_by_role("button", name="Export").click()
    page.get_by_text("Drawing…").wait_for()
    yield "slider during an export", slider_times(page)


def slider_times(page: Page) -> str:
    page.get_by_role("tab", name="Pose").click()
    page.get_by_role("tab", name="Actions").click()
    slider = page.get_by_role("slider", name="Open jaw").first
    times_ms = slider.evaluate(MOVE_SLIDER, MOVES + 2)[2:]
    worst_ms = statistics.quantiles(times_ms, n=10)[-1]
    return f"median {statistics.median(times_ms):.0f} ms, 9 in 10 within {worst_ms:.0f} ms"


if __name__ == "__main__":
    main()
