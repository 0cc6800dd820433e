"""Gives the large parts of a face a coarser mesh, for all but extreme close-ups."""

from dataclasses import replace

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.face.human.rig import Rig
from talkinghead.face.human.simplify import simplify
from talkinghead.face.model import Part, Surface

# For each material: the error allowed and the longest edge, in millimetres.
_LIMITS_MM = {"skin": (0.36, 14), "hair": (0.8, 32), "plain": (0.4, 45)}
# What a unit of error in each other feature is worth, in millimetres.
_NORMAL_MM, _AMBIENT_MM, _INSIDE_MOUTH_MM = 1.7, 3.5, 2.0
_MOTION_FEATURES = 6


def with_coarse_parts(surface: Surface, rest: Floats, rig: Rig) -> Surface:
    """Return the surface with `Part.coarse` and `Part.texel_mm` filled in."""
    looks = np.c_[
        rest[:, :3],
        _NORMAL_MM * rest[:, 4:7],
        surface.finish[:, [0, 3]] * [_AMBIENT_MM, _INSIDE_MOUTH_MM],
    ]

    def coarsened(part: Part) -> Part:
        if part.material not in _LIMITS_MM:
            return part
        features = [looks]
        if part.textures:
            uv_mm = _uv_span_mm(part, rest, surface.uv)
            features.append(0.6 * uv_mm * surface.uv)
            part = replace(part, texel_mm=uv_mm / len(part.textures["albedo"]))
        if part.material == "skin":
            features.append(_motion(rig, len(rest)))
        error_mm, longest_mm = _LIMITS_MM[part.material]
        return replace(
            part,
            coarse=simplify(
                part.triangles, np.hstack(features), error_mm=error_mm, longest_mm=longest_mm
            ),
        )

    return replace(surface, parts=tuple(map(coarsened, surface.parts)))


def _uv_span_mm(part: Part, rest: Floats, uv: Floats) -> float:
    """Return how wide the texture would be on the surface, at its typical density."""
    ends = part.triangles[:, :2]
    length_mm, length_uv = (
        np.linalg.norm(np.diff(values[ends], axis=1), axis=2) for values in (rest[:, :3], uv)
    )
    return float(np.median(length_mm / length_uv.clip(1e-9)))


def _motion(rig: Rig, vertex_count: int) -> Floats:
    """Return random mixes of the shapes: where they all stay linear, the skin does not crease."""
    random = np.random.default_rng(0)
    mixes = np.zeros((vertex_count, _MOTION_FEATURES))
    for moved, change in rig.shapes.values():
        mixes[moved] += change[:, :3] @ random.normal(0, 0.11, (3, _MOTION_FEATURES))
    return mixes
