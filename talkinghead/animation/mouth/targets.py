"""What each segment aims for: its held posture, as running speech changes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from talkinghead.animation.mouth.contacts import LIP_CONTACTS
from talkinghead.animation.mouth.segments import Segment
from talkinghead.animation.mouth.table import Table, articulator_of
from talkinghead.arrays import Floats

Postures = Mapping[str, Mapping[str, float]]
"""Each posture's channels and their levels, as it looks when held."""

NARROWING = {"mouth_beak": 1, "stretch_corner_lip.left": -1, "stretch_corner_lip.right": -1}
"""The channels that carry a group's `narrowing`, and the sign of it that each takes."""


@dataclass(frozen=True)
class Targets:
    """The T of equation 9.2."""

    postures: Postures
    articulation: float
    table: Table

    def channels(self, articulator: str) -> list[str]:
        """Return the channels that speech moves on an articulator's clock."""
        used = {channel for name in self.table["postures"] for channel in self.postures[name]}
        moved = sorted((used | NARROWING.keys()) - set(LIP_CONTACTS))
        return [name for name in moved if articulator_of(name, self.table) == articulator]

    def of(self, segments: Sequence[Segment], effort: Floats, articulator: str) -> Floats:
        """Return (segments, channels) for one articulator, given each segment's effort."""
        channels, names = self.channels(articulator), list(self.table["postures"])
        by_posture = [[self.postures[name].get(each, 0.0) for each in channels] for name in names]
        if articulator == "tongue":
            rows = [names.index(segment.tongue or segment.posture) for segment in segments]
            return np.array(by_posture)[rows] * [[segment.role != "pause"] for segment in segments]
        held = np.array(by_posture)[[names.index(segment.posture) for segment in segments]]
        groups = [self.table["groups"][segment.group] for segment in segments]
        strength = effort[:, None] * self.articulation
        if articulator != "rounding":
            return held * [[group["opening"]] for group in groups] * strength
        glide = self.table["effort"]["glide_shaping"]
        shaped = held * [[group["shaping"]] for group in groups]
        signs = [NARROWING.get(channel, 0) for channel in channels]
        narrowed = np.maximum(np.outer([group["narrowing"] for group in groups], signs), 0)
        reached = [[glide if segment.role == "glide" else 1.0] for segment in segments]
        return (shaped + narrowed) * reached * np.sqrt(strength)
