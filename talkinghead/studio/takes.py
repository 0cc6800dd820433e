"""A take: a script, or a part of one, performed so that the page can play and scrub it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from talkinghead import api
from talkinghead.animation.perform import animate, rehearse
from talkinghead.animation.scheduling.performer import Performer
from talkinghead.animation.scheduling.schedule import schedule
from talkinghead.animation.timeline import Motion
from talkinghead.excerpt import frame_at
from talkinghead.options import Options
from talkinghead.performance import Performance
from talkinghead.progress import Progress
from talkinghead.render.film import Film
from talkinghead.script.model import Script
from talkinghead.sound.soundtrack import Soundtrack


@dataclass(frozen=True)
class Take:
    performance: Performance
    motions: tuple[Motion, ...]
    """The emotions and poses, which Tracks hold only as their sum."""
    sound: Path

    def frame(self, number: int, size: tuple[int, int]) -> Film:
        tracks = self.performance.tracks
        number = min(number, tracks.frame_count - 1)
        return Film(tracks, size).part(range(number, number + 1))

    def entrances(self) -> list[int]:
        """Return, for each actor who is seen, a frame that shows them."""
        tracks = self.performance.tracks
        firsts = {name: shot.start_s for shot in tracks.shots[::-1] for name in shot.actors}
        return sorted({frame_at(start_s, tracks.fps) for start_s in firsts.values()})

    def discard(self) -> None:
        with suppress(OSError):  # Windows keeps a file that is being sent.
            self.sound.unlink()


def record(script: Script, options: Options, sound: Path, progress: Progress) -> Take:
    """Perform a script as `render_script` does, keeping its timeline, and write its sound."""
    rehearse(script, options)
    soundtrack = Soundtrack()
    timeline = schedule(script, options, Performer(script, options, soundtrack, progress))
    tracks = animate(timeline, timeline.speeches, script, options, progress)
    performance = Performance(tracks, soundtrack, script.files)
    dressed = api.write(performance, sound, options, progress=progress)
    return Take(dressed, tuple(timeline.motions), sound)
