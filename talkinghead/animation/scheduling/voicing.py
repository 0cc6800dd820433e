"""Lines to sound: by a voice, from a recording, or as an estimate that loads neither."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol
from zlib import crc32

import numpy as np

from talkinghead.arrays import Floats
from talkinghead.options import Options
from talkinghead.progress import Progress
from talkinghead.resources import lexicon_table
from talkinghead.script.tree import ChannelValues, Say
from talkinghead.sound.decode import decode, open_recording
from talkinghead.sound.soundtrack import Soundtrack
from talkinghead.speech.synthesis.delivery import MAX_RATE, MIN_RATE, Delivery
from talkinghead.utterance import Prosody, Utterance, Word

ESTIMATED_PHONE_S = 0.075
"""A little quicker than any voice, so that an estimate past the limit is truly past it."""


@dataclass(frozen=True)
class Request:
    say: Say
    deliveries: tuple[Delivery, ...]
    voice: str
    seed: str


@dataclass(frozen=True)
class Take:
    """One reading of a line. A recording has a path, and an estimate has no sound at all."""

    utterance: Utterance
    samples: Floats | None = None
    rate_hz: int = 0
    path: Path | None = None


class Voices(Protocol):
    def speak(self, request: Request, duration_s: float | None = None) -> Take: ...

    def play(self, take: Take, start_s: float, part_s: tuple[float, float] | None) -> None:
        """Put a take, or a part of it, into the soundtrack."""


def deliver(manner: ChannelValues, rate: float, emphasis: bool, pause_s: float) -> Delivery:
    """Return how a word is said under the manner channels of the emotions in force."""
    voice = lexicon_table("behaviour")["voice"]
    speed, pitch, loudness = (
        min(max(manner.get(f"speech_{name}", 0.0), -1.0), 1.0)
        for name in ("rate", "pitch", "loudness")
    )
    return Delivery(
        rate=min(max(rate * voice["rate_factor"] ** speed, MIN_RATE), MAX_RATE),
        emphasis=emphasis,
        pause_before_s=pause_s,
        loudness_db=voice["loudness_db"] * loudness,
        pitch_semitones=voice["pitch_semitones"] * pitch,
    )


class Understudy:
    """Estimates each line's length from its phones, and makes no sound."""

    def speak(self, request: Request, duration_s: float | None = None) -> Take:
        say, time_s, words = request.say, 0.0, []
        for word, delivery in zip(say.words, request.deliveries, strict=True):
            start_s = time_s + delivery.pause_before_s
            time_s = start_s + len(word.phones or word.text) * ESTIMATED_PHONE_S / delivery.rate
            words.append(Word(word.text, start_s, time_s))
        if say.audio:
            duration_s = open_recording(say.audio).duration_s
        if duration_s is not None and time_s:
            fit = duration_s / time_s
            words = [Word(word.text, word.start_s * fit, word.end_s * fit) for word in words]
        nothing = np.zeros(0)
        length_s = time_s if duration_s is None else duration_s
        return Take(Utterance(length_s, tuple(words), (), Prosody(nothing, nothing)))

    def play(self, take: Take, start_s: float, part_s: tuple[float, float] | None) -> None:
        pass


class Performer:
    """Speaks with the real voices, into a soundtrack."""

    def __init__(
        self, options: Options, soundtrack: Soundtrack, progress: Progress, word_count: int
    ) -> None:
        self._options, self._soundtrack, self._progress = options, soundtrack, progress
        self._word_count, self._words_done = word_count, 0
        self._heard: dict[tuple[Path, str], Utterance] = {}
        self._counted: set[str] = set()

    def speak(self, request: Request, duration_s: float | None = None) -> Take:
        self._report("speech", 0, 0)
        say = request.say
        take = self._listen(say, say.audio) if say.audio else self._voice(request, duration_s)
        if request.seed not in self._counted:
            self._counted.add(request.seed)
            self._words_done += len(say.words)
        self._report("speech", 0, 0)
        return take

    def play(self, take: Take, start_s: float, part_s: tuple[float, float] | None) -> None:
        if take.path and not part_s:
            self._soundtrack.add_recording(take.path, start_s)
            return
        samples, rate_hz = take.samples, take.rate_hz
        if take.path:
            rate_hz = open_recording(take.path).rate_hz
            samples = _mono(take.path, rate_hz)
        assert samples is not None
        if part_s:
            samples = _faded(samples[round(part_s[0] * rate_hz) : round(part_s[1] * rate_hz)])
        self._soundtrack.add_samples(samples, rate_hz, start_s)

    def _voice(self, request: Request, duration_s: float | None) -> Take:
        from talkinghead.speech.synthesis.speak import synthesize

        sound = synthesize(
            request.say.words,
            request.deliveries,
            request.voice,
            seed=crc32(request.seed.encode()),
            duration_s=duration_s,
            use_cache=self._options.cache,
            progress=self._report,
        )
        return Take(sound.utterance, sound.samples, sound.sample_rate)

    def _listen(self, say: Say, path: Path) -> Take:
        from talkinghead.speech.listening.listen import listen

        if (path, say.text) not in self._heard:
            heard = listen(path, say.words or None, progress=self._progress)
            for note in heard.notes:
                logging.getLogger(__name__).warning("%s: %s: %s", say.position, path.name, note)
            self._heard[path, say.text] = heard.utterance
        utterance = self._heard[path, say.text]
        return Take(replace(utterance, words=_emphasised(utterance.words, say)), path=path)

    def _report(self, stage: str, done: float, total: float) -> None:
        """Pass progress on, counting words over the whole script rather than one line."""
        if stage == "speech":
            total = max(self._word_count, 1)
            done = min(self._words_done + done, total)
        self._progress(stage, done, total)


def _emphasised(words: Sequence[Word], say: Say) -> tuple[Word, ...]:
    spans = {word.span for word in say.words if say.is_emphasised(word)}
    return tuple(replace(word, emphasised=word.span in spans) for word in words)


def _mono(path: Path, rate_hz: int) -> Floats:
    return np.concatenate([block.mean(axis=1) for block in decode(path, rate_hz=rate_hz)])


def _faded(samples: Floats, fade_samples: int = 64) -> Floats:
    """Return a cut piece of sound without a click at either end."""
    index = np.arange(len(samples))
    return samples * np.minimum(np.minimum(index, index[::-1]) / fade_samples, 1.0)
