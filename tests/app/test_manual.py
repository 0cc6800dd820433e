import re
from pathlib import Path

import pytest

from talkinghead import Options, parse
from talkinghead.animation.perform import rehearse
from talkinghead.export.tracks_reader import read_tracks

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_api_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(fenced("api.md", "python")), {})
    assert {"hello.mp4", "scene.srt", "blush.png", "anger.png"} <= {
        p.name for p in Path().iterdir()
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_script_in_the_manual_can_be_performed(page):
    for script in fenced(page, "talk"):
        assert rehearse(parse(script, folder=ROOT / "examples"), Options()) >= 0


def test_the_example_of_stored_tracks_opens(tmp_path):
    (tmp_path / "a.json").write_text(fenced("outputs.md", "json")[0])
    assert read_tracks(tmp_path / "a.json").frame_count == 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
