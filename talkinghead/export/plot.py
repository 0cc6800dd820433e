"""A plot of speech: the waveform, the phones, their dominance functions and the blended curves."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from talkinghead.animation.mouth import dominance_curves, posture_names
from talkinghead.channels import action_of
from talkinghead.export.job import Job
from talkinghead.tracks import ActorTrack, Tracks
from talkinghead.utterance import Phone

LONGEST_S = 30.0
BAND_S = 5.0
INCHES_A_SECOND = 3.6
"""Enough for the label of a short phone."""
SOUND_INCHES = 0.7
ACTOR_INCHES = (0.55, 0.8, 0.8, 1.2)
"""The rows for words and phones, each dominance, and the curves."""
MARGIN_INCHES = 1.0
DOMINANCES = ("jaw", "rounding")
CURVES = ("open_jaw", "mouth_beak", "funnel_lips", "stretch_corner_lip", "lip_seal", "lip_to_teeth")
_WAVEFORM_RATE_HZ = 500
_COLOURS = {name: colormaps["tab20"](i % 20) for i, name in enumerate(posture_names())}


def write(job: Job, path: Path) -> None:
    """Plot a few seconds to a band, one under another like the systems of a score."""
    tracks, duration_s = job.tracks, min(job.tracks.duration_s, LONGEST_S)
    if tracks.duration_s > LONGEST_S:
        logging.getLogger(__name__).warning(
            "the plot shows the first %g seconds; choose others with --from and --to", LONGEST_S
        )
    edges_s = np.linspace(0, duration_s, math.ceil(duration_s / BAND_S) + 1)
    bands = [(span_s, _speaking(tracks, *span_s)) for span_s in pairwise(edges_s)]
    heights = [[SOUND_INCHES, *ACTOR_INCHES * len(actors)] for _, actors in bands]
    totals = [sum(rows) + MARGIN_INCHES for rows in heights]
    width = max(INCHES_A_SECOND * edges_s[1], 8) + MARGIN_INCHES
    figure = Figure((width, sum(totals)), dpi=100, layout="constrained")
    panels = figure.subfigures(len(bands), height_ratios=totals, squeeze=False).flat
    for panel, (span_s, actors), row_heights in zip(panels, bands, heights, strict=True):
        rows = iter(panel.subplots(len(row_heights), sharex=True, height_ratios=row_heights))
        _waveform(next(rows), job, *span_s)
        for name, actor in actors.items():
            _labels(next(rows), name, actor)
            for articulator in DOMINANCES:
                _dominances(next(rows), articulator, actor.phones)
            _curves(next(rows), actor, tracks.fps, span_s)
        for axes in panel.axes:
            axes.yaxis.label.set(rotation=0, ha="right", va="center", size=9)
        panel.axes[-1].set(xlim=span_s, xlabel="seconds")
    figure.legend(
        handles=figure.axes[-1].lines, loc="outside upper center", ncols=len(CURVES), fontsize=8
    )
    figure.savefig(path, format="png")


def _speaking(tracks: Tracks, start_s: float, end_s: float) -> dict[str, ActorTrack]:
    """Return who speaks in a span, or else the first actor, with the words and phones near it."""
    near = {
        name: replace(
            actor,
            words=tuple(w for w in actor.words if start_s < (w.start_s + w.end_s) / 2 < end_s),
            phones=tuple(p for p in actor.phones if p.end_s > start_s and p.start_s < end_s),
        )
        for name, actor in tracks.actors.items()
    }
    return {name: actor for name, actor in near.items() if actor.phones} or dict(
        [*near.items()][:1]
    )


def _waveform(axes: Axes, job: Job, start_s: float, end_s: float) -> None:
    offset_s, rate_hz = job.span_s[0], job.soundtrack.rate_hz
    blocks = job.soundtrack.blocks(offset_s + start_s, offset_s + end_s)
    levels = np.concatenate([np.abs(block).max(axis=1) for block in blocks])
    starts = np.arange(0, len(levels), rate_hz // _WAVEFORM_RATE_HZ)
    peaks = np.maximum.reduceat(levels, starts)
    axes.fill_between(start_s + starts / rate_hz, -peaks, peaks, color="#44546a", linewidth=0)
    axes.set(ylabel="sound", yticks=[])


def _labels(axes: Axes, name: str, actor: ActorTrack) -> None:
    def label(text: str, start_s: float, end_s: float, height: float, size: float) -> None:
        middle_s = (start_s + end_s) / 2
        axes.text(
            middle_s,
            height,
            text,
            ha="center",
            va="center",
            size=size,
            parse_math=False,
            clip_on=True,
        )

    for word in actor.words:
        label(word.text, word.start_s, word.end_s, 0.75, 10)
    for phone in actor.phones:
        label(phone.base, phone.start_s, phone.end_s, 0.25, 6)
    spans = [(phone.start_s, phone.duration_s) for phone in actor.phones]
    colours = [_COLOURS.get(phone.viseme, (0.8, 0.8, 0.8, 1)) for phone in actor.phones]
    axes.broken_barh(spans, (0, 0.5), facecolors=colours, edgecolor="white", alpha=0.55)
    axes.set(ylim=(0, 1), yticks=[])
    axes.set_ylabel(name, weight="bold", parse_math=False)


def _dominances(axes: Axes, articulator: str, phones: Sequence[Phone]) -> None:
    for curve in dominance_curves(phones, articulator):
        axes.plot(curve.times_s, curve.values, color=_COLOURS.get(curve.viseme), linewidth=1.2)
    axes.set_ylabel(f"{articulator}\ndominance")
    axes.set_ylim(bottom=0)


def _curves(axes: Axes, actor: ActorTrack, fps: float, span_s: tuple[float, float]) -> None:
    frames = np.arange(math.floor(span_s[0] * fps), math.ceil(span_s[1] * fps) + 1)
    curves = {action_of(name): curve for name, curve in actor.channels.items()}
    for name in CURVES:
        levels = curves.get(name, np.zeros(1)).take(frames, mode="clip")
        axes.plot(frames / fps, levels, label=name, linewidth=1.3)
    axes.set(ylabel="blended", ylim=(-0.03, 1.05))
