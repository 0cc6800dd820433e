"""Voices on disk: downloaded once, cut in two once, and then loaded with no network."""

import hashlib
import platform
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from talkinghead.errors import TalkingHeadError
from talkinghead.files import written_whole
from talkinghead.progress import Progress, no_progress
from talkinghead.resources import cache_folder
from talkinghead.speech.synthesis.catalogue import HubModel, Voice, settings_path
from talkinghead.speech.synthesis.download import download, hub_url

HALF_PRECISION = platform.machine().lower() in ("arm64", "aarch64")
"""Arm processors convolve 16-bit floats natively, which saves a third of the time."""
_PREPARED_VERSION = f"1-{16 if HALF_PRECISION else 32}"


@dataclass(frozen=True)
class ModelFiles:
    """A model as it was published, and the two halves that are run."""

    source: Path
    encoder: Path
    decoder: Path

    @property
    def settings(self) -> Path:
        return settings_path(self.source)


def model_identity(voice: Voice) -> str:
    """Return a digest that changes whenever the voice's model does."""
    if isinstance(voice.model, HubModel):
        return voice.model.sha256
    stats = [path.stat() for path in (voice.model, settings_path(voice.model))]
    stamp = (voice.model, [(stat.st_size, stat.st_mtime_ns) for stat in stats])
    return hashlib.sha256(repr(stamp).encode()).hexdigest()


def model_files(voice: Voice) -> ModelFiles:
    """Return where a voice's files are, or will be."""
    folder = cache_folder() / "voices"
    source = voice.model
    if isinstance(source, HubModel):
        source = folder / PurePosixPath(source.file).name
    stem = f"{model_identity(voice)[:16]}-{_PREPARED_VERSION}"
    prepared = folder / "prepared"
    return ModelFiles(source, prepared / f"{stem}.encoder.onnx", prepared / f"{stem}.decoder.onnx")


def is_ready(voice: Voice) -> bool:
    """Return whether the voice can speak with no network."""
    files = model_files(voice)
    return files.source.is_file() and files.settings.is_file()


def install(voice: Voice, progress: Progress = no_progress) -> ModelFiles:
    """Download and prepare whatever the voice still lacks.

    Every file is renamed into place when whole, so several runs may do this at once.
    """
    files = model_files(voice)
    if is_ready(voice) and files.encoder.is_file() and files.decoder.is_file():
        return files
    try:
        files.encoder.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(voice.model, HubModel):
            _fetch(voice.name, voice.model, files, progress)
        _prepare(files)
    except OSError as error:
        raise TalkingHeadError(
            f"cannot keep the voice '{voice.name}' in {cache_folder()}: {error.strerror}. "
            "Make room there, or set TALKINGHEAD_CACHE to a folder that can be written"
        ) from error
    return files


def _fetch(name: str, model: HubModel, files: ModelFiles, progress: Progress) -> None:
    def report(done_bytes: int) -> None:
        progress(f"downloading voice {name}", done_bytes, model.size_bytes)

    url = hub_url(model.repository, model.file)
    try:
        if not _has_digest(files.settings, model.settings_sha256):
            download(f"{url}.json", files.settings, model.settings_sha256, lambda _: None)
        if not _has_digest(files.source, model.sha256):
            download(url, files.source, model.sha256, report)
    except TalkingHeadError as error:
        raise TalkingHeadError(
            f"cannot download the voice '{name}' ({model.size_bytes / 1e6:.0f} MB, needed once): "
            f"{error}. Check the network and try again, or save {url} and its .onnx.json "
            f"in {files.source.parent}"
        ) from error


def _has_digest(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def _prepare(files: ModelFiles) -> None:
    """Save both halves with their constants folded, which makes every later load quicker."""
    import onnxruntime
    from google.protobuf.message import DecodeError

    from talkinghead.speech.synthesis.surgery import split_model

    try:
        halves = split_model(files.source, half_precision=HALF_PRECISION)
    except (DecodeError, ValueError, IndexError) as error:
        raise TalkingHeadError(f"{files.source}: not a Piper voice model, or damaged") from error
    for half, target in zip(halves, (files.encoder, files.decoder), strict=True):
        with written_whole(target) as scratch:
            options = onnxruntime.SessionOptions()
            # Higher levels would tie the saved file to this processor and this onnxruntime.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
            options.optimized_model_filepath = str(scratch)
            options.intra_op_num_threads = 1
            onnxruntime.InferenceSession(half, options, providers=["CPUExecutionProvider"])
