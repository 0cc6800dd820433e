"""`talkinghead lipsync AUDIO... -o OUT`."""

import argparse
from contextlib import closing

import talkinghead
from talkinghead.cli.batch import Input, check_batch, find_inputs, for_each
from talkinghead.cli.console import ProgressBar
from talkinghead.cli.options import add_options, add_outputs, options_from
from talkinghead.errors import TalkingHeadError

SOUND_SUFFIXES = (
    *(".wav", ".mp3", ".m4a", ".flac", ".ogg", ".oga", ".opus", ".aac", ".aif", ".aiff"),
    *(".caf", ".wma", ".amr", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"),
)
"""What is taken from a folder. A file that is named is opened whatever its suffix."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recordings",
        nargs="*",
        metavar="AUDIO",
        help="sound or video files, folders or patterns; for several, put {name} in -o",
    )
    add_outputs(parser)
    words = parser.add_mutually_exclusive_group()
    words.add_argument("--text", help="what is said; without it, the words are recognized")
    words.add_argument(
        "--transcript",
        metavar="FILE",
        help="the same from a text file, script, .srt, .vtt, .TextGrid or .pho; may hold {name}",
    )
    parser.add_argument(
        "--track",
        dest="tracks",
        action="append",
        default=[],
        type=_track,
        metavar="NAME=FILE",
        help="one speaker's own microphone; repeat it for each. AUDIO is then the mix, if any",
    )
    add_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.recordings and not arguments.tracks:
        raise TalkingHeadError("talkinghead lipsync: name a recording, or use --track NAME=FILE")
    names = [name.casefold() for name, _ in arguments.tracks]
    if len(set(names)) < len(names):
        raise TalkingHeadError("talkinghead lipsync: two tracks have one name")
    options = options_from(arguments)
    inputs = find_inputs(arguments.recordings or [arguments.tracks[0][1]], SOUND_SUFFIXES)
    templates = filter(None, [arguments.transcript, *(file for _, file in arguments.tracks)])
    others = [item.fill(template) for template in templates for item in inputs]
    check_batch(inputs, arguments.outputs, options, others)

    def sync(item: Input) -> None:
        with closing(ProgressBar(quiet=arguments.quiet)) as progress:
            talkinghead.sync_lips(
                item.path if arguments.recordings else None,
                item.fill_all(arguments.outputs),
                options,
                text=arguments.text,
                transcript=item.fill(arguments.transcript) if arguments.transcript else None,
                microphones={name: item.fill(file) for name, file in arguments.tracks},
                progress=progress,
                workshop=workshop,
            )

    with talkinghead.Workshop() as workshop:
        for_each(inputs, sync)


def _track(text: str) -> tuple[str, str]:
    name, _, file = text.partition("=")
    if not name.strip() or not file:
        raise argparse.ArgumentTypeError(f"'{text}' is not like Ana=ana.wav")
    return name.strip(), file
