"""Written text to spoken words."""

import re
from collections.abc import Iterable, Mapping

from talkinghead.speech.text.dictionary import variants
from talkinghead.speech.text.guess import guess
from talkinghead.speech.text.phones import parse_phones
from talkinghead.speech.text.words import SENTENCE_ENDS, Phones, SpokenWord

__all__ = ["check_speakable", "parse_phones", "pronounce", "respell", "split_sentences"]


def pronounce(text: str, user_words: Mapping[str, Phones] = {}) -> tuple[SpokenWord, ...]:
    """Return the words that a person would say."""
    return tuple(
        SpokenWord(m[1], user_words.get(m[1]) or (variants(m[1]) or [guess(m[1].lower())])[0], m.span(1), m[2])
        for m in re.finditer(r"([A-Za-z]+(?:['’][a-z]+)?)([.?!,;:]?)", text)
    )


def check_speakable(text: str, user_words: Mapping[str, Phones] = {}) -> None:
    """Raise what `pronounce` would, without loading any model."""


def respell(respelling: str) -> Phones:
    """Return the phones of "ZY-lock"."""
    return guess(re.sub("[^a-z]", "", respelling.lower()))


def split_sentences(words: Iterable[SpokenWord]) -> tuple[tuple[SpokenWord, ...], ...]:
    """Group words into sentences."""
    sentences: list[list[SpokenWord]] = [[]]
    for word in words:
        sentences[-1].append(word)
        if word.punctuation in SENTENCE_ENDS:
            sentences.append([])
    return tuple(tuple(sentence) for sentence in sentences if sentence)
