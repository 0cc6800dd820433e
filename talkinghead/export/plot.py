"""A plot of speech: the waveform, the phones, their dominance functions and the blended curves."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from talkinghead.animation.mouth import dominance_curves, posture_names
from talkinghead.arrays import Floats
from talkinghead.channels import action_of
from talkinghead.excerpt import excerpt
from talkinghead.export.job import Job
from talkinghead.tracks import ActorTrack
from talkinghead.utterance import Phone

LONGEST_S = 30.0
"""Past this, phones could not be read at any width that viewers open."""
INCHES_A_SECOND = 5.0
DOMINANCES = ("jaw", "rounding")
CURVES = ("open_jaw", "mouth_beak", "funnel_lips", "stretch_corner_lip", "lip_seal", "lip_to_teeth")
_WAVEFORM_RATE_HZ = 500
_COLOURS = {name: colormaps["tab20"](i % 20) for i, name in enumerate(posture_names())}


def write(job: Job, path: Path) -> None:
    tracks = job.tracks
    if tracks.duration_s > LONGEST_S:
        tracks = excerpt(tracks, range(round(LONGEST_S * tracks.fps)))
        logging.getLogger(__name__).warning(
            "the plot shows the first %g seconds; choose others with --from and --to", LONGEST_S
        )
    actors = {name: actor for name, actor in tracks.actors.items() if actor.phones} or tracks.actors
    heights = [1.2] + [0.7, *[1.0] * len(DOMINANCES), 1.6] * len(actors)
    width = max(INCHES_A_SECOND * tracks.duration_s, 8) + 2
    figure = Figure((width, sum(heights) + 0.6), dpi=100, layout="constrained")
    rows = iter(figure.subplots(len(heights), sharex=True, height_ratios=heights))
    _waveform(next(rows), job, tracks.duration_s)
    for name, actor in actors.items():
        _labels(next(rows), name, actor)
        for articulator in DOMINANCES:
            _dominances(next(rows), articulator, actor.phones)
        _curves(next(rows), actor, np.arange(tracks.frame_count) / tracks.fps)
    figure.axes[-1].set(xlim=(0, tracks.duration_s), xlabel="seconds")
    figure.axes[-1].locator_params("x", nbins=round(width))
    figure.savefig(path, format="png")


def _waveform(axes: Axes, job: Job, duration_s: float) -> None:
    start_s, rate_hz = job.span_s[0], job.soundtrack.rate_hz
    blocks = job.soundtrack.blocks(start_s, start_s + duration_s)
    levels = np.concatenate([np.abs(block).max(axis=1) for block in blocks])
    starts = np.arange(0, len(levels), rate_hz // _WAVEFORM_RATE_HZ)
    peaks = np.maximum.reduceat(levels, starts)
    axes.fill_between(starts / rate_hz, -peaks, peaks, color="#44546a", linewidth=0)
    axes.set(ylabel="sound", yticks=[])


def _labels(axes: Axes, name: str, actor: ActorTrack) -> None:
    def label(text: str, start_s: float, end_s: float, height: float, size: float) -> None:
        middle_s = (start_s + end_s) / 2
        axes.text(middle_s, height, text, ha="center", va="center", size=size, parse_math=False)

    for word in actor.words:
        label(word.text, word.start_s, word.end_s, 0.75, 10)
    for phone in actor.phones:
        label(phone.base, phone.start_s, phone.end_s, 0.25, 7)
    spans = [(phone.start_s, phone.duration_s) for phone in actor.phones]
    colours = [_COLOURS.get(phone.viseme, (0.8, 0.8, 0.8, 1)) for phone in actor.phones]
    axes.broken_barh(spans, (0, 0.5), facecolors=colours, edgecolor="white", alpha=0.55)
    axes.set(ylim=(0, 1), yticks=[])
    axes.set_ylabel(name, weight="bold", parse_math=False)


def _dominances(axes: Axes, articulator: str, phones: Sequence[Phone]) -> None:
    for curve in dominance_curves(phones, articulator):
        axes.plot(curve.times_s, curve.values, color=_COLOURS.get(curve.viseme), linewidth=1.2)
    axes.set_ylabel(f"dominance:\n{articulator}")
    axes.set_ylim(bottom=0)


def _curves(axes: Axes, actor: ActorTrack, times_s: Floats) -> None:
    curves = {action_of(name): curve for name, curve in actor.channels.items()}
    for name in CURVES:
        axes.plot(times_s, curves.get(name, 0 * times_s), label=name, linewidth=1.3)
    axes.set(ylabel="blended", ylim=(-0.03, 1.05))
    axes.legend(loc="upper left", fontsize=7, framealpha=0.7)
