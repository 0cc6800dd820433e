"""An utterance to the mouth's curves: blend the postures, then guarantee the contacts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from talkinghead.animation.mouth.contacts import LIP_CONTACTS, lip_contacts, place_tongue
from talkinghead.animation.mouth.dominance import dominances
from talkinghead.animation.mouth.effort import efforts
from talkinghead.animation.mouth.segments import SETTLE_S, Segment, segments_of
from talkinghead.animation.mouth.table import Table, viseme_table
from talkinghead.animation.mouth.throat import throat_curves
from talkinghead.animation.mouth.windows import envelope
from talkinghead.arrays import Floats
from talkinghead.channels import channel_range
from talkinghead.utterance import Utterance, shifted

Postures = Mapping[str, Mapping[str, float]]
"""Each posture's channels and their levels, as it looks when held."""

SETTLE_FADE_S = SETTLE_S / 2
"""What the dominances' tails leave of a posture fades over this time, so that rest is exact."""


@dataclass(frozen=True)
class Mouth:
    """Curves, each (frames,), that begin at `first_frame` (which may be negative) and at rest."""

    first_frame: int
    channels: dict[str, Floats]
    activity: Floats
    """1 while the mouth is busy with speech, 0 at rest."""


def articulate(
    utterance: Utterance,
    postures: Postures,
    *,
    fps: float,
    start_s: float = 0.0,
    articulation: float = 1.0,
    table: Table | None = None,
) -> Mouth:
    """Return the mouth's motion for an utterance whose sound starts at `start_s`.

    `articulation` scales the jaw and lips: below 1 mumbles, above 1 exaggerates. Contacts are
    made whatever it is.
    """
    if not utterance.phones:
        return Mouth(0, {}, np.zeros(0))
    table = table or viseme_table()
    segments = segments_of(utterance.phones, table)
    first_frame = math.floor((start_s + segments[0].start_s) * fps)
    times_s = np.arange(first_frame, math.ceil((start_s + segments[-1].end_s) * fps) + 1) / fps
    phones = shifted(utterance.phones, start_s)

    gains = _gains(segments, efforts(segments, utterance, table), articulation, table)
    curves, activity = _blend(segments, postures, gains, times_s - start_s, table)
    tongue = {name: curves[name] for name in curves if _articulator(name, table) == "tongue"}
    curves |= place_tongue(tongue, phones, postures, times_s, fps, table)
    curves |= throat_curves(phones, times_s, table)
    contacts = lip_contacts(phones, times_s, fps, table)
    curves |= contacts | _visemes(segments, contacts, times_s - start_s, table)
    channels = {name: np.clip(curve, *channel_range(name)) for name, curve in curves.items()}
    return Mouth(first_frame, channels, activity)


def _articulator(channel: str, table: Table) -> str:
    action = channel.removesuffix(".left").removesuffix(".right")
    owners = (name for name, part in table["articulators"].items() if action in part["actions"])
    return next(owners, "lips")


def _gains(
    segments: Sequence[Segment], effort: Floats, articulation: float, table: Table
) -> dict[str, Floats]:
    """Return, by articulator, the share of its held posture that each segment aims for."""
    groups = [table["groups"][segment.group] for segment in segments]
    opening = np.array([group["opening"] for group in groups]) * effort * articulation
    shaping = np.array([group["shaping"] for group in groups]) * np.sqrt(effort * articulation)
    speaking = np.array([segment.role != "pause" for segment in segments], dtype=float)
    return {"jaw": opening, "lips": opening, "rounding": shaping, "tongue": speaking}


def _blend(
    segments: Sequence[Segment],
    postures: Postures,
    gains: Mapping[str, Floats],
    times_s: Floats,
    table: Table,
) -> tuple[dict[str, Floats], Floats]:
    """Return the dominance-weighted curve of each channel that a posture uses, and the activity."""
    names = list(table["postures"])
    rows = [names.index(segment.posture) for segment in segments]
    used = sorted({channel for name in names for channel in postures[name]} - set(LIP_CONTACTS))
    activity = _activity(segments, times_s)
    curves: dict[str, Floats] = {}
    for articulator, gain in gains.items():
        channels = [channel for channel in used if _articulator(channel, table) == articulator]
        held = np.array([[postures[name].get(each, 0.0) for each in channels] for name in names])
        targets = held[rows] * gain[:, None]
        blended = dominances(segments, articulator, times_s, table).blend(targets)
        curves |= zip(channels, blended.T * activity, strict=True)
    return curves, activity


def _activity(segments: Sequence[Segment], times_s: Floats) -> Floats:
    busy_s = np.array([(each.start_s, each.end_s) for each in segments if each.group != "rest"])
    return envelope(times_s, busy_s, rise_s=SETTLE_FADE_S, fall_s=SETTLE_FADE_S)


def _visemes(
    segments: Sequence[Segment], contacts: Mapping[str, Floats], times_s: Floats, table: Table
) -> dict[str, Floats]:
    """Return each posture's share of the dominance over the lips; what is left is rest."""
    names = list(table["postures"])
    shown = np.zeros((len(segments), len(names)))
    for row, segment in enumerate(segments):
        share = table["groups"][segment.group]["opening"] if segment.role == "pause" else 1.0
        shown[row, names.index(segment.posture)] = min(share, 1.0)
    shares = dominances(segments, "lips", times_s, table).blend(shown)
    seal, teeth = (contacts[name] for name in LIP_CONTACTS)
    shares *= (_activity(segments, times_s) * (1 - seal - teeth))[:, None]
    shares[:, names.index("lips_shut")] += seal
    shares[:, names.index("lip_to_teeth")] += teeth
    return {f"viseme.{name}": share for name, share in zip(names, shares.T, strict=True)}
