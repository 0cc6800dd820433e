"""What a node inherits from the nodes around it."""

from dataclasses import dataclass, field

from talkinghead.script.tree import ChannelValues


@dataclass(frozen=True)
class Context:
    actor: str = ""
    stretch: float = 1.0
    """Multiplies every time, inside a group that is fitted to a duration."""
    manner: ChannelValues = field(default_factory=dict)
    """The poses of this actor that enclose it with `while`, which colour the voice."""
    tight: bool = False
    """Inside a timed cue, where lines have no margins."""
    accompanying: bool = False
    """Inside a line, so that the camera is already on the speaker."""
