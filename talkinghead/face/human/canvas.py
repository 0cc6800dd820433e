"""Tools for painting textures: noise, strokes, and where on the head each texel lies."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from talkinghead.arrays import Floats, Ints


def noise(
    random: np.random.Generator, shape: tuple[int, ...], grain_px: tuple[float, float]
) -> Floats:
    """Return smooth noise of unit spread, with features of about (rows, columns) pixels."""
    coarse = [int(size / grain) + 2 for size, grain in zip(shape, grain_px, strict=False)]
    field = resized(random.standard_normal(coarse, dtype=np.float32), shape)
    return field / field.std()


def resized(field: Floats, shape: tuple[int, ...]) -> Floats:
    """Resample a single-channel picture to (rows, columns)."""
    image = Image.fromarray(field.astype(np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC))


def sample(picture: np.ndarray, u: Floats, v: Floats) -> Floats:
    """Read a single-channel picture at coordinates from 0 to 1, with v = 0 at its top."""
    at = [v * picture.shape[0] - 0.5, u * picture.shape[1] - 0.5]
    return ndimage.map_coordinates(picture, at, order=1, mode="nearest", output=np.float32)


def mix(under: Floats, over: Floats, coverage: Floats) -> Floats:
    """Lay a colour over a (rows, columns, 3) picture."""
    return under + (over - under).astype(np.float32) * coverage[..., None].astype(np.float32)


def strokes(size: tuple[int, int], lines: Iterable[tuple[Floats, float, float]]) -> Floats:
    """Return the (rows, columns) coverage of lines given as (points, width in pixels, opacity)."""
    oversampling = 2
    image = Image.new("L", (size[0] * oversampling, size[1] * oversampling))
    pen = ImageDraw.Draw(image)
    for points, width_px, opacity in sorted(lines, key=lambda line: line[2]):
        width = max(1, round(width_px * oversampling))
        pen.line((points * oversampling).ravel().tolist(), int(255 * opacity), width, "curve")
    return np.asarray(image.reduce(oversampling), dtype=np.float32) / 255


def unwrap(uv: Floats, triangles: Ints, values: Floats, size_px: int) -> Floats:
    """Return (vertices, n) values as an (n, size, size) texture, spread past its islands."""
    corners = uv[triangles] * size_px - 0.5
    image = Image.new("I", (size_px, size_px), -1)
    pen = ImageDraw.Draw(image)
    for number, outline in enumerate(corners.round().reshape(-1, 6).tolist()):
        pen.polygon(outline, fill=number)
    owner = np.asarray(image)
    rows, columns = ndimage.distance_transform_edt(
        owner < 0, return_distances=False, return_indices=True
    )
    owner = owner[rows, columns]
    # Within a triangle each value is a plane over the texture.
    planes = np.linalg.pinv(np.dstack([corners, np.ones(corners.shape[:2])])) @ values[triangles]
    low, high = values[triangles].min(axis=1), values[triangles].max(axis=1)
    x, y = columns.astype(np.float32), rows.astype(np.float32)
    layers = []
    for k, (across, down, level) in enumerate(planes.astype(np.float32).transpose(2, 1, 0)):
        layer = across[owner] * x + down[owner] * y + level[owner]
        layers.append(layer.clip(low[:, k][owner], high[:, k][owner]))
    return np.stack(layers, dtype=np.float32)
