"""A haircut: fitted to the head, cleared from the face, and split into solid and wispy parts."""

from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from talkinghead.arrays import Floats, Ints, Pixels
from talkinghead.face.geometry import smoothstep, unit
from talkinghead.face.human.assets import asset, base_positions, fitted, proxy_uv
from talkinghead.face.human.canvas import sample
from talkinghead.face.human.conformation import head_scale
from talkinghead.face.human.hair_paint import MEAN_LEVEL, paint_hair
from talkinghead.face.human.piece import Piece
from talkinghead.face.human.subdivision import smooth
from talkinghead.face.human.traits import Traits
from talkinghead.face.model import Part
from talkinghead.resources import lexicon_table

_SKULL_CENTRE = np.array([0, 755, 55])
_SKULL_RADII_MM = (86, 98)
_SOLID_ALPHA, _EMPTY_ALPHA = 0.9, 0.04


def hair(cage: Floats, traits: Traits) -> Piece | None:
    """Return the haircut, unless the head is bald or cropped."""
    style = lexicon_table("wardrobe")["hair"][traits.choice("hair")]
    if "mesh" not in style:
        return None
    name = style["mesh"]
    base = fitted(name, base_positions())

    smoothed = smooth(base, asset(f"proxy/{name}/quads"), proxy_uv(name), tolerance_mm=0.8)
    scale = head_scale(cage)
    styled = _restyled(base, style)
    positions, normals = smoothed.surface(fitted(name, cage, scale) + scale * (styled - base))
    base = styled
    base, uv, triangles = smoothed.blend(base), smoothed.uv, smoothed.triangles
    texture, flow_angle = paint_hair(asset(f"proxy/{name}/texture"), style)

    # Cards catch the light like flakes; shading them as one volume reads as hair.
    outward = base - _SKULL_CENTRE
    outward[:, 1] = outward[:, 1].clip(-15)
    facing = np.sign((normals * outward).sum(axis=1, keepdims=True))
    normals = unit(0.5 * facing * normals + unit(outward))
    return Piece(
        positions,
        normals,
        _parts(triangles, uv, texture, np.linalg.norm(outward, axis=1)),
        uv=uv,
        colour=traits.colour("hair_colour") / MEAN_LEVEL,
        gloss=0.25 if style.get("curly") else 1.0,
        grain=_grain(positions, uv, triangles, flow_angle),
        head_weight=smoothstep(520, 670, base[:, 1]),
        rigid=True,
        welded=smoothed.source,
    )


def _restyled(base: Floats, style: dict[str, Any]) -> Floats:
    """Lift a fringe that would hang over an eye, or cut long hair to a bob."""
    x, y, z = (base - _SKULL_CENTRE).T
    if "lift_mm" in style:
        in_front = smoothstep(88, 35, np.degrees(np.arctan2(np.abs(x), z)))
        y = y + style["lift_mm"] * in_front * np.interp(y, [-35, 80], [1, 0])
    if "hem_y" in style:
        hem = style["hem_y"] - _SKULL_CENTRE[1]
        # Each lock is shortened in proportion, so that all end level.
        around = np.digitize(np.arctan2(x, z), np.linspace(-np.pi, np.pi, 37))
        ends = np.zeros(38)
        np.minimum.at(ends, around, y)
        longest = np.minimum(gaussian_filter1d(minimum_filter1d(ends, 3), 1)[around], hem)
        y = np.where(y < 0, hem * np.tanh(1.2 * y / longest) / np.tanh(1.2), y)
        # It hangs from the skull and turns under, instead of spreading over the shoulders.
        spread = np.hypot(x / _SKULL_RADII_MM[0], z / _SKULL_RADII_MM[1])
        hang = np.interp(y / hem, [0, 0.6, 0.85, 1], [1.06, 1.12, 1.08, 0.97])
        gather = 1 + smoothstep(0, 0.45, y / hem) * 0.92 * (hang / spread - 1)
        x, z = x * gather, z * gather
    return np.c_[x, y, z] + _SKULL_CENTRE


def _parts(triangles: Ints, uv: Floats, texture: Pixels, radius_mm: Floats) -> list[Part]:
    """Blending is slow, so only triangles with gaps in them get it, from the scalp outward."""
    spots = np.random.default_rng(0).dirichlet([0.7] * 3, 60) @ uv[triangles]
    alpha = sample(texture[..., 3], spots[..., 0], spots[..., 1]) / 255
    solid, seen = alpha.min(axis=1) > _SOLID_ALPHA, alpha.max(axis=1) > _EMPTY_ALPHA
    wisps = triangles[seen & ~solid]
    wisps = wisps[np.argsort(radius_mm[wisps].mean(axis=1))]
    textures = {"albedo": texture}
    return [
        Part("hair", "hair", triangles[solid], textures, double_sided=True),
        Part("wisps", "hair", wisps, textures, alpha="blend", double_sided=True),
    ]


def _grain(positions: Floats, uv: Floats, triangles: Ints, flow_angle: Floats) -> Floats:
    """Return the direction of the strands at each vertex, read from the texture."""
    middle = uv[triangles].mean(axis=1).T
    twice_sin, twice_cos = (sample(f(2 * flow_angle), *middle) for f in (np.sin, np.cos))
    angle = np.arctan2(twice_sin, twice_cos) / 2
    uv_sides = uv[triangles[:, 1:]] - uv[triangles[:, :1]]
    sides = positions[triangles[:, 1:]] - positions[triangles[:, :1]]
    flow = np.c_[np.cos(angle), np.sin(angle)][:, None]
    along = unit((flow @ np.linalg.pinv(uv_sides) @ sides)[:, 0])
    # A strand has no sign, so directions are averaged as outer products.
    sums = np.zeros((len(positions), 3, 3))
    np.add.at(sums, triangles, (along[:, :, None] * along[:, None])[:, None])
    return np.linalg.eigh(sums)[1][..., -1]
