"""Whether the drawn lips close, open and round when they should, over 100 spoken sentences.

    python benchmarks/lips_closures.py

The sentences are shared between a woman's voice and face and a man's.
"""

from pathlib import Path

import numpy as np

import talkinghead
from talkinghead.face.load import load_face

SENTENCE_FILES = ("lips_sentences.txt", "intelligibility.txt")
CASTS = ("[cast Speaker sex=female]", "[cast Speaker sex=male]")
FRAME_RATES = (24, 30, 60)
CLOSED_MM = 0.5
DIP_WINDOW_S = 0.02


class Filmed:
    """A script's phones, sound and lips."""

    def __init__(self, script: str, fps: float) -> None:
        options = talkinghead.Options(fps=fps)
        performance = talkinghead.render_script(talkinghead.parse(script, options), (), options)
        tracks, self.soundtrack, self.fps = performance.tracks, performance.soundtrack, fps
        (actor,) = tracks.actors.values()
        self.phones, self.seal = actor.phones, actor.channels.get("lip_seal")
        lips_mm = load_face(actor.face).measure_lips(actor.channels, tracks.frame_count)
        self.aperture_mm, self.width_mm = lips_mm.T

    def frames(self, start_s: float, end_s: float) -> slice:
        """Return the frames within half a frame of a span."""
        first, last = np.ceil(start_s * self.fps - 0.5), np.floor(end_s * self.fps + 0.5)
        return slice(max(int(first), 0), int(last) + 1)

    def apertures(self, *symbols: str) -> list[np.ndarray]:
        chosen = (phone for phone in self.phones if phone.symbol in symbols)
        return [self.aperture_mm[self.frames(phone.start_s, phone.end_s)] for phone in chosen]

    def closure_lags_s(self) -> list[float]:
        """Return the middle of each closure of p or b between vowels, less the sound's dip."""
        lags_s, rate_hz = [], self.soundtrack.rate_hz
        for before, phone, after in zip(
            self.phones, self.phones[1:], self.phones[2:], strict=False
        ):
            joined = after.start_s - before.end_s < phone.duration_s + 1e-6
            if phone.symbol in ("P", "B") and before.is_vowel and after.is_vowel and joined:
                start_s, end_s = ((each.start_s + each.end_s) / 2 for each in (before, after))
                sound = np.concatenate(list(self.soundtrack.blocks(start_s, end_s)))[:, 0]
                window = np.hanning(int(DIP_WINDOW_S * rate_hz))
                quietest = np.convolve(sound**2, window, "valid").argmin() + len(window) / 2
                near = self.frames(start_s, end_s)
                closed = near.start + np.flatnonzero(self.aperture_mm[near] <= CLOSED_MM)
                lags_s.append(closed.mean() / self.fps - start_s - quietest / rate_hz)
        return lags_s


def main() -> None:
    texts = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SENTENCE_FILES)
    sentences = [line for text in texts for line in text.splitlines()]
    scripts = [
        "\n".join([cast, *(f"Speaker: {line}" for line in sentences[index :: len(CASTS)])])
        for index, cast in enumerate(CASTS)
    ]
    print(f"{len(sentences)} sentences")
    for fps in FRAME_RATES:
        takes = [Filmed(script, fps) for script in scripts]
        gaps_mm = np.array([span.min() for take in takes for span in take.apertures("P", "B", "M")])
        opened_mm = np.array([span.max() for take in takes for span in take.apertures("AA1")])
        lags_ms = 1000 * np.array([lag_s for take in takes for lag_s in take.closure_lags_s()])
        print(
            f"{fps} fps: {(gaps_mm <= CLOSED_MM).sum()} of {len(gaps_mm)} p, b and m close"
            f" (widest {gaps_mm.max():.2f} mm); {len(lags_ms)} closures lie a median"
            f" {np.median(lags_ms):+.0f} ms from the dip ({np.median(np.abs(lags_ms)):.0f} ms"
            f" either way); {len(opened_mm)} stressed AA open {opened_mm.min():.1f} mm or more"
            f" (median {np.median(opened_mm):.1f})"
        )
    for word in ("stew", "steep"):
        take = Filmed(f"{CASTS[0]}\nSpeaker: A {word}.", FRAME_RATES[-1])
        hiss = next(phone for phone in take.phones if phone.symbol == "S")
        widths_mm = take.width_mm[take.frames(hiss.start_s, hiss.end_s)]
        print(f"width through the s of '{word}': {widths_mm[0]:.1f} to {widths_mm[-1]:.1f} mm")


if __name__ == "__main__":
    main()
