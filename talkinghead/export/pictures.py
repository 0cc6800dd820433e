"""Single pictures, and a numbered picture for each frame."""

import tempfile
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from PIL import Image

from talkinghead.arrays import Pixels
from talkinghead.export.formats import FRAME_NUMBER
from talkinghead.export.job import Job

JPEG_QUALITY = 92


def write_png(job: Job, path: Path) -> None:
    _write_png(job, next(job.pictures()), path)


def write_jpeg(job: Job, path: Path) -> None:
    picture = Image.fromarray(next(job.pictures()))
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    iio.imwrite(path, np.asarray(on_white)[..., :3], plugin="pillow", quality=JPEG_QUALITY)


def write_numbered(job: Job, pattern: Path) -> None:
    """Number the frames from 1. None takes its name until all are drawn."""
    before, width, after = FRAME_NUMBER.split(pattern.name, maxsplit=1)
    with tempfile.TemporaryDirectory(prefix=".part-", dir=pattern.parent) as folder:
        for number, picture in enumerate(job.pictures(), start=1):
            name = f"{before}{number:{width or ''}d}{after}"
            _write_png(job, picture, Path(folder, name), compress_level=1)
        for file in sorted(Path(folder).iterdir()):
            file.replace(pattern.with_name(file.name))


def _write_png(job: Job, picture: Pixels, path: Path, compress_level: int = 6) -> None:
    pixels = picture if job.whole_film.has_alpha else picture[..., :3]
    iio.imwrite(path, pixels, plugin="pillow", compress_level=compress_level)
