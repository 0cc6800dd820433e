"""A line of words to its sound and timing."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.cache import remember
from talkinghead.errors import TalkingHeadError
from talkinghead.limits import MAX_RATE, MIN_RATE
from talkinghead.progress import Progress, no_progress
from talkinghead.resources import lexicon_table
from talkinghead.speech.prosody import measure_prosody
from talkinghead.speech.synthesis.catalogue import Voice, find_voice
from talkinghead.speech.synthesis.delivery import Delivery
from talkinghead.speech.synthesis.phrases import LEAD_S, TAIL_S, Phrase, voice_sentence
from talkinghead.speech.synthesis.piper import Piper, load_piper
from talkinghead.speech.synthesis.plan import Plan, plan_sentence
from talkinghead.speech.synthesis.sentences import Sentence, split_line
from talkinghead.speech.synthesis.store import model_identity
from talkinghead.speech.text.words import SpokenWord
from talkinghead.utterance import Phone, Utterance, Word

__all__ = ["LEAD_S", "TAIL_S", "SpokenSound", "synthesize"]

_FULL_SCALE = 32768


@dataclass(frozen=True)
class SpokenSound:
    """Mono sound, (samples,), and what is said in it."""

    samples: Floats
    sample_rate: int
    utterance: Utterance


def synthesize(
    words: Sequence[SpokenWord],
    deliveries: Sequence[Delivery],
    voice: str,
    *,
    seed: int,
    duration_s: float | None = None,
    use_cache: bool = True,
    progress: Progress = no_progress,
) -> SpokenSound:
    """Speak a line of any number of sentences, with one delivery for each word.

    The first phone starts at LEAD_S, after any pause, and the last ends TAIL_S before the sound
    does. `duration_s` fits the whole sound to that length; pauses that were asked for keep theirs.
    """
    speaker = find_voice(voice)
    _check_deliveries(words, deliveries)

    def make() -> bytes:
        piper = load_piper(speaker, progress)
        sentences = list(split_line(words, deliveries))
        phrases = _placed_phrases(piper, speaker, sentences, seed, duration_s, progress)
        return _pack(phrases, piper.settings.sample_rate)

    model = model_identity(speaker)
    key = (_recipe(), speaker, model, tuple(words), tuple(deliveries), seed, duration_s)
    return _unpack(remember("speech", key, make) if use_cache else make(), words, deliveries)


def _check_deliveries(words: Sequence[SpokenWord], deliveries: Sequence[Delivery]) -> None:
    if not words:
        raise TalkingHeadError("there are no words to speak")
    for word, delivery in zip(words, deliveries, strict=True):
        if not MIN_RATE <= delivery.rate <= MAX_RATE:
            raise TalkingHeadError(
                f"cannot say '{word.text}' at a rate of {delivery.rate:.0%}; "
                f"rates go from {MIN_RATE:.0%} to {MAX_RATE:.0%}"
            )


@cache
def _recipe() -> str:
    """Return a digest of the code and tables that make the sound, so no cached line is stale."""
    tables = [lexicon_table(name) for name in ("espeak", "questions", "spectra")]
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(b"".join([repr(tables).encode(), *sources])).hexdigest()


def _placed_phrases(
    piper: Piper,
    voice: Voice,
    sentences: Sequence[Sentence],
    seed: int,
    duration_s: float | None,
    progress: Progress,
) -> Iterator[tuple[float, Phrase]]:
    """Yield each phrase with the time of its first phone."""
    plans: Iterable[Plan] = (
        plan_sentence(piper, sentence, voice.rate, sentence.random(seed, "timing"))
        for sentence in sentences
    )
    fit = None
    if duration_s is not None:
        plans = list(plans)
        fit = _fit(plans, duration_s)
    time_s, done, total = LEAD_S, 0, sum(len(sentence.words) for sentence in sentences)
    for plan in plans:
        sentence = plan.sentence
        progress("speech", done, total)
        phrases = voice_sentence(piper, voice, plan, seed, fit)
        for words, phrase in zip(sentence.phrases, phrases, strict=True):
            time_s += max(sentence.deliveries[words[0]].pause_before_s, 0.0)
            yield time_s, phrase
            time_s += phrase.edges_s[-1] + sentence.gap_after_s(words[-1]) * (fit or 1.0)
        done += len(sentence.words)
    progress("speech", total, total)


def _fit(plans: Sequence[Plan], duration_s: float) -> float:
    """Return how much longer speech and its natural gaps must be for the line to fill its slot."""
    sentences = [plan.sentence for plan in plans]
    deliveries = [delivery for sentence in sentences for delivery in sentence.deliveries]
    fixed_s = LEAD_S + TAIL_S + sum(max(delivery.pause_before_s, 0.0) for delivery in deliveries)
    free_s = sum(sum(plan.phrase_lengths_s) for plan in plans) + sum(
        sentence.gap_after_s(words[-1]) for sentence in sentences for words in sentence.phrases
    )
    rates = [delivery.rate for delivery in deliveries]
    shortest_s = fixed_s + free_s * max(rates) / MAX_RATE
    longest_s = fixed_s + free_s * min(rates) / MIN_RATE
    if not shortest_s <= duration_s <= longest_s:
        raise TalkingHeadError(
            f"cannot fit this speech to {duration_s:g} s: it takes {fixed_s + free_s:.1f} s, "
            f"and can be made to last from {shortest_s:.1f} s to {longest_s:.1f} s"
        )
    return (duration_s - fixed_s) / free_s


def _pack(phrases: Iterable[tuple[float, Phrase]], sample_rate: int) -> bytes:
    """Mix the phrases to 16 bits, and serialize them with the (phones, 2) times of their phones."""
    pieces, spans_s = [], []
    for start_s, phrase in phrases:
        pieces.append((round((start_s - LEAD_S) * sample_rate), phrase.samples))
        edges_s = start_s + phrase.edges_s
        spans_s.append(np.column_stack([edges_s[:-1], edges_s[1:]]))
    mixed = np.zeros(round((spans_s[-1][-1, 1] + TAIL_S) * sample_rate), np.int16)
    for start, samples in pieces:
        room = mixed[start : start + len(samples)]
        total = room + np.round(samples[: len(room)] * _FULL_SCALE)
        room[:] = np.clip(total, -_FULL_SCALE, _FULL_SCALE - 1)
    packed = io.BytesIO()
    for array in (np.array(sample_rate), np.concatenate(spans_s), mixed):
        np.save(packed, array)
    return packed.getvalue()


def _unpack(
    packed: bytes, words: Sequence[SpokenWord], deliveries: Sequence[Delivery]
) -> SpokenSound:
    file = io.BytesIO(packed)
    sample_rate, spans_s = int(np.load(file)), iter(np.load(file).tolist())
    samples = np.divide(np.load(file), _FULL_SCALE, dtype=np.float32)
    timed_words, phones = [], []
    for word, delivery in zip(words, deliveries, strict=True):
        own = [Phone(symbol, *next(spans_s)) for symbol in word.phones]
        phones += own
        times_s = own[0].start_s, own[-1].end_s
        timed_words.append(
            Word(word.text, *times_s, word.span, delivery.emphasis, word.punctuation)
        )
    prosody = measure_prosody(samples, sample_rate)
    utterance = Utterance(len(samples) / sample_rate, tuple(timed_words), tuple(phones), prosody)
    return SpokenSound(samples, sample_rate, utterance)
