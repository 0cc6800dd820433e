"""What is posed or cast in the page, as changes to the script. Each edit has `changes`."""

from talkinghead.errors import TalkingHeadError
from talkinghead.script.labels import actor_key
from talkinghead.studio.changes import Change, applied
from talkinghead.studio.edits.cast import SetCast
from talkinghead.studio.edits.keys import AddMotion, DeleteKey, MoveKey, SetEase, SetKey
from talkinghead.studio.edits.lines import AddRecording
from talkinghead.studio.edits.snapshots import SaveSnapshot
from talkinghead.studio.skeleton import Skeleton

Edit = SetCast | SaveSnapshot | AddMotion | SetKey | MoveKey | DeleteKey | SetEase | AddRecording


def changes_for(edit: Edit, skeleton: Skeleton) -> list[Change]:
    """Return an edit's changes, unless they would leave the script with a new mistake."""
    if skeleton.broken:  # It may be the very form that is to be changed.
        raise TalkingHeadError(f"first mend the form on line {skeleton.broken[0].line}")
    changes, source = edit.changes(skeleton), skeleton.source
    edited = Skeleton(applied(source.text, changes), source.name, source.folder)
    if edited.broken:
        raise TalkingHeadError(f"that cannot be written on line {edited.broken[0].line}")
    _ = edited.silent
    if not _speeches(skeleton) <= _speeches(edited):
        raise TalkingHeadError("that would give lines to another speaker; label them first")
    return changes


def _speeches(skeleton: Skeleton) -> set[tuple[str, str]]:
    spoken = (turn for turn in skeleton.turns if turn.speaks and not turn.forms)
    return {(actor_key(skeleton.speaker_of(turn)), turn.position.written) for turn in spoken}
