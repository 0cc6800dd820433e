"""Turns a planned sentence into finished phrases: sound, with the time of every phone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.speech.synthesis.boundaries import STEP_S, band_levels_db, correct_edges
from talkinghead.speech.synthesis.catalogue import Voice
from talkinghead.speech.synthesis.loudness import EMPHASIS_DB, evening_gain_db, limited
from talkinghead.speech.synthesis.melody import Tune, compose, per_phone_curve, period_shifts
from talkinghead.speech.synthesis.overlap_add import reshape
from talkinghead.speech.synthesis.periods import find_pulses
from talkinghead.speech.synthesis.piper import FRAME_SAMPLES, Piper
from talkinghead.speech.synthesis.plan import Plan, whole_frames
from talkinghead.speech.synthesis.sentences import Sentence

LEAD_S = 0.06
TAIL_S = 0.12
"""The sound kept before a phrase's first phone and after its last, where it fades."""
_FADE_SHARE = 0.5
_FASTEST_READING = 1.35
"""Tokens run out of frames at higher rates, so the rest is done by dropping periods."""


@dataclass(frozen=True)
class Phrase:
    """Speech with no silence inside. Its first phone starts LEAD_S into the samples."""

    samples: Floats
    edges_s: Floats
    """(phones + 1,) from the start of the first phone."""


def voice_sentence(
    piper: Piper, voice: Voice, plan: Plan, random: np.random.Generator, fit: float | None
) -> Iterator[Phrase]:
    """Yield a sentence's phrases. With `fit`, each lasts exactly that many times its plan."""
    sentence, sample_rate = plan.sentence, piper.settings.sample_rate
    wanted_s = plan.token_s * (fit or 1.0)
    natural_s = np.diff(plan.token_edges) * FRAME_SAMPLES / sample_rate
    slowness = float(wanted_s.sum() / natural_s.sum())
    size = 2 ** (voice.size_semitones / 12)
    stretch = min(slowness * size * _FASTEST_READING, 1.0)
    samples, token_s = _read_aloud(piper, plan, wanted_s / stretch, size, random)
    step_s = STEP_S * slowness / stretch
    levels_db = band_levels_db(samples, sample_rate, step_s)
    phones = sentence.phones
    all_edges_s = [
        correct_edges(levels_db, step_s, phones[sentence.phones_of(phrase)], expected_s)
        for phrase, expected_s in zip(sentence.phrases, plan.edges_s(token_s), strict=True)
    ]
    spans_s = np.array([span for edges_s in all_edges_s for span in pairwise(edges_s)])
    gain_db = evening_gain_db(samples, sample_rate, phones, spans_s)
    silences_s = [0.0, *((a[-1] + b[0]) / 2 for a, b in pairwise(all_edges_s)), np.inf]
    for index, (words, planned_s) in enumerate(
        zip(sentence.phrases, plan.phrase_lengths_s, strict=True)
    ):
        edges_s = all_edges_s[index]
        if fit is not None:
            stretch = fit * planned_s / (edges_s[-1] - edges_s[0])
        piece = _cut(samples, sample_rate, edges_s, silences_s[index : index + 2], stretch)
        edges_s = edges_s - edges_s[0]
        tune = compose(sentence, words, voice.pitch_semitones)
        piece = _retuned(piece, sample_rate, edges_s + LEAD_S / stretch, tune, stretch)
        edges_s = edges_s * stretch
        times_s = np.arange(len(piece)) / sample_rate - LEAD_S
        gains = per_phone_curve(
            10 ** ((gain_db + _loudness_db(sentence, words)) / 20), edges_s, times_s
        )
        yield Phrase(limited(piece * gains).astype(np.float32), edges_s)


def _read_aloud(
    piper: Piper, plan: Plan, token_s: Floats, size: float, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return the sound and the true lengths of its tokens.

    A voice of another size is read slower and played faster, or the reverse.
    """
    sample_rate = piper.settings.sample_rate
    frame_s = FRAME_SAMPLES / sample_rate / size
    frames = whole_frames(token_s / frame_s)
    mean = np.repeat(plan.encoding.mean, frames, axis=0)
    spread = np.repeat(plan.encoding.std, frames, axis=0) * piper.settings.noise_scale
    samples = piper.decode(mean + spread * random.standard_normal(mean.shape, np.float32))
    if size != 1:
        import soxr

        samples = soxr.resample(samples, sample_rate * size, sample_rate)
    return samples, frames * frame_s


def _cut(
    samples: Floats, sample_rate: int, edges_s: Floats, within_s: list[float], stretch: float
) -> Floats:
    """Return one phrase with its lead and tail, faded out before the sound of its neighbours."""
    start_s, end_s = edges_s[0] - LEAD_S / stretch, edges_s[-1] + TAIL_S / stretch
    indices = np.arange(round(start_s * sample_rate), round(end_s * sample_rate))
    first_s = max(start_s, within_s[0])
    last_s = min(end_s, within_s[1], len(samples) / sample_rate)
    times_s = indices / sample_rate
    rise = (times_s - first_s) / (_FADE_SHARE * LEAD_S)
    fall = (last_s - times_s) / (_FADE_SHARE * TAIL_S)
    fade = np.clip(np.minimum(rise, fall), 0, 1).astype(np.float32)
    return np.take(samples, indices, mode="clip") * fade


def _retuned(
    samples: Floats, sample_rate: int, edges_s: Floats, tune: Tune, stretch: float
) -> Floats:
    if tune.is_plain and stretch == 1:
        return samples
    pulses = find_pulses(samples, sample_rate)
    return reshape(samples, pulses, period_shifts(tune, edges_s, pulses, sample_rate), stretch)


def _loudness_db(sentence: Sentence, words: range) -> Floats:
    """Return (phones,) what delivery adds to each phone of a phrase."""
    deliveries = [sentence.deliveries[index] for index in words]
    return np.repeat(
        [delivery.loudness_db + EMPHASIS_DB * delivery.emphasis for delivery in deliveries],
        [len(sentence.words[index].phones) for index in words],
    )
