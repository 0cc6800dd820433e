"""The real jobs, done in Chromium as a user does them."""

import re
import shlex
from contextlib import contextmanager

import pytest
from imageio_ffmpeg import count_frames_and_secs
from playwright.sync_api import expect

import talkinghead
from talkinghead.script.casting import people
from tests.browser import opened, serious_violations
from tests.studio.running import running

PATIENCE_MS = 240_000
"""A first run builds faces and downloads voices."""
WINDOW = {"width": 1100, "height": 700}
TEXT = "import('./js/editor/editor.js').then(({ editor }) => editor.text)"


class Page:
    """A studio's page, with its controls found by their names."""

    def __init__(self, page):
        self.page, self.errors = page, []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))

    def find(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True).first

    def press(self, *buttons):
        for name in buttons:
            self.find("button", name).click()

    def tab(self, *names):
        for name in names:
            self.find("tab", name).click()

    def shows(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text, timeout=PATIENCE_MS)

    def write(self, text):
        self.find("textbox", "Script text").press("ControlOrMeta+End")
        self.page.keyboard.insert_text(text)

    @property
    def text(self):
        return self.page.evaluate(TEXT)

    @contextmanager
    def changing_the_picture(self):
        look = "document.querySelector('#screen').toDataURL()"
        before = self.page.evaluate(look)
        yield
        self.page.wait_for_function(f"before => {look} !== before", arg=before, polling=250)

    def drag(self, element, by_px):
        box, mouse = element.bounding_box(), self.page.mouse
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + by_px, y, steps=2)
        mouse.up()

    def check(self):
        assert not serious_violations(self.page)
        assert not self.errors


@pytest.fixture
def open_script(chromium, studio):
    @contextmanager
    def open_(name, text=None, tab="write", at=studio):
        if text is not None:
            (at.folder / name).write_text(text, encoding="utf-8")
        with opened(chromium, "about:blank", WINDOW) as raw:
            page = Page(raw)
            # Each face of a gallery takes seconds to build, so one sits for all the portraits.
            raw.route("**/portrait", lambda route: route.continue_(post_data={"actor": "Maya"}))
            raw.goto(f"{at.address}?file={name}#{tab}")
            page.find("tab", "Write").wait_for()
            yield page

    return open_


def test_from_an_empty_script_to_a_film(open_script, studio, command, tmp_path):
    with open_script("story.talk", "# Keep this comment.\n") as page:
        write_two_lines_and_fix_a_typo(page)
        play_and_scrub(page)
        pose_and_save_a_snapshot(page)
        keyframe_it(page)
        change_a_face(page)
        page.press("Save")
        page.shows("#save-state", "Saved")
        words = export_an_mp4(page, film := tmp_path / "downloaded.mp4")
        written = page.text

    assert written.startswith("# Keep this comment.\n")
    with open_script("story.talk") as page:
        assert page.text == written == (studio.folder / "story.talk").read_text(encoding="utf-8")
    assert count_frames_and_secs(str(film))[0] > 24
    assert command("render", studio.folder / words[2], *words[3:], "--no-cache").status == 0
    assert (tmp_path / words[4]).read_bytes() == film.read_bytes()


def write_two_lines_and_fix_a_typo(page):
    page.write("Maya (joyy): Hi, Bob.\nMaya ")
    page.page.keyboard.type("(surpris")
    page.find("option", re.compile("^surprise(?!d)")).click()
    page.page.keyboard.type("): Oh!")
    page.shows(".cm-lintRange-error", "joyy")
    page.shows(".tok-speaker", "Maya")
    page.check()
    page.press("Use joy")
    page.shows("#verdict", "No errors")
    assert page.text.endswith("Maya (joy): Hi, Bob.\nMaya (surprise): Oh!")


def play_and_scrub(page):
    timeline = page.page.locator("#lanes canvas")
    for button, words in (("Play line", "Oh"), ("Play scene", "Hi Bob Oh")):
        with page.page.expect_response(re.compile("/sound/")) as sound:
            page.press(button)
        assert sound.value.ok
        expect(timeline).to_have_accessible_name(f"Timeline of the words: {words}")
    # The clock is the sound's own.
    page.page.wait_for_function("() => document.querySelector('#scrub').valueAsNumber > 20")
    page.find("button", "Play").wait_for()
    with page.changing_the_picture():
        timeline.click(position={"x": 300, "y": 40})
    page.shows("#caption", "Hi, Bob.")


def pose_and_save_a_snapshot(page):
    with page.changing_the_picture():
        page.tab("Pose")
    page.press("Joy", "Surprise")
    page.tab("Action units", "Muscles", "Actions")
    page.press("Move the sides of raise eyebrow apart")
    with page.changing_the_picture():
        page.find("slider", "Left: raise eyebrow").fill("-70")
    page.drag(page.page.locator("#screen"), 30)
    page.check()
    for view in ("Wireframe", "Flat", "Smooth", "Textured"):
        with page.changing_the_picture():
            page.find("radio", view).click()
    page.find("textbox", "Snapshot name").fill("Odd joy")
    page.press("Save snapshot")
    page.shows("#blend", "Odd joy")
    pose = talkinghead.parse(page.text).lexicon.snapshots["odd_joy"]
    assert pose["raise_eyebrow.right"] - pose["raise_eyebrow.left"] == pytest.approx(0.7)
    assert pose["turn_head"] > 0 and pose["puller_corner_lip.left"] > 0 and pose["open_jaw"] > 0


def keyframe_it(page):
    page.press("Add key")
    page.find("button", "Key at 0.5 s").press("ArrowLeft")
    page.find("button", "Key at 0.45 s").wait_for()
    page.find("spinbutton", "Time in seconds").fill("0.2")
    page.shows("#blend .value", "41%")  # (1 - cos 80°) / 2
    page.press("Add key")
    page.drag(
        page.find("button", "Key at 0.2 s"),
        page.page.locator("#key-strip").bounding_box()["width"] / 6,
    )
    page.press("Key at 0.7 s")
    assert "  0.45 s [snapshot odd_joy 100%]\n  0.7 s [snapshot odd_joy 41%]\n" in page.text
    page.press("Delete key")
    page.find("button", "Key at 0.7 s").wait_for(state="detached")
    with page.page.expect_response(re.compile("/api/frame")):
        page.press("Play keys")


def change_a_face(page):
    page.tab("Cast")
    before = page.text
    page.find("radio", re.compile("^Theo")).click()
    page.shows(".cm-content", "[cast Maya face=Theo]")
    page.check()
    page.tab("Voice")
    page.press("Undo")
    assert page.text == before
    page.press("Redo")
    with page.page.expect_response(re.compile("/sound/")):
        page.press("Hear ljspeech")
    page.find("radio", re.compile("^ljspeech A")).click()
    page.shows(".cm-content", "[cast Maya face=Theo voice=ljspeech]")
    page.tab("Features")
    expect(page.find("slider", "Age")).to_have_value(f"{people()['Theo'].face['age']:g}")
    page.find("slider", "Nose size").fill("40")
    page.shows(".cm-content", "voice=ljspeech nose_size=40%]")
    page.check()


def export_an_mp4(page, film):
    page.tab("Export")
    page.find("combobox", "Size").select_option("360p")
    page.find("combobox", "Frames a second").select_option("12")
    page.press("Export")
    with page.page.expect_download() as download:
        page.find("link", "Download").click()
    page.check()
    download.value.save_as(film)
    return shlex.split(page.page.locator("#exports code").inner_text())


def test_a_teacher_makes_a_lesson(open_script, studio):
    with open_script("teacher.talk", "", tab="lesson") as page:
        page.find("textbox", "Title").fill("Week <1>")
        page.page.get_by_label("Paste your list").fill("1. pie\n2. fee\n")
        page.shows("#lesson-notes", "2 items")
        for box in page.page.locator("#lesson [type=checkbox]").all():
            box.set_checked(box.input_value() in ("mouth", "Maya"))
        page.find("slider", "Speed").fill("100")
        page.press("Make lesson")
        with page.page.expect_popup() as popup:
            page.find("link", "Try it").click()
        expect(popup.value.get_by_role("heading", name="Week <1>")).to_be_visible()
        page.check()
    assert (studio.folder / "lessons/week-1/week-1.html").stat().st_size > 20_000


def test_a_dropped_recording_is_lip_synced(open_script, studio, tmp_path):
    talkinghead.say("Pop the map.", tmp_path / "take.wav")
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "My take.wav"));
        const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector(".cm-content").dispatchEvent(event);
    }"""
    with open_script("heard.talk", "[cast Maya]\n") as page:
        with page.page.expect_response(re.compile("/api/lanes")) as lanes:
            page.page.evaluate(drop, list((tmp_path / "take.wav").read_bytes()))
        assert page.text == "[cast Maya]\nMaya (audio recordings/My-take.wav): "
    curves = studio.ask("lanes", **lanes.value.request.post_data_json)["curves"]["Maya"]
    assert max(curves["lip_seal"]) > 0.5 and max(curves["open_jaw"]) > 0.1


def test_script_text_stays_text(open_script):
    markup = "<img src=x onerror=alert(1)>"
    text = f'[cast "{markup}" face=Maya]\n[actor "{markup}" while [say "Hi ({markup})"]]\n'
    with open_script("markup.talk", text, tab="pose") as page:
        page.shows("#pose-actor", markup)
        page.shows("#problem-list", "<img")
        page.press("Add key")
        page.find("button", "Key at 0.5 s").wait_for()
        assert not page.page.locator("img[src=x]").count() and not page.errors


def test_a_change_on_disk_is_loaded_or_else_announced(open_script, studio):
    path = studio.folder / "both.talk"
    with open_script(path.name, "# one\n", tab="pose") as page:
        path.write_text("# two\n")
        page.shows(".cm-content", "# two")
        page.write("# mine\n")
        path.write_text("# three\n")
        page.press("Save")
        page.find("button", "Load the file's text").wait_for()
        assert path.read_text() == "# three\n"
        page.press("Load the file's text")
        page.shows(".cm-content", "# three")
        page.press("Undo")
        assert page.text == "# two\n# mine\n"


def test_unsaved_text_survives_a_reload_and_a_killed_server(open_script, tmp_path):
    script = tmp_path / "scene.talk"
    with running(script) as first, open_script(script.name, "# a\n", "pose", first) as page:
        with page.page.expect_response(re.compile("/api/draft")):
            page.write("# b\n")
        page.write("# c\n")
        with page.page.expect_response(re.compile("/api/draft")):
            page.page.reload()
        page.shows(".cm-content", "# c")
        first.process.kill()
        first.process.wait()
        page.write("# d\n")
        page.find("button", "Download the text").wait_for()

        with running(script, first.port) as second:
            # Any browser gets what the server had, and this one also what was typed after.
            assert second.ask("open")["draft"]["text"] == "# a\n# b\n# c\n"
            page = Page(page.page.context.new_page())
            page.page.goto(f"{second.address}#pose")
            page.shows(".cm-content", "# d")
            page.press("Save")
            page.shows("#save-state", "Saved")
    assert script.read_text() == "# a\n# b\n# c\n# d\n"
