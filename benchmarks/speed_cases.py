"""What `speed.py` times. A case is a row: a command line, and what must run before it."""

import shutil
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path


@dataclass(frozen=True)
class Case:
    timed: str
    """Arguments to `talkinghead`, or a line that starts with `python`. Results go under `out/`."""
    before: tuple[str, ...] = ()
    compared: bool = False
    """Whether to report its time as a share of the last step before it."""
    needs: str = ""


def _render(script: str, flags: str = "", output: str = "out/a.mp4") -> Case:
    """A render with nothing cached, after a still has made sure that voices and faces are there."""
    return Case(f"render {script} -o {output} --no-cache -q {flags}", (_install(script, flags),))


def _install(script: str, flags: str = "") -> str:
    short = script.replace("dialogue", "two") if script.endswith(".talk") else "sentence.txt"
    return f"render {short} -o warm.mp4 --no-cache -q {flags} --fps 2 --size 64x36"


_STAGES = Path(__file__).with_name("speed_stages.py").as_posix()
_HELLO = "say 'Hello there.' -o out/a.mp4 -q"
_RECORD = "render minute.txt -o voice.wav -q"
_LESSON = "lesson -o out -q"
_LESSON_INSTALL = "lesson sentence.txt -o warm -q --fps 2 --size 64x36"

CASES = {
    "help": Case("--help"),
    "check": Case("check dialogue.talk", ("check two.talk",)),
    "hello": Case(f"{_HELLO} --no-cache", (_HELLO,)),
    "hello-cached": Case(_HELLO, (_HELLO,)),
    "still": Case("still --emotion joy -o out/a.png", ("still -o warm.png",)),
    "minute": _render("minute.txt"),
    "stages": Case(f"python '{_STAGES}' minute.txt out/a.mp4", (_install("minute.txt"),)),
    "dialogue": _render("dialogue.talk"),
    "edit": Case(
        "render edited.talk -o out/a.mp4 -q",
        (_install("two.talk"), "render dialogue.talk -o first.mp4 -q"),
        compared=True,
    ),
    "four": _render("four.talk"),
    "360p": _render("minute.txt", "--size 360p"),
    "1080p": _render("minute.txt", "--size 1080p"),
    "draft": _render("minute.txt", "--quality draft"),
    "best": _render("minute.txt", "--quality best"),
    "captions": _render("minute.txt", "--captions burn --labels"),
    "avatar": Case(
        "render minute.txt -o out/a.mp4 --no-cache -q --face avatar.glb",
        (_install("minute.txt", "--face avatar.glb"),),
        needs="avatar.glb",
    ),
    "lipsync": Case("lipsync voice.wav -o out/a.mp4 --no-cache -q", (_RECORD,)),
    "lipsync-transcript": Case(
        "lipsync voice.wav --transcript minute.txt -o out/a.mp4 --no-cache -q", (_RECORD,)
    ),
    **{kind: _render("minute.txt", "--to 10", f"out/a.{kind}") for kind in ("webm", "mov", "gif")},
    "pngs": _render("minute.txt", "--to 10", "out/frames/%04d.png"),
    **{
        kind: _render("minute.txt", output=f"out/a.{kind}")
        for kind in ("wav", "json", "lips.csv", "srt", "TextGrid", "tracks.png")
    },
    "480p": _render("minute.txt", "--size 640x480 --view front"),
    "teaching": _render("minute.txt", "--view front+cutaway --cues all --strip ipa --snr 0"),
    "lesson": Case(f"{_LESSON} words.txt", (_LESSON_INSTALL,)),
    "lesson-edit": Case(
        f"{_LESSON} edited-words.txt", (_LESSON_INSTALL, f"{_LESSON} words.txt"), compared=True
    ),
    "ten-minutes": _render("ten-minutes.txt"),
    "hour": _render("hour.txt", "--fps 29.97"),
}
USUAL = ["help", "check", "hello", "still", "minute", "stages", "dialogue", "edit"]

MINUTE = """\
The harbour wakes long before the town does. By five the first boats are back, and the men who
unload them have already had their breakfast. Ice is shovelled over boxes of mackerel and plaice.
A buyer walks along the rows with a pencil behind her ear, lifting a gill here and there. She can
tell from the colour how long a fish has been out of the water, and she is seldom wrong. When the
bell rings, the bidding takes less than twenty minutes. Nobody shouts. A raised finger is enough,
and a visitor who scratches his nose may find that he owns forty crabs. Afterwards the floor is
hosed down and the gulls are allowed in. Vans leave for the city, where chefs are writing menus
around whatever the night has brought. By the time the bakery opens, there is nothing to show that
anything happened at all, except for the smell of salt and a few wet footprints on the quay.
"""

LINES = """\
Have you seen the key to the shed?
It was on the hook by the back door.
Well, it isn't there now.
Did you look in your other coat?
I haven't worn that coat since March.
That is about when we last mowed the lawn.
Very funny. I need the ladder.
What do you want with a ladder?
There's a football in the gutter.
We don't own a football.
I know, but it is blocking the drain.
Perhaps the boy next door would like it back.
He is welcome to climb up and fetch it.
His mother might have a view on that.
Then help me find the key.
Try the blue jug on the kitchen shelf.
Why would it be in a jug?
Everything else ends up there.
Two buttons, a battery and a foreign coin.
Keep digging. It goes a long way down.
Here's the spare key to the old car.
We sold that car six years ago.
And here is your missing earring.
I have been looking for that all winter!
But there's no sign of the one I want.
Is the shed actually locked?
I never thought to try the handle.
Go on, then. I'll put the kettle on.
It's open, and the key is inside.
Good. Now, where did we leave the ladder?
""".splitlines()
EDITED_LINE = 14, "Then stop talking and help me look for it."
WORDS = """\
apple bread butter cheese chicken coffee fish flour honey jam lemon milk onion orange pepper potato
rice sugar thyme water"""


def write_inputs(folder: Path, minute: Path | None, avatar: Path | None) -> None:
    text = minute.read_text(encoding="utf-8") if minute else MINUTE
    edited = [
        EDITED_LINE[1] if index == EDITED_LINE[0] else line for index, line in enumerate(LINES)
    ]
    files = {
        "sentence.txt": LINES[0],
        "words.txt": WORDS.replace(" ", "\n"),
        "edited-words.txt": WORDS.replace("jam", "plum").replace(" ", "\n"),
        "minute.txt": text,
        "ten-minutes.txt": "\n\n".join([text] * 10),
        "hour.txt": "\n\n".join([text] * 60),
        "two.talk": _dialogue(LINES[:2], "Ana", "Ben"),
        "dialogue.talk": _dialogue(LINES, "Ana", "Ben"),
        "edited.talk": _dialogue(edited, "Ana", "Ben"),
        "four.talk": _dialogue(LINES[:20], "Ana", "Ben", "Cleo", "David"),
    }
    for name, contents in files.items():
        (folder / name).write_text(contents, encoding="utf-8")
    if avatar:
        shutil.copy(avatar, folder / "avatar.glb")


def _dialogue(lines: list[str], *speakers: str) -> str:
    turns = islice(cycle(speakers), len(lines))
    return "".join(f"{speaker}: {line}\n" for speaker, line in zip(turns, lines, strict=True))
