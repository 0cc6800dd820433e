"""Timed speech. Synthesized and recorded speech both become an Utterance."""

from dataclasses import dataclass

from talkinghead.arrays import Floats

PROSODY_RATE_HZ = 100


@dataclass(frozen=True)
class Phone:
    """An ARPAbet phone, with a stress digit if it is a vowel. Pauses are gaps between phones."""

    symbol: str
    start_s: float
    end_s: float
    viseme: str = ""
    """Filled in by the animation stage."""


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
