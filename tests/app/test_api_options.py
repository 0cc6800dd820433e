import pytest
from PIL import Image

import talkinghead
from talkinghead import Options, TalkingHeadError


def test_a_face_that_comes_after_parsing_is_refused_and_not_ignored():
    options = Options(face="Theo")
    with pytest.raises(TalkingHeadError, match=r"give parse\(\) the face"):
        talkinghead.render_script(talkinghead.parse("Ana: (nods)"), (), options)
    take = talkinghead.render_script(talkinghead.parse("Ana: (nods)", options), (), options)
    assert take.tracks.actors["Ana"].face["sex"] == "male"


def test_files_in_options_may_be_paths(tmp_path):
    Image.new("RGB", (8, 8)).save(picture := tmp_path / "wall.png")
    options = Options(background=picture, logo=picture)
    talkinghead.render_script(talkinghead.parse("Ana: (nods)"), tmp_path / "a.json", options)
    assert (tmp_path / "a.json").read_text().count("wall.png") == 2
