"""How a word is to be said."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Delivery:
    """The manner of one word. The defaults are the voice's own way of reading."""

    rate: float = 1.0
    """Speed: 0.5 takes twice as long, at the same pitch."""
    emphasis: bool = False
    """Longer, louder and with a pitch accent."""
    pause_before_s: float = 0.0
    """Silence added before the word, whatever the rate."""
    loudness_db: float = 0.0
    pitch_semitones: float = 0.0
