"""How little the lips change when one recording is encoded, quietened, pitched up or made noisy.

    python benchmarks/lips_recordings.py SOUND...

Each SOUND has its transcript beside it, with the suffix .txt. Prints the mean and the least
correlation of each variant's lip aperture with the original's, with the transcript and without.
"""

import logging
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from imageio_ffmpeg import get_ffmpeg_exe

import talkinghead
from talkinghead.face.load import load_face

CHILD = 2 ** (5 / 12)
"""Five semitones, on the pitch and the formants alike."""
VARIANTS = {
    "8kHz.wav": "-ar 8000",
    "8bit.wav": "-c:a pcm_u8",
    "24bit.wav": "-ar 48000 -c:a pcm_s24le",
    "32bit.wav": "-c:a pcm_s32le",
    "float.wav": "-ar 44100 -c:a pcm_f32le",
    "dead-channel.wav": "-af pan=stereo|c1=c0",
    "lossy.mp3": "-ar 44100 -b:a 64k",
    "lossy.m4a": "-ar 44100 -b:a 64k",
    "lossy.opus": "-b:a 32k",
    "mp3-named.wav": "-f mp3",
    "30dB-quieter.wav": "-af volume=-30dB",
    "voix-été-声.wav": "",
    "child.wav": f"-af aresample=48000,asetrate={48000 * CHILD:.0f},atempo={1 / CHILD:.5f}",
    "noise-10dB.wav": None,
}
NOISE_DB = -10


def make_variant(original: Path, path: Path) -> Path:
    if (flags := VARIANTS[path.name]) is None:
        samples, rate_hz = soundfile.read(original)
        hiss = np.random.default_rng(0).normal(0, samples.std(), samples.shape)
        soundfile.write(path, samples + hiss * 10 ** (NOISE_DB / 20), rate_hz, "FLOAT")
    else:
        command = [get_ffmpeg_exe(), "-v", "error", "-y", "-i", original, *flags.split(), path]
        subprocess.run(command, check=True)
    return path


def apertures(sound: Path, transcript: Path | None) -> np.ndarray:
    tracks = talkinghead.sync_lips(sound, transcript=transcript).tracks
    (actor,) = tracks.actors.values()
    return load_face(actor.face).measure_lips(actor.channels, tracks.frame_count)[:, 0]


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    count = min(len(first), len(second))
    return float(np.nan_to_num(np.corrcoef(first[:count], second[:count])[0, 1]))


def main(sounds: list[Path]) -> None:
    logging.disable(logging.WARNING)
    transcripts = {sound: (sound.with_suffix(".txt"), None) for sound in sounds}
    originals = {sound: [apertures(sound, text) for text in transcripts[sound]] for sound in sounds}
    print(f"{'':<20}with transcript   without")
    with tempfile.TemporaryDirectory() as folder:
        for name in VARIANTS:
            scores = []
            for sound in sounds:
                variant = make_variant(sound, Path(folder, name))
                pairs = zip(originals[sound], transcripts[sound], strict=True)
                scores.append([correlation(own, apertures(variant, text)) for own, text in pairs])
            columns = (f"{each.mean():.3f} ({each.min():.3f})" for each in np.transpose(scores))
            print(f"{name:<20}", "     ".join(columns), sep="", flush=True)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
