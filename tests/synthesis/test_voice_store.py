"""Finding, downloading and preparing voices, against a hub served from this test."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from shutil import copy
from types import SimpleNamespace

import numpy as np
import pytest

from talkinghead.errors import TalkingHeadError
from talkinghead.speech.synthesis.catalogue import DEFAULT_VOICES, find_voice, voices
from talkinghead.speech.synthesis.delivery import Delivery
from talkinghead.speech.synthesis.speak import synthesize
from talkinghead.speech.synthesis.store import install, is_ready
from talkinghead.speech.text.pronounce import pronounce

JOHN = find_voice("john")


def hello(voice):
    return synthesize(pronounce("Hello"), [Delivery()], str(voice), seed=0, use_cache=False).samples


@pytest.fixture
def hub(tmp_path, monkeypatch):
    files = install(JOHN)
    model = tmp_path / "hub" / JOHN.model.repository / "resolve/main" / JOHN.model.file
    model.parent.mkdir(parents=True)
    copy(files.source, model.parent)
    copy(files.settings, model.parent)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("TALKINGHEAD_CACHE", str(tmp_path / "cache"))

    def stop():
        server.shutdown()
        server.server_close()

    yield SimpleNamespace(model=model, stop=stop, cache=tmp_path / "cache")
    stop()


def test_the_catalogue_has_young_and_old_of_both_sexes():
    for sex, default in DEFAULT_VOICES.items():
        same = [voice for voice in voices().values() if voice.sex == sex]
        assert voices()[default] in same
        assert len({voice.model for voice in same}) >= 2
        assert min(voice.age for voice in same) < 20 < 65 < max(voice.age for voice in same)


def test_names_ignore_case_and_a_slip_gets_a_suggestion():
    assert find_voice("John") is JOHN
    with pytest.raises(TalkingHeadError, match="did you mean 'kristin'"):
        find_voice("kristen")


def test_two_first_runs_at_once_leave_a_voice_that_works_offline(hub):
    reports = []
    assert not is_ready(JOHN)
    with ThreadPoolExecutor() as pool:
        list(pool.map(install, [JOHN] * 2, [lambda *report: reports.append(report)] * 2))
    assert reports[-1] == ("downloading voice john", JOHN.model.size_bytes, JOHN.model.size_bytes)
    hub.stop()
    assert np.abs(hello("john")).max() > 0.1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda hub: hub.stop(), "the connection failed"),
        (lambda hub: hub.model.unlink(), "answered 404"),
        (lambda hub: hub.model.write_bytes(b"<html>Sign in</html>"), "checksum"),
    ],
)
def test_a_failed_download_says_why_and_keeps_nothing(hub, spoil, cause):
    spoil(hub)
    with pytest.raises(TalkingHeadError, match=f"{cause}.*Check the network"):
        install(JOHN)
    assert not is_ready(JOHN)
    assert not list(hub.cache.rglob("*.onnx"))


def test_an_own_model_speaks_by_path_even_after_its_cache_is_damaged(hub):
    install(find_voice(str(hub.model))).decoder.write_bytes(b"damaged")
    assert np.abs(hello(hub.model)).max() > 0.1


def test_a_file_that_is_no_english_piper_voice_is_named(hub):
    settings = hub.model.with_suffix(".onnx.json")
    hub.model.write_bytes(b"not a model")
    with pytest.raises(TalkingHeadError, match="not a Piper voice model"):
        hello(hub.model)
    settings.write_text(json.dumps(json.loads(settings.read_bytes()) | {"espeak": {"voice": "de"}}))
    with pytest.raises(TalkingHeadError, match="English"):
        hello(hub.model)
    settings.unlink()
    with pytest.raises(TalkingHeadError, match="needs its settings"):
        hello(hub.model)
