"""Lewis and Parke's method: a vowel is the one whose linear-prediction spectrum is nearest.

It needs no language and no mean to be taken out, so it holds for a sung or a laughed vowel.
"""

from functools import cache

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.speech.listening.cepstra import PRE_EMPHASIS, SAMPLE_RATE, frames_of
from talkinghead.speech.listening.quick_librosa import load_librosa

FORMANTS_HZ = {
    "IY": (290, 2450, 3100),
    "EH": (550, 1950, 2650),
    "AA": (790, 1250, 2620),
    "AO": (520, 880, 2560),
    "UW": (330, 850, 2450),
}
"""The five vowels that most languages share, midway between men's and women's."""
UPPER_FORMANTS_HZ = (3700, 4700)
BANDWIDTH_HZ = 140
ORDER = 18
"""One coefficient for each kilohertz of the sample rate, and two for the overall shape."""
COMPARED_HZ = np.geomspace(200, 3200, 32)
LAG_WINDOW_HZ = 70
"""Blurs the spectrum, so that the model follows formants and not a high voice's harmonics."""


def vowel_distances(samples: Floats, warp: float) -> Floats:
    """Return how far each step's spectrum is from each vowel's, (steps, vowels)."""
    frames = frames_of(samples - PRE_EMPHASIS * np.append(samples[:1], samples[:-1]))
    lags = np.arange(ORDER + 1)
    windowed = frames.astype(float) * np.hamming(frames.shape[1])
    products = load_librosa().autocorrelate(windowed, max_size=ORDER + 1)
    products *= np.exp(-0.5 * (2 * np.pi * LAG_WINDOW_HZ * lags / SAMPLE_RATE) ** 2)
    products[:, 0] = products[:, 0] * 1.0001 + 1e-20
    # The normal equations: Σ a_k·R(j − k) = R(j).
    toeplitz = products[:, np.abs(lags[1:, None] - lags[1:])]
    coefficients = np.linalg.solve(toeplitz, products[:, 1:, None])[..., 0]
    delays = np.exp(-2j * np.pi * np.outer(lags[1:], COMPARED_HZ * warp) / SAMPLE_RATE)
    shapes = _without_slope(-np.log(np.abs(1 - coefficients @ delays)))
    return np.sqrt(np.square(shapes[:, None] - _reference_shapes()).mean(axis=-1))


@cache
def _reference_shapes() -> Floats:
    formants_hz = np.array([(*own, *UPPER_FORMANTS_HZ) for own in FORMANTS_HZ.values()])[..., None]
    resonance = formants_hz**2 - COMPARED_HZ**2 + 1j * BANDWIDTH_HZ * COMPARED_HZ
    return _without_slope(-np.log(np.abs(resonance)).sum(axis=1))


def _without_slope(log_spectra: Floats) -> Floats:
    """Level and slope belong to the voice and the microphone, not to the vowel."""
    line = np.vander(np.log(COMPARED_HZ), 2)
    return log_spectra - log_spectra @ (line @ np.linalg.pinv(line))
