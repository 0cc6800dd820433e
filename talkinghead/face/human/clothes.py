"""Plain clothes in any colour."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from talkinghead.arrays import Floats, Ints
from talkinghead.face.colour import linear_colour
from talkinghead.face.geometry import smoothstep
from talkinghead.face.human.assets import asset, base_positions, carried, fitted, proxy_uv
from talkinghead.face.human.canvas import mix, sample
from talkinghead.face.human.piece import Piece
from talkinghead.face.human.skin import head_weight, in_bust
from talkinghead.face.human.subdivision import Smoothed, smooth
from talkinghead.face.human.traits import Traits
from talkinghead.face.model import Part
from talkinghead.resources import lexicon_table

NECKLINE_Y = 500
SHIRT = "#e6e6e8"
EASE_MM = 2.4
"""Smoothing shrinks cloth into the skin; this lets it out again."""


def hidden_skin(traits: Traits) -> Ints:
    """Return the cage vertices under the clothes."""
    return asset(f"proxy/{_garment(traits)['mesh']}/hidden")


def clothes(cage: Floats, skin: Piece, traits: Traits) -> Piece:
    """Return the garment, fitted to the cage."""
    garment = _garment(traits)
    name = garment["mesh"]
    base, quads = fitted(name, base_positions()), asset(f"proxy/{name}/quads")
    kept = in_bust(base, quads)
    quad_uv = proxy_uv(name)[kept] * garment.get("white_shirt", False)
    cloth = fitted(name, cage)
    tolerance_mm = np.where(base[:, 1] > NECKLINE_Y, 0.4, 1.0)
    smoothed = smooth(cloth, quads[kept], quad_uv, tolerance_mm=tolerance_mm)
    positions, normals = smoothed.surface(cloth)
    colour = traits.colour("clothes_colour")
    if garment.get("white_shirt"):
        colour = mix(colour, linear_colour(SHIRT), _shirt(name, smoothed))
    return Piece(
        _let_out(positions + normals, skin),
        normals,
        [Part("clothes", "plain", smoothed.triangles, double_sided=True)],
        colour=colour,
        head_weight=0.5 * smoothed.blend(carried(name, head_weight()[:, None])[:, 0]).clip(0, 1),
    )


def _shirt(name: str, smoothed: Smoothed) -> Floats:
    """Return which vertices are on the pale panels of a suit's texture."""
    texture = asset(f"proxy/{name}/texture") / 255
    sides = smoothed.triangles.ravel(), np.roll(smoothed.triangles, 1, axis=1).ravel()
    _, panel = connected_components(coo_array((np.ones(len(sides[0])), sides)), directed=False)
    pale = np.bincount(panel, sample(texture[..., 0], *smoothed.uv.T)) / np.bincount(panel) > 0.3
    return pale[panel]


def _let_out(positions: Floats, skin: Piece) -> Floats:
    distance_mm, nearest = KDTree(skin.positions).query(positions)
    outward = skin.normals[nearest]
    height_mm = ((positions - skin.positions[nearest]) * outward).sum(axis=1)
    short_mm = np.maximum(EASE_MM - height_mm, 0) * smoothstep(25, 15, distance_mm)
    return positions + short_mm[:, None] * outward


def _garment(traits: Traits) -> dict[str, Any]:
    return lexicon_table("wardrobe")["clothes"][traits.choice("clothes")]
