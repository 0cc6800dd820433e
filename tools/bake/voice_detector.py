"""Bakes Silero's voice detector out of its makers' wheel, which itself would need PyTorch."""

from pathlib import Path
from zipfile import ZipFile

from tools.bake.downloads import pypi_wheel

REQUIREMENT = "silero-vad==6.3"
SHA256 = "4ac390372ab796e13051684f3f61bb87e2ee49ed947626285f4d55a19e6a3b90"


def bake(folder: Path) -> None:
    """Write `voice_detector.onnx` and its licence."""
    with ZipFile(pypi_wheel(REQUIREMENT, SHA256)) as wheel:
        model = wheel.read("silero_vad/data/silero_vad_16k_sequence.onnx")
        licence = wheel.read("silero_vad-6.3.dist-info/licenses/LICENSE")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "voice_detector.onnx").write_bytes(model)
    (folder / "voice_detector.LICENSE").write_bytes(licence)
