"""Writes an actor's face, voice and features into their `[cast]`."""

from typing import Annotated

import msgspec

from talkinghead.script.definitions import CastDefinition, Option
from talkinghead.script.labels import actor_key
from talkinghead.script.source import Position
from talkinghead.script.traits import conformation_keys
from talkinghead.studio.changes import Change, added_after, form, removed, replaced
from talkinghead.studio.edits.lines import as_title, as_value, new_definition
from talkinghead.studio.skeleton import Skeleton

Key = Annotated[str, msgspec.Meta(pattern=r"^\w{1,40}\Z")]
Value = Annotated[str, msgspec.Meta(pattern=r'^[^"“”\n]{1,300}\Z')]


class SetCast(msgspec.Struct, tag="cast"):
    actor: Value
    values: dict[Key, Value | None]
    """None takes a key out. A new face also takes out the features that were set on the old."""

    def changes(self, skeleton: Skeleton) -> list[Change]:
        forms = casts_of(self.actor, skeleton)
        values = dict.fromkeys(conformation_keys().values() if "face" in self.values else ())
        values |= self.values
        changes, new = [], {key: value for key, value in values.items() if value is not None}
        for option in (option for each in forms for option in each.options.values()):
            if (key := option_key(option)) in values:
                changes.append(_rewritten(option, values[key]))
                new.pop(key, None)
        parts = [f"{key}={as_value(value)}" for key, value in new.items()]
        if parts and forms:
            changes.append(added_after(_end_of_contents(forms[-1]), parts))
        elif parts:
            changes.append(self._new_cast(skeleton, parts))
        return changes

    def _new_cast(self, skeleton: Skeleton, parts: list[str]) -> Change:
        """Actors stand in the order of their casts, so those to this one's left are cast too."""
        names = list(skeleton.silent.cast)
        before = names[: names.index(self.actor)] if self.actor in names else []
        lines = [f"[cast {as_title(name)}]" for name in before if not casts_of(name, skeleton)]
        lines.append(form(f"cast {as_title(self.actor)}", parts))
        return new_definition(skeleton, "cast", "\n".join(lines))


def casts_of(actor: str, skeleton: Skeleton) -> list[CastDefinition]:
    """Return an actor's casts in the script's own text."""
    return [
        each
        for each in skeleton.definitions
        if isinstance(each, CastDefinition) and actor_key(each.name) == actor_key(actor)
    ]


def option_key(option: Option) -> str:
    return conformation_keys().get(option.key, option.key)


def _rewritten(option: Option, value: str | None) -> Change:
    if value is None:
        return removed(option.position)
    old = option.position.part(option.position.plain.index("=") + 1).stripped()
    return replaced(old, as_value(value))


def _end_of_contents(cast: CastDefinition) -> Position:
    """Return the empty place after the last option, or after the name."""
    ends = [option.position.end for option in cast.options.values()]
    end = max(ends, default=cast.position.start + len(cast.position.plain[:-1].rstrip()))
    return Position(cast.position.source, end, end)
