"""Plain clothes in any colour."""

import numpy as np

from talkinghead.arrays import Floats, Ints
from talkinghead.face.human.assets import asset, base_positions, carried, fitted
from talkinghead.face.human.piece import Piece
from talkinghead.face.human.skin import BUST_BOTTOM_Y, head_weight
from talkinghead.face.human.subdivision import smooth
from talkinghead.face.human.traits import Traits
from talkinghead.face.model import Part
from talkinghead.resources import lexicon_table

NECKLINE_Y = 500
EASE_MM = 1.6
"""Smoothing shrinks cloth into the skin; this lets it out again."""


def hidden_skin(traits: Traits) -> Ints:
    """Return the cage vertices under the clothes."""
    return asset(f"proxy/{_garment(traits)}/hidden")


def clothes(cage: Floats, traits: Traits) -> Piece:
    """Return the garment, fitted to the cage."""
    name = _garment(traits)
    base, quads = fitted(name, base_positions()), asset(f"proxy/{name}/quads")
    quads = quads[
        (base[quads, 1].max(axis=1) > BUST_BOTTOM_Y) & (np.abs(base[quads, 0]).max(axis=1) < 420)
    ]
    positions = fitted(name, cage)
    tolerance_mm = np.where(base[:, 1] > NECKLINE_Y, 0.45, 2.5)
    smoothed = smooth(positions, quads, np.zeros((len(quads), 4, 2)), tolerance_mm=tolerance_mm)
    positions, normals = smoothed.surface(positions)
    return Piece(
        positions + EASE_MM * normals,
        normals,
        [Part("clothes", "plain", smoothed.triangles, double_sided=True)],
        colour=traits.colour("clothes_colour"),
        head_weight=0.5 * smoothed.blend(carried(name, head_weight()[:, None])[:, 0]).clip(0, 1),
    )


def _garment(traits: Traits) -> str:
    return lexicon_table("wardrobe")["clothes"][traits.choice("clothes")]["mesh"]
