"""Lines to sound, by a voice or from a recording."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from talkinghead.animation.scheduling.voicing import Request, Take
from talkinghead.arrays import Floats
from talkinghead.options import Options
from talkinghead.progress import Progress
from talkinghead.script.model import Script
from talkinghead.script.source import Position
from talkinghead.script.tree import Say, walk
from talkinghead.sound.decode import open_recording
from talkinghead.sound.soundtrack import Soundtrack
from talkinghead.sound.stretch import at_rate
from talkinghead.utterance import Utterance, Word

REMEMBERED_TAKES = 8


class Performer:
    """Speaks with the real voices, into a soundtrack."""

    def __init__(
        self, script: Script, options: Options, soundtrack: Soundtrack, progress: Progress
    ) -> None:
        self._options, self._soundtrack, self._progress = options, soundtrack, progress
        self._word_count = sum(len(n.words) for _, n in walk(script.body) if isinstance(n, Say))
        self._words_done = 0
        self._heard: dict[tuple[Path, str], Utterance] = {}
        self._counted: set[str] = set()
        # A line that is measured before it is played is then not synthesized again.
        self._voice = lru_cache(REMEMBERED_TAKES)(self._synthesize)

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
            self._soundtrack.add_recording(take.path, start_s, self._options.rate)
            return
        samples, rate_hz = take.samples, take.rate_hz
        if take.path:
            rate_hz = open_recording(take.path).rate_hz
            samples = _mono(take.path, self._options.rate)
        assert samples is not None
        if part_s:
            samples = _faded(samples[round(part_s[0] * rate_hz) : round(part_s[1] * rate_hz)])
        self._soundtrack.add_samples(samples, rate_hz, start_s)

    def warn(self, position: Position, message: str) -> None:
        logging.getLogger(__name__).warning("%s: %s", position, message)

    def _synthesize(self, request: Request, duration_s: float | None) -> Take:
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
                self.warn(say.position, f"{path.name}: {note}")
            self._heard[path, say.text] = at_rate(heard.utterance, self._options.rate)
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


def _mono(path: Path, rate: float) -> Floats:
    alone = Soundtrack()
    alone.add_recording(path, rate=rate)
    return np.concatenate([block.mean(axis=1) for block in alone.blocks(0, alone.end_s)])


def _faded(samples: Floats, fade_samples: int = 64) -> Floats:
    """Return a cut piece of sound without a click at either end."""
    index = np.arange(len(samples))
    return samples * np.minimum(np.minimum(index, index[::-1]) / fade_samples, 1.0)
