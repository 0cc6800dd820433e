"""Tries each part of the installation. A check returns what it found, or raises with the remedy."""

import platform
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.metadata import version
from typing import NamedTuple

from talkinghead import __version__, cache
from talkinghead.errors import TalkingHeadError
from talkinghead.ffmpeg import ffmpeg_program, run_ffmpeg
from talkinghead.files import check_writable
from talkinghead.options import Options
from talkinghead.resources import cache_folder, data_folder

ENCODERS = ("libx264", "aac", "libvpx-vp9", "libopus", "prores_ks", "gif", "mov_text")
LIBRARIES = ("numpy", "librosa", "imageio", "onnxruntime", "pocketsphinx")
BAKED = ("head.npz", "cmudict.tsv", "voice_detector.onnx")
_REINSTALL = "install talkinghead again, in a new environment"


class Finding(NamedTuple):
    part: str
    works: bool
    text: str


def examine() -> Iterator[Finding]:
    for part, check in CHECKS.items():
        try:
            yield Finding(part, True, check())
        except TalkingHeadError as error:
            yield Finding(part, False, str(error))
        except Exception as error:  # A broken library may raise anything.
            yield Finding(part, False, f"{type(error).__name__}: {error}; {_REINSTALL}")


def _program() -> str:
    system = f"{platform.system()} {platform.machine()}"
    return f"talkinghead {__version__}, Python {platform.python_version()}, {system}"


def _libraries() -> str:
    for name in LIBRARIES:
        import_module(name)
    return ", ".join(f"{name} {version(name)}" for name in (*LIBRARIES, "pyrender", "g2p-en"))


def _assets() -> str:
    folder = data_folder("baked")
    if missing := [name for name in BAKED if not (folder / name).is_file()]:
        raise TalkingHeadError(f"{folder} lacks {', '.join(missing)}; {_REINSTALL}")
    return "the head, the dictionary and the voice detector are in place"


def _ffmpeg() -> str:
    listed = run_ffmpeg(["-encoders"]).decode(errors="replace").split()
    if missing := [name for name in ENCODERS if name not in listed]:
        raise TalkingHeadError(
            f"{ffmpeg_program()} lacks {', '.join(missing)}; unset IMAGEIO_FFMPEG_EXE, or name a"
            " fuller ffmpeg with it"
        )
    return ffmpeg_program()


def _opengl() -> str:
    from talkinghead.dressing import dress
    from talkinghead.loading import empty_script
    from talkinghead.render.film import Film
    from talkinghead.render.workshop import Workshop
    from talkinghead.sources import posed

    options = Options(size=(64, 64), background="transparent")
    with Workshop() as workshop:
        stage = workshop.stage(options)
        pose = dress(posed(empty_script(options), options, None, {}), options)
        if not next(Film.of(pose.tracks, options).frames(stage)).any():
            raise TalkingHeadError(f"{stage.renderer_name} drew nothing; update its driver")
        return f"drew a face with {stage.renderer_name}"


def _voices() -> str:
    from talkinghead.speech.synthesis.catalogue import voices
    from talkinghead.speech.synthesis.store import is_ready

    ready = [name for name, voice in voices().items() if is_ready(voice)]
    rest = "" if len(ready) == len(voices()) else "; others need the network on first use"
    return f"ready offline: {', '.join(ready) or 'none'}{rest}"


def _cache() -> str:
    try:
        check_writable(cache_folder() / "probe")
    except TalkingHeadError as error:
        raise TalkingHeadError(
            f"{cache_folder()} cannot be written; set TALKINGHEAD_CACHE to a folder that can"
        ) from error
    return f"{cache_folder()}: {cache.size_bytes() / 1e6:.0f} of {cache.limit_bytes() / 1e6:.0f} MB"


CHECKS: dict[str, Callable[[], str]] = {
    "program": _program,
    "libraries": _libraries,
    "assets": _assets,
    "ffmpeg": _ffmpeg,
    "OpenGL": _opengl,
    "voices": _voices,
    "cache": _cache,
}
