"""Sound to words with no transcript, or to bare phones where English fits it badly."""

import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pocketsphinx import Decoder

from talkinghead.arrays import Ints
from talkinghead.progress import Progress
from talkinghead.speech.listening.analysis import Analysis
from talkinghead.speech.listening.sphinx import Decoding, HeardWord, decode, new_decoder
from talkinghead.speech.listening.wordless import wordless_phones
from talkinghead.speech.text.dictionary import variants

NARROW_SEARCH = {
    "fwdflat": False,
    "maxhmmpf": 2000,
    "maxwpf": 8,
    "beam": 1e-40,
    "pbeam": 1e-40,
    "wbeam": 1e-20,
}
"""A third of the default search's time. The words that it loses look much like those it finds."""
LEAST_ENGLISH_FIT = -0.8
"""Clear English fits at about 0; French, Italian and Russian at -1 to -2."""
SONG_SHARE = 0.25
"""The recognizer takes held notes for silence, so it is not asked where they fill this much."""
CONTEXT_STEPS = 500
"""A short passage is judged partly by those before it, as if by this much more of its own sound."""

_local = threading.local()


def recognize(
    analysis: Analysis, stretches: Sequence[range], progress: Progress
) -> list[HeardWord]:
    """Return what is said in these stretches, each of which lies within a passage."""
    heard: list[HeardWord] = []
    fit = LEAST_ENGLISH_FIT / 2
    for stretch in stretches:
        progress("listening", stretch.start, analysis.signal.step_count)
        is_song = analysis.sung[stretch].mean() > SONG_SHARE
        decoding = None if is_song else english_words(analysis, np.array(stretch))
        if decoding and decoding.words:
            fits = decoding.fits[analysis.voiced[stretch]]
            fit = (fits.sum() + fit * CONTEXT_STEPS) / (len(fits) + CONTEXT_STEPS)
        if decoding and decoding.words and fit >= LEAST_ENGLISH_FIT:
            heard += map(_spelled_and_stressed, decoding.words)
        else:
            heard += wordless_phones(analysis, stretch)
    return heard


def english_words(analysis: Analysis, steps: Ints) -> Decoding | None:
    """Return the likeliest English for these steps, however badly it fits."""
    decoder = _english_decoder()
    decoder.activate_search()
    return decode(decoder, analysis, steps)


def _english_decoder() -> Decoder:
    if not hasattr(_local, "decoder"):
        _local.decoder = new_decoder(**NARROW_SEARCH)
    return _local.decoder


def _spelled_and_stressed(word: HeardWord) -> HeardWord:
    """pocketsphinx numbers a word's pronunciations, as in "the(2)", and marks no stress."""
    text = word.text.partition("(")[0]
    heard = [phone.symbol for phone in word.phones]
    known = (each for each in variants(text) if [name.rstrip("012") for name in each] == heard)
    guessed = [phone.symbol + "1" * phone.is_vowel for phone in word.phones]
    return replace(word, text=text).pronounced(next(known, guessed))
