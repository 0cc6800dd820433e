"""Where new forms and lines go, and the line that plays a recording."""

import re

import msgspec

from talkinghead.script.source import Position
from talkinghead.studio.changes import Change, new_line_after
from talkinghead.studio.skeleton import Skeleton

_OPENING_COMMENTS = re.compile(r"(?: *#+(?![^ \n])[^\n]*(?:\n|\Z))*")


class AddRecording(msgspec.Struct, tag="recording"):
    """A line for whoever speaks at the cursor."""

    file: str
    cursor: int

    def changes(self, skeleton: Skeleton) -> list[Change]:
        offset = skeleton.offsets.in_source(self.cursor)
        turn = skeleton.turn_near(offset)
        actor = skeleton.speaker_of(turn) if turn else skeleton.speakers[0]
        return [new_turn(skeleton, offset, f"{actor} (audio {as_value(self.file)}): ", actor)]


def as_value(text: str) -> str:
    """Return a name, path or option's value, in quotes if it needs them."""
    return text if re.fullmatch(r"[\w./#%+-]+", text) else f'"{text}"'


def new_definition(skeleton: Skeleton, keyword: str, text: str) -> Change:
    """Put a definition after the others of its kind, or after those that open the script."""
    source, first = skeleton.source, skeleton.turn_near(0)
    opening = [t for t in skeleton.turns if not first or t.position.start < first.position.start]
    starts = [form.position.start for form in skeleton.definitions if form.keyword == keyword]
    alike = [
        turn
        for turn in skeleton.turns
        if starts and not turn.speaks and turn.position.start <= starts[-1] < turn.position.end
    ]
    if neighbours := alike or opening:
        return new_line_after(source, neighbours[-1].position.end, text)
    comments = _OPENING_COMMENTS.match(source.plain)
    start = comments.end() if comments else 0
    before = "\n" if start and source.plain[start - 1] != "\n" else ""
    after = "\n\n" if source.plain[start : start + 1].strip() else "\n"
    return Change(start, start, before + text + after)


def new_turn(skeleton: Skeleton, offset: int, text: str, actor: str) -> Change:
    """Put a line after the turn at an offset, and after whatever relies on that turn's speaker."""
    source = skeleton.source
    if not skeleton.turn_near(offset):
        end = len(source.text)
        return Change(end, end, text if source.text[-1:] in "\n" else f"\n{text}")
    # From among the opening definitions, it goes to the end.
    first = skeleton.turn_near(0)
    is_above = first is not None and offset < first.position.start
    index = sum(is_above or turn.position.start <= offset for turn in skeleton.turns) - 1
    for following in skeleton.turns[index + 1 :]:
        is_safe = skeleton.speaker_of(following) == actor and not following.speaks
        if following.opening == "label" or is_safe:
            break
        index += 1
    last: Position = skeleton.turns[index].position
    return new_line_after(source, last.end, text)
