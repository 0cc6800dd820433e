"""Adds, moves and deletes keyframes in `[keys]` forms, which the page calls motions."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from lark import Token

from talkinghead.errors import TalkingHeadError
from talkinghead.limits import MAX_DURATION_S
from talkinghead.script import tree
from talkinghead.script.grammar import parse
from talkinghead.script.labels import actor_key
from talkinghead.script.source import Position
from talkinghead.studio.changes import (
    LINE_CHARACTERS,
    Change,
    added_after,
    added_before,
    form,
    removed,
    removed_with_line,
    replaced,
)
from talkinghead.studio.edits.lines import as_title, new_turn, turn_to_follow
from talkinghead.studio.edits.snapshots import reposed
from talkinghead.studio.posing import AT_REST, Sliders, pose_forms
from talkinghead.studio.skeleton import Skeleton

Index = Annotated[int, msgspec.Meta(ge=0)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_DURATION_S)]

_UNDER_TIME = "\n" + " " * len("  0.5 s ")


@dataclass(frozen=True)
class Motion:
    actor: str
    keys: tree.Keys

    @property
    def times_s(self) -> list[float]:
        return [round(key.time_s.mean, 3) for key in self.keys.keys]

    def time_place(self, index: int) -> Position:
        return self._places("TIME")[index]

    def key_place(self, index: int) -> Position:
        return self.time_place(index).through(self.keys.keys[index].poses[-1].position)

    def inserted(self, time_s: float, poses: str) -> Change:
        if round(time_s, 3) in self.times_s:
            raise TalkingHeadError(f"there is already a key at {time_s:g} s")
        text, index = f"{_seconds(time_s)} {poses}", bisect_left(self.times_s, time_s)
        if index:
            return added_after(self.key_place(index - 1), [text])
        return added_before(self.key_place(0), text)

    def eased(self, ease: str) -> Change:
        if options := self._places("OPTION"):
            return replaced(options[-1], f"ease={ease}")
        end = self._places("KEYS")[0].end
        return Change(end, end, f" ease={ease}")

    def _places(self, kind: str) -> list[Position]:
        tokens = (token for token in self._tokens if token.type == kind)
        return [self.keys.position.part(token.start_pos or 0, token.end_pos) for token in tokens]

    @cached_property
    def _tokens(self) -> list[Token]:
        """The form's own tokens, and the time of each key."""
        parts = parse(self.keys.position, "form").children
        heads = (p if isinstance(p, Token) or p.data != "key" else p.children[0] for p in parts)
        return [head for head in heads if isinstance(head, Token)]


def motions(skeleton: Skeleton) -> list[Motion]:
    """Return the keyframes that the script plays, in the order written."""
    return [
        Motion(actor or skeleton.speaker_of(turn), node)
        for turn in skeleton.turns
        if turn.forms
        for actor, node in turn.nodes()
        if isinstance(node, tree.Keys) and node.keys
    ]


def motion_at(skeleton: Skeleton, index: int, key: int = 0) -> Motion:
    found = motions(skeleton)
    if index >= len(found) or key >= len(found[index].keys.keys):
        raise TalkingHeadError("that keyframe is no longer in the script")
    return found[index]


class AddMotion(msgspec.Struct, tag="motion"):
    """From rest, through a pose at a time, and back to rest."""

    actor: str
    cursor: Index
    time_s: Seconds
    pose: Sliders

    def changes(self, skeleton: Skeleton) -> list[Change]:
        keys = {0.0: AT_REST, 2 * self.time_s or 1.0: AT_REST, self.time_s: _poses(self.pose)}
        parts = [f"{_seconds(time_s)} {poses}" for time_s, poses in sorted(keys.items())]
        offset = skeleton.offsets.in_source(self.cursor)
        turn = turn_to_follow(skeleton, offset, self.actor)
        speaker = skeleton.speaker_of(turn) if turn else skeleton.speakers[0]
        text = form("keys ease=cosine", parts, own_lines=True)
        if actor_key(speaker) != actor_key(self.actor):
            text = f"[actor {as_title(self.actor)} while {text}]"
        return [new_turn(skeleton, offset, text, self.actor)]


class SetKey(msgspec.Struct, tag="key"):
    """Add a key, or give the one at that time a new pose."""

    motion: Index
    time_s: Seconds
    pose: Sliders

    def changes(self, skeleton: Skeleton) -> list[Change]:
        motion = motion_at(skeleton, self.motion)
        if round(self.time_s, 3) not in motion.times_s:
            return [motion.inserted(self.time_s, _poses(self.pose))]
        index = motion.times_s.index(round(self.time_s, 3))
        pose = self.pose if pose_forms(self.pose) else {"snapshot neutral": 1.0}
        return reposed(motion.keys.keys[index].poses, pose, motion.time_place(index))


class MoveKey(msgspec.Struct, tag="move"):
    motion: Index
    key: Index
    time_s: Seconds

    def changes(self, skeleton: Skeleton) -> list[Change]:
        motion, time_s = motion_at(skeleton, self.motion, self.key), round(self.time_s, 3)
        time, whole = motion.time_place(self.key), motion.key_place(self.key)
        others = motion.times_s[: self.key] + motion.times_s[self.key + 1 :]
        if time_s not in others and bisect_left(others, time_s) == self.key:
            return [replaced(time, _seconds(time_s))]
        poses = whole.part(time.end - whole.start).written.strip(" ")
        return [motion.inserted(time_s, poses), removed(whole)]


class DeleteKey(msgspec.Struct, tag="delete"):
    motion: Index
    key: Index

    def changes(self, skeleton: Skeleton) -> list[Change]:
        motion = motion_at(skeleton, self.motion, self.key)
        if len(motion.keys.keys) > 1:
            return [removed(motion.key_place(self.key))]
        # With its last key goes the motion, and an [actor] that held nothing else.
        place = motion.keys.position
        holders = (
            node.position
            for turn in skeleton.turns
            for _, node in turn.nodes()
            if isinstance(node, tree.Actor | tree.Fork) and node.body is motion.keys
        )
        return [removed_with_line(next(holders, place))]


class SetEase(msgspec.Struct, tag="ease"):
    motion: Index
    ease: Literal["linear", "cosine", "spline"]

    def changes(self, skeleton: Skeleton) -> list[Change]:
        return [motion_at(skeleton, self.motion).eased(self.ease)]


def _seconds(time_s: float) -> str:
    return f"{round(time_s, 3):.10g} s"


def _poses(pose: Sliders) -> str:
    """Return a key's forms: on one line if they fit beside its time, or else on one each."""
    forms = pose_forms(pose) or [AT_REST]
    fits = len(_UNDER_TIME) + len(" ".join(forms)) <= LINE_CHARACTERS
    return (" " if fits else _UNDER_TIME).join(forms)
