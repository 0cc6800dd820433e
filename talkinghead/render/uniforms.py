"""The values that the shaders share for one actor in one frame; see `shaders/common.glsl`."""

from dataclasses import dataclass

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.face.model import Pose


@dataclass(frozen=True)
class View:
    """The camera and lights, in one actor's own space."""

    clip_from_actor: Floats
    camera: Floats
    light_directions: Floats
    """(3, 3) toward the key, fill and rim lights."""
    light_colours: Floats
    ambient: Floats


def frame_block(view: View, pose: Pose, exposure: float) -> Floats:
    """Return the `Frame` block as rows of four floats."""
    block = np.zeros((26, 4), dtype=np.float32)
    block[0:4] = view.clip_from_actor.T
    block[4:8] = np.linalg.inv(pose.head).T
    block[8] = *view.camera, exposure
    block[9:12, :3] = view.light_directions
    block[12:15, :3] = exposure * view.light_colours
    block[15, :3] = exposure * view.ambient
    if pose.openings is not None:
        block[16:25] = pose.openings.reshape(9, 4)
    block[25, :2] = pose.pupil, pose.blush
    return block
