"""Parts of an utterance, each on a clock of its own."""

from bisect import bisect_left
from collections.abc import Sequence

from talkinghead.utterance import PROSODY_RATE_HZ, Prosody, Timed, Utterance, shifted


def excerpt(utterance: Utterance, start_s: float, end_s: float) -> Utterance:
    """Return the words and phones whose middles lie in a span, timed from its start."""
    samples = slice(round(start_s * PROSODY_RATE_HZ), round(end_s * PROSODY_RATE_HZ) + 1)
    prosody = utterance.prosody
    return Utterance(
        end_s - start_s,
        shifted(_within(utterance.words, start_s, end_s), -start_s),
        shifted(_within(utterance.phones, start_s, end_s), -start_s),
        Prosody(prosody.loudness_db[samples], prosody.pitch_semitones[samples]),
    )


def _within(items: Sequence[Timed], start_s: float, end_s: float) -> Sequence[Timed]:
    first, last = (
        bisect_left(items, time_s, key=lambda item: (item.start_s + item.end_s) / 2)
        for time_s in (start_s, end_s)
    )
    return items[first:last]
