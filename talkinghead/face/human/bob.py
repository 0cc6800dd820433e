"""A chin-length bob, modelled here because MakeHuman's hide an eye.

Locks run from a parting over the skull to its widest part, then hang and turn under.
"""

import numpy as np

from talkinghead.arrays import Floats, Ints, Pixels
from talkinghead.face.geometry import grid_quads, smoothstep, unit
from talkinghead.face.human.assets import asset, base_positions
from talkinghead.face.human.canvas import noise

SKULL_CENTRE = np.array([0, 755, 55])
PARTING_X_MM = 16
HEM_Y = 612
_LOCKS, _STEPS_OVER_SKULL, _STEPS_HANGING = 15, 8, 6


def bob_mesh() -> tuple[Floats, Ints, Floats]:
    """Return the base positions, quads and (quads, 4, 2) texture coordinates."""
    sides = [_side(1), _side(-1)]
    steps, count = len(sides[0]), sides[0].size // 3
    quads = grid_quads(steps, _LOCKS)
    length_mm = np.linalg.norm(np.diff(sides[0], axis=0, prepend=sides[0][:1]), axis=2).cumsum(
        axis=0
    )
    uv = np.dstack(
        np.broadcast_arrays(np.linspace(0, 1, _LOCKS), length_mm / length_mm[-1])
    ).reshape(-1, 2)
    quads = np.r_[quads[:, ::-1], quads + count]
    return np.concatenate(sides).reshape(-1, 3), quads, np.r_[uv, uv][quads]


def bob_texture() -> Pixels:
    """Return locks that run down the picture, and thin out at the face and at their ends."""
    random = np.random.default_rng(4)
    u, v = np.meshgrid(*[np.linspace(0, 1, 512)] * 2)
    locks = noise(random, u.shape, (260, 7))
    alpha = smoothstep(0, 0.045, u) * smoothstep(1, 0.935, v + 0.012 * np.abs(locks))
    grey = 0.5 + 0.08 * locks
    return (np.dstack([grey, grey, grey, alpha]).clip(0, 1) * 255).astype(np.uint8)


def follow_skull(points: Floats, cage: Floats) -> Floats:
    """Carry base positions near the head over to a conformed cage."""
    skull = _skull()
    distance_mm = np.linalg.norm(points[:, None] - base_positions()[skull], axis=2)
    weights = np.exp(-((distance_mm - distance_mm.min(axis=1, keepdims=True)) ** 2) / 12**2)
    return points + weights @ (cage - base_positions())[skull] / weights.sum(axis=1, keepdims=True)


def _skull() -> Ints:
    body = asset("group/body")
    x, y, z = base_positions()[body].T
    return body[(y > 748) | ((y > 660) & (z < 25) & (np.abs(x) < 70))]


def _side(sign: int) -> Floats:
    """Return the (steps, locks, 3) points of one side, from the face round to the back."""
    lock = np.linspace(0, 1, _LOCKS)
    back = np.radians(np.interp(lock, [0, 0.62, 1], [27, 112, 118]))
    parting = np.c_[
        np.interp(lock, [0.3, 0.8], [PARTING_X_MM, 0]) / 100, np.sin(back), np.cos(back)
    ]
    around = np.radians(57 + 123 * lock)
    widest = np.c_[sign * np.sin(around), np.full(_LOCKS, -0.08), np.cos(around)]
    t = np.linspace(0, 1, _STEPS_OVER_SKULL)[:, None, None] ** 1.15
    directions = unit((1 - t) * parting + t * widest)

    skull = base_positions()[_skull()] - SKULL_CENTRE
    nearness = np.exp(60 * (directions @ unit(skull).T - 1))
    radius_mm = nearness @ np.linalg.norm(skull, axis=1) / nearness.sum(axis=2)
    body_mm = 4 + (8 + 4 * smoothstep(0, 0.25, lock)) * smoothstep(-0.1, 0.55, t[..., 0])
    over = directions * (radius_mm + body_mm)[..., None]

    fall = np.linspace(0, 1, _STEPS_HANGING + 1)[1:, None]
    swell = np.interp(fall, [0, 0.3, 0.6, 0.85, 1], [1, 1.025, 1.015, 0.96, 0.87])
    swell = swell + 0.014 * fall * np.random.default_rng(5 + sign).normal(size=_LOCKS) * (lock < 1)
    x, y, z = over[-1].T
    hem = HEM_Y + 16 * lock - SKULL_CENTRE[1]
    return SKULL_CENTRE + np.concatenate(
        [over, np.dstack([x * swell, y + fall * (hem - y), z * swell])]
    )
