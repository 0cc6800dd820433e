"""Paints the head's skin: colour, lips, brows and scalp, and in alpha its relief.

MakeHuman's skins give the broad variation. They have too few texels for a close-up, so the fine
detail is made here.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from talkinghead.arrays import Floats, Pixels
from talkinghead.face.colour import LUMINANCE, to_linear, to_pixels
from talkinghead.face.geometry import blob, smoothstep
from talkinghead.face.human import markings, topology
from talkinghead.face.human.assets import asset, base_positions
from talkinghead.face.human.canvas import mix, noise, sample, unwrap
from talkinghead.face.human.conformation import age_shares, ancestry_shares
from talkinghead.face.human.skin import SkinMesh
from talkinghead.face.human.traits import Traits

TEXTURE_PX = 1280
PAINTED_AGES = {"young": 28, "middleage": 52, "old": 80}
# The hairline's height by angle around the skull, from the forehead to the nape.
_HAIRLINE = (
    [0, 22, 38, 50, 60, 68, 78, 83, 100, 112, 135, 180],
    [796, 797, 792, 772, 750, 722, 718, 742, 742, 705, 676, 668],
)
_CHEEK_IN_SKINS = (slice(215, 315), slice(440, 460))


@dataclass(frozen=True)
class _Texels:
    """What lies under each texel."""

    points: Floats
    """(size, size, 3) base positions."""
    u: Floats
    v: Floats
    """MakeHuman's own texture coordinates."""
    lash_line: Floats
    lid_margin: Floats
    under_hair: Floats

    def mask(self, name: str) -> Floats:
        return sample(asset(f"mask/{name}"), self.u, self.v) / 255

    def drawn(self, picture: Floats) -> Floats:
        return markings.from_front(picture, *np.moveaxis(self.points, -1, 0))


def paint_skin(mesh: SkinMesh, traits: Traits, under_hair: Floats) -> tuple[Pixels, Floats]:
    """Return the skin's texture and each vertex's gloss.

    `under_hair` is how far the haircut covers each vertex."""
    random = np.random.default_rng(0)
    texels = _texels(mesh, under_hair)
    x, y, z = np.moveaxis(texels.points, -1, 0)
    tone, hair = traits.colour("skin"), traits.colour("hair_colour")
    pores, mottle = noise(random, x.shape, (2.2, 2.2)), noise(random, x.shape, (16, 16))
    lips = smoothstep(0.35, 0.95, texels.mask("lips"))
    lip_lines = noise(random, x.shape, (26, 3.0))

    albedo: Floats = tone * _broad_variation(texels, traits)
    albedo = mix(albedo, albedo * [1.0, 0.8, 0.8], flush(texels.points) * 0.55 + 0.05 * mottle)
    albedo *= (1 + 0.028 * pores + 0.012 * mottle)[..., None]
    albedo = mix(albedo, tone * [0.62, 0.45, 0.33], _freckles(texels, traits, random))
    beard = _beard(texels) * (1 - lips) * traits.number("stubble")
    albedo = mix(
        albedo,
        0.35 * hair + 0.35 * hair @ LUMINANCE + 0.06 * tone,
        beard * (0.48 + 0.16 * smoothstep(0, 1.6, -pores)),
    )
    albedo = mix(
        albedo, _lip_colour(tone, traits, y) * (1 + 0.06 * lip_lines)[..., None], lips * 0.92
    )
    albedo = mix(albedo, tone * [0.85, 0.5, 0.5], texels.lid_margin * 0.8)
    albedo = mix(albedo, tone * 0.05, texels.lash_line * (0.72 + 0.25 * traits.number("makeup")))
    nostrils = smoothstep(0.25, 0.8, blob(texels.points, (8.5, 689.5, 155), (4.5, 3.2, 5.5)))
    albedo = mix(albedo, tone * [0.2, 0.08, 0.07], 0.8 * nostrils)
    brows = texels.drawn(markings.brows(traits, random))
    albedo = mix(
        albedo, np.minimum(0.55 * hair, 0.22 * tone @ LUMINANCE * hair / hair.max()), brows
    )
    scalp = _scalp(texels, traits, pores)
    albedo = mix(albedo, 0.8 * hair * np.exp(0.35 * pores)[..., None], scalp)
    # The body has no texture of its own, so the neck fades to the bare colour.
    albedo = mix(albedo, tone, smoothstep(628, 600, y + 0.3 * (z - 100).clip(-90, 60)))

    oily = blob(texels.points, (0, 700, 165), (14, 30, 30)) + blob(
        texels.points, (0, 770, 150), (45, 20, 40)
    )
    gloss = (0.3 + 0.15 * oily) * (1 - brows) * (1 - scalp) * (1 - 0.6 * beard)
    gloss += lips * (0.8 - gloss)
    lines = texels.drawn(markings.creases(random))
    relief = (1 - lips) * (0.5 * lines + 0.018 * pores) + lips * 0.055 * lip_lines
    return to_pixels(albedo, 0.502 + relief), sample(ndimage.uniform_filter(gloss, 7), *mesh.uv.T)


def flush(points: Floats) -> Floats:
    """Return how much blood shows at base positions: on the cheeks, nose and ears."""
    return (
        blob(points, (42, 694, 132), (22, 18, 35))
        + 0.6 * blob(points, (0, 694, 166), (15, 12, 20))
        + 0.8 * blob(points, (84, 715, 48), (12, 30, 25))
    )


def _texels(mesh: SkinMesh, under_hair: Floats) -> _Texels:
    lash_line, margin = np.zeros((2, len(base_positions())))
    for side in ("left", "right"):
        rings = topology.lid_rings(side)
        margin[np.concatenate(rings[2:])] = 1
        for ring, upper_level, lower_level in zip(
            rings, (1, 1, 1, 1), (0.4, 0.3, 0, 0), strict=True
        ):
            upper, lower = topology.halves(ring)
            lash_line[lower], lash_line[upper] = lower_level, upper_level
    lash_line *= smoothstep(18, 24, np.abs(base_positions()[:, 0]))
    smoothed = mesh.smoothed
    values = np.c_[mesh.base, smoothed.uv, smoothed.blend(np.c_[lash_line, margin]), under_hair]
    triangles = mesh.face_triangles[mesh.on_head[mesh.face_triangles].all(axis=1)]
    x, y, z, u, v, *rest = unwrap(mesh.uv, triangles, values, TEXTURE_PX)
    return _Texels(np.dstack([x, y, z]), u, 1 - v, *rest)


def _broad_variation(texels: _Texels, traits: Traits) -> Floats:
    """Return MakeHuman's skins for this person, as a factor on the complexion."""
    logs = np.zeros((512, 512, 3), dtype=np.float32)
    for age, share in age_shares(traits.number("age"), PAINTED_AGES).items():
        for people, part in ancestry_shares(traits).items():
            skin = np.log(
                to_linear(asset(f"skin/{age}_{people}_{traits.choice('sex')}") / 255) + 0.01
            )
            logs += share * part * (skin - np.median(skin[_CHEEK_IN_SKINS], axis=(0, 1)))
    logs = ndimage.gaussian_filter(logs.clip(-0.7, 0.25), (0.6, 0.6, 0))
    # Their scalps are painted as shaved hair, and ours have their own.
    strength = (
        0.6
        * smoothstep(800, 765, texels.points[..., 1])
        * smoothstep(70, 110, texels.points[..., 2])
    )
    return np.exp(
        np.dstack([sample(logs[..., k], texels.u, texels.v) * strength for k in range(3)])
    )


def _lip_colour(tone: Floats, traits: Traits, y: Floats) -> Floats:
    """Lips are darker than pale skin; on dark skin the lower one is rosier and no darker."""
    dark = float(smoothstep(0.35, 0.08, tone @ LUMINANCE))
    upper = tone * np.array([0.74, 0.45 + 0.1 * dark, 0.56 + 0.25 * dark])
    lower = tone * np.array([0.84 + 0.22 * dark, 0.49 + 0.24 * dark, 0.62 + 0.45 * dark])
    natural = mix(upper, lower, smoothstep(663, 659, y))
    if traits.choice("sex") == "male":
        natural = 0.78 * natural + 0.22 * 0.85 * tone
    return natural * (
        1 + traits.number("makeup") * np.array([-0.05, -0.5, -0.35], dtype=np.float32)
    )


def _freckles(texels: _Texels, traits: Traits, random: np.random.Generator) -> Floats:
    spots = noise(random, texels.u.shape, (5, 5))
    density = traits.number("freckles") * blob(texels.points, (16, 706, 150), (42, 20, 50))
    return smoothstep(0, 1.2, spots - 2.9 + 2.3 * np.sqrt(density)) * 0.7


def _beard(texels: _Texels) -> Floats:
    x, y, z = np.moveaxis(texels.points, -1, 0)
    top_y = np.interp(np.abs(x), [0, 16, 28, 45, 62, 72], [680, 680, 673, 675, 692, 715])
    below_lip = 1 - 0.6 * blob(texels.points, (13, 644, 148), (8, 6, 20))
    return (
        smoothstep(3, -7, y - top_y) * smoothstep(58, 78, z) * smoothstep(598, 615, y) * below_lip
    )


def _scalp(texels: _Texels, traits: Traits, pores: Floats) -> Floats:
    x, y, z = np.moveaxis(texels.points, -1, 0)
    above_mm = y - np.interp(np.degrees(np.arctan2(np.abs(x), z - 55)), *_HAIRLINE)
    grown = smoothstep(-6, 10, above_mm + 1.2 * pores) * (1 - texels.mask("ears"))
    if traits.choice("hair") == "cropped":
        # Clipped shorter at the sides, where the scalp shows between the curls.
        return grown * np.clip(np.interp(y, [725, 790], [0.7, 0.95]) + 0.13 * pores, 0, 1)
    return grown * texels.under_hair
