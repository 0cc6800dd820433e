"""Scripts as the options would have them read. Nothing here loads a heavy library."""

from collections.abc import Sequence
from pathlib import Path

from talkinghead.options import FilePath, Options
from talkinghead.script import load
from talkinghead.script.model import Choices, Script


def file_script(path: Path, options: Options, *, quick: bool = False) -> Script:
    """Read a script of any kind. If `quick`, it is checked but cannot be performed."""
    return load.load_script(path, use=options.use_paths, choices=_choices(options), quick=quick)


def parse(text: str, options: Options = Options(), *, folder: FilePath = ".") -> Script:
    """Read text in the script language, whose paths start from `folder`, for `render_script`.

    The options' face, voice, emotion and use are applied here.
    """
    return load.parse_script(
        text, folder=Path(folder), use=options.use_paths, choices=_choices(options)
    )


def plain_script(text: str, options: Options) -> Script:
    """Read text in which every character is meant."""
    return load.plain_script(text, use=options.use_paths, choices=_choices(options))


def empty_script(options: Options, actors: Sequence[str] = ()) -> Script:
    """Return these actors, or else one, and the lexicon, with nothing to play."""
    return load.silent_script(actors=actors, use=options.use_paths, choices=_choices(options))


def _choices(options: Options) -> Choices:
    return Choices(face=options.face, voice=options.voice, emotion=options.emotion)
