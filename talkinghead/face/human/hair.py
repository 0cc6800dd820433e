"""A haircut: fitted to the head, cleared from the face, and split into solid and wispy parts."""

from typing import Any

import numpy as np

from talkinghead.arrays import Floats, Ints, Pixels
from talkinghead.face.geometry import smoothstep, unit
from talkinghead.face.human.assets import asset, base_positions, fitted, proxy_uv
from talkinghead.face.human.bob import SKULL_CENTRE, bob_mesh, bob_texture, follow_skull
from talkinghead.face.human.canvas import sample
from talkinghead.face.human.conformation import head_scale
from talkinghead.face.human.hair_paint import MEAN_LEVEL, paint_hair
from talkinghead.face.human.piece import Piece
from talkinghead.face.human.subdivision import smooth
from talkinghead.face.human.traits import Traits
from talkinghead.face.model import Part
from talkinghead.resources import lexicon_table

_SOLID_ALPHA, _EMPTY_ALPHA = 0.9, 0.04


def hair(cage: Floats, traits: Traits) -> Piece | None:
    """Return the haircut, unless the head is bald or cropped."""
    style = lexicon_table("wardrobe")["hair"][traits.choice("hair")]
    if "mesh" not in style:
        return None
    base, shaped, quads, quad_uv, original = _haircut(style, cage)
    smoothed = smooth(base, quads, quad_uv, tolerance_mm=style.get("tolerance_mm", 0.8))
    positions, normals = smoothed.surface(shaped)
    base, uv, triangles = smoothed.blend(base), smoothed.uv, smoothed.triangles
    texture, flow_angle = paint_hair(original, style)

    # Cards catch the light like flakes; shading them as one volume reads as hair.
    outward = base - SKULL_CENTRE
    outward[:, 1] = outward[:, 1].clip(-15)
    facing = np.sign((normals * outward).sum(axis=1, keepdims=True))
    normals = unit(0.5 * facing * normals + unit(outward))
    roots = 1 - style.get("dark_roots", 0) * smoothstep(0.12, 0, uv[:, 1:])
    return Piece(
        positions,
        normals,
        _parts(triangles, uv, texture, np.linalg.norm(outward, axis=1)),
        uv=uv,
        colour=roots * traits.colour("hair_colour") / MEAN_LEVEL,
        gloss=0.25 if style.get("curly") else 1.0,
        grain=_grain(positions, uv, triangles, flow_angle),
        head_weight=smoothstep(520, 670, base[:, 1]),
        # The inside of hanging hair shows through gaps too narrow for the bake to find.
        rigid=not style.get("straight"),
        welded=smoothed.source,
    )


def _haircut(style: dict[str, Any], cage: Floats) -> tuple[Floats, Floats, Ints, Floats, Pixels]:
    """Return its positions on the base mesh and on the cage, quads, their uv, and the texture."""
    name = style["mesh"]
    if name == "bob":
        base, quads, quad_uv = bob_mesh()
        return base, follow_skull(base, cage), quads, quad_uv, bob_texture()
    base, scale = fitted(name, base_positions()), head_scale(cage)
    x, y, z = (base - SKULL_CENTRE).T
    fringe = smoothstep(88, 35, np.degrees(np.arctan2(np.abs(x), z))) * np.interp(
        y, [-35, 80], [1, 0]
    )
    lift = np.outer(fringe, [0, style.get("lift_mm", 0), 0])
    quads, texture = asset(f"proxy/{name}/quads"), asset(f"proxy/{name}/texture")
    return base + lift, fitted(name, cage, scale) + scale * lift, quads, proxy_uv(name), texture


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
