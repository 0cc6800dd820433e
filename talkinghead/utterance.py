"""Timed speech. Synthesized and recorded speech both become an Utterance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from talkinghead.arrays import Floats

PROSODY_RATE_HZ = 100
SILENCE_DB = -60.0
"""The least that `Prosody.loudness_db` can be."""


@dataclass(frozen=True)
class Phone:
    """An ARPAbet phone, with a stress digit if it is a vowel. Pauses are gaps between phones."""

    symbol: str
    start_s: float
    end_s: float
    viseme: str = ""
    """Filled in by the animation stage."""

    @property
    def base(self) -> str:
        """Return the symbol without its stress."""
        return self.symbol.rstrip("012")

    @property
    def is_vowel(self) -> bool:
        return self.symbol[0] in "AEIOU"

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class Word:
    """A word as it is spoken: "$2" gives the two words "two" and "dollars"."""

    text: str
    start_s: float
    end_s: float
    span: tuple[int, int] | None = None
    """The characters of the written line that it comes from."""
    emphasised: bool = False
    punctuation: str = ""
    """The mark that follows it: one of `. ? ! , ; :` or nothing."""


@dataclass(frozen=True)
class Prosody:
    """Loudness and melody at PROSODY_RATE_HZ, both (samples,)."""

    loudness_db: Floats
    """Relative to the speaker's ordinary level on vowels."""
    pitch_semitones: Floats
    """Relative to the speaker's median; NaN where there is no voicing."""


@dataclass(frozen=True)
class Utterance:
    """One speaker's stretch of speech. Times count from the start of its sound."""

    duration_s: float
    words: tuple[Word, ...]
    """Empty if only phones could be recognized."""
    phones: tuple[Phone, ...]
    prosody: Prosody


Timed = TypeVar("Timed", Phone, Word)


def shifted(items: Sequence[Timed], by_s: float) -> tuple[Timed, ...]:
    """Return phones or words, moved later by `by_s`."""
    return tuple(
        replace(item, start_s=item.start_s + by_s, end_s=item.end_s + by_s) for item in items
    )


def join(placed: Sequence[tuple[float, Utterance]]) -> Utterance:
    """Return one utterance that holds several, each given with the time at which it starts."""
    duration_s = max((start_s + part.duration_s for start_s, part in placed), default=0.0)
    step_count = round(duration_s * PROSODY_RATE_HZ)
    prosody = Prosody(np.full(step_count, SILENCE_DB), np.full(step_count, np.nan))
    words: list[Word] = []
    phones: list[Phone] = []
    for start_s, part in placed:
        words += shifted(part.words, start_s)
        phones += shifted(part.phones, start_s)
        steps = round(start_s * PROSODY_RATE_HZ) + np.arange(len(part.prosody.loudness_db))
        inside = (steps >= 0) & (steps < step_count)
        prosody.loudness_db[steps[inside]] = part.prosody.loudness_db[inside]
        prosody.pitch_semitones[steps[inside]] = part.prosody.pitch_semitones[inside]
    words.sort(key=lambda word: word.start_s)
    phones.sort(key=lambda phone: phone.start_s)
    return Utterance(duration_s, tuple(words), tuple(phones), prosody)
