"""A file that cannot speak, or reaches beyond its folder, is refused with the cause."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkinghead.errors import TalkingHeadError
from talkinghead.face.load import check_face
from talkinghead.limits import MAX_AVATAR_BYTES
from tests.avatars.dolls import Doll


@pytest.fixture
def refusal(command, tmp_path):
    def run(path):
        outcome = command("say", "Hello.", "--face", path, "-o", "out.mp4")
        assert outcome.status == 2 and not (tmp_path / "out.mp4").exists()
        return outcome.err

    return run


@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        ({}, "no morph targets"),
        ({"eyeBlinkLeft": "wink_left", "Key 1": "open"}, "Key 1) is known to open the mouth"),
        ({"jawOpen": "nothing"}, "open its mouth are empty"),
    ],
)
def test_a_face_that_would_not_move(targets, cause, refusal, tmp_path):
    assert cause in refusal(Doll(targets).save(tmp_path / "me.glb"))


def test_a_bone_that_is_nowhere(refusal, tmp_path):
    doll = Doll()
    doll.tree["nodes"][doll.bones["LeftEye"]]["translation"] = [0, float("nan"), 0]
    assert "is not a number" in refusal(doll.save(tmp_path / "me.glb"))


def test_an_extension_that_is_required(refusal, tmp_path):
    doll = Doll()
    doll.require("KHR_texture_basisu")
    assert "requires the extension KHR_texture_basisu" in refusal(doll.save(tmp_path / "me.glb"))


@pytest.mark.parametrize("name", ["me.glb", "me.gltf"])
@pytest.mark.parametrize("kept", [9, 300, -1000])
def test_a_file_that_is_cut_off(name, kept, refusal, tmp_path):
    path = Doll().save(tmp_path / name)
    path.write_bytes(path.read_bytes()[:kept])
    assert "cut off" in refusal(path)


def test_the_limits(refusal, command, tmp_path):
    doll = Doll()
    doll.tree["scenes"][0]["nodes"] += [doll.add("nodes", mesh=0) for _ in range(300)]
    assert "past the limit of 1,000,000" in refusal(doll.save(tmp_path / "many.glb"))
    with (tmp_path / "big.bin").open("wb") as file:
        file.truncate(MAX_AVATAR_BYTES + 1)
    assert "limit of 200 MB" in refusal(Doll().save(tmp_path / "big.gltf", uri="big.bin"))
    assert "limit of 200 MB" in command("check", (tmp_path / "big.bin").rename("big.glb")).err


def test_nothing_is_read_from_outside_its_folder(refusal, tmp_path):
    doll, folder, outside = Doll(), tmp_path / "avatar", tmp_path / "data.bin"
    folder.mkdir()
    outside.write_bytes(doll.binary)
    (folder / "link.bin").symlink_to(outside)
    for uri in (
        "../data.bin",
        "%2e%2e/data.bin",
        "..\\data.bin",
        str(outside),
        outside.as_uri(),
        "link.bin",
    ):
        assert "its folder" in refusal(doll.save(folder / "me.gltf", uri=uri))


def test_nothing_is_fetched(refusal, tmp_path):
    requests = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        doll = Doll()
        doll.tree["images"][0] = {"uri": f"http://127.0.0.1:{server.server_port}/skin.png"}
        try:
            assert "outside its folder" in refusal(doll.save(tmp_path / "me.glb"))
        finally:
            server.shutdown()
    assert not requests


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[actions]\nopen_jar = "jawOpen"', "did you mean 'open_jaw'"),
        ('[actions]\nopen_jaw = "jawOpn"', "no morph target 'jawOpn'; did you mean 'jawOpen'"),
        ('open_jaw = "jawOpen"', "put 'open_jaw' under [actions]"),
        ("[actions]\nopen_jaw = jawOpen", "line 2"),
        ('[bones]\nhead = "Kopf"', "the bone 'Kopf'"),
    ],
)
def test_a_mistake_in_a_map(text, cause, refusal, tmp_path):
    (tmp_path / "me.map.toml").write_text(text)
    assert cause in refusal(Doll().save(tmp_path / "me.glb"))


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@given(st.randoms(use_true_random=True), st.sampled_from([None, -1, 0, 3, 10**9, "x", [], {}]))
def test_any_damage_gives_a_face_or_a_message(tmp_path_factory, random, value):
    doll = Doll(body=False)
    doll.tree["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
    doll.tree = json.loads(json.dumps(doll.tree))
    owner, key = random.choice(list(_places(doll.tree)))
    owner[key] = value
    path = doll.save(tmp_path_factory.mktemp("damaged") / "me.glb")
    try:
        check_face({"file": str(path)})
    except TalkingHeadError as error:
        assert str(path) in str(error)
