"""A script cut into definitions and turns, without reading its speech.

That is quick at any length, and a mistake in one line does not matter to another. From it come
small scripts that have the whole one's cast and lexicon, and play only one turn or one form.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from talkinghead.errors import TalkingHeadError
from talkinghead.script import tree
from talkinghead.script.definitions import SceneOptions
from talkinghead.script.dialogue import spoken_rows
from talkinghead.script.labels import NARRATOR, actor_key
from talkinghead.script.library import Library
from talkinghead.script.load import parse_script
from talkinghead.script.model import Script
from talkinghead.script.outline import Row, outline
from talkinghead.script.references import References
from talkinghead.script.source import Findings, Position, ScriptError, Source
from talkinghead.studio.offsets import Offsets

_PLAYS = (tree.Say, tree.Pose, tree.Keys, tree.Emote, tree.Capture)


@dataclass(frozen=True)
class Turn:
    """A speech with the rows that continue it, or a row of forms."""

    position: Position
    speaker: str
    """Empty before the first speaker."""
    opening: str
    """"label", "text" or "form"."""
    speaks: bool
    forms: tuple[tree.Node, ...]

    def nodes(self) -> Iterator[tuple[str, tree.Node]]:
        return tree.walk(tree.Group(self.forms), self.speaker)


class Skeleton:
    def __init__(self, text: str, name: str, folder: Path) -> None:
        self.source, self.offsets = Source.cleaned(name, text, folder), Offsets(text)
        findings = Findings()
        contents = outline(self.source, findings)
        self.broken = [error.position for error in findings.errors]
        """Where forms could not be read."""
        self.definitions = contents.definitions
        self.library = Library(References(folder), findings)
        with suppress(ScriptError):
            self.library.add(self.definitions)
        self.turns = self._turns(contents.rows)

    @cached_property
    def speakers(self) -> list[str]:
        """Those who have a turn or are named in one, in order of appearance."""
        names: dict[str, str] = {}
        for turn in self.turns:
            acting = [(turn.speaker, turn.speaks)]
            acting += [(actor, isinstance(node, tree.Say)) for actor, node in turn.nodes()]
            for name in (actor or NARRATOR for actor, speaks in acting if actor or speaks):
                key = actor_key(name)
                names[key] = name if names.get(key, "A").isupper() else names[key]
        cast = [form.name for form in self.definitions if form.keyword == "cast"]
        if cast and not any(actor for turn in self.turns for actor, _ in turn.nodes()):
            return cast[:1]  # With no labels, the first who is cast narrates.
        return list(names.values()) or [NARRATOR]

    @cached_property
    def silent(self) -> Script:
        """The cast and the lexicon, with nothing to play."""
        return self._script("", 0)

    def turn_near(self, offset: int) -> Turn | None:
        """Return the turn at an offset that plays something, or else the next, or the last."""
        index = bisect_left(self.turns, offset, key=lambda turn: turn.position.end)
        nearest_first = [*self.turns[index:], *reversed(self.turns[:index])]
        return next(filter(self._plays, nearest_first), None)

    def speaker_of(self, turn: Turn) -> str:
        return turn.speaker or self.speakers[0]

    def turn_alone(self, turn: Turn) -> Script:
        speaker = self.speaker_of(turn)
        lead_in = {"label": "", "text": f"{speaker}: ", "form": f"{_by(speaker, '[pause 0 s]')}\n"}
        return self._script(lead_in[turn.opening] + turn.position.written, turn.position.start)

    def form_alone(self, form: Position, actor: str) -> Script:
        return self._script(_by(actor, form.written), form.start)

    def _script(self, played: str, offset: int) -> Script:
        """Return a script of the definitions, the set as it is at `offset`, and `played`."""
        staging = [
            node
            for turn in self.turns
            if turn.forms and turn.position.start < offset
            for _, node in turn.nodes()
            if isinstance(node, SceneOptions | tree.SetShot)
        ]
        kept = {node.position.start: node.position.written for node in self.definitions + staging}
        pieces = [text for _, text in sorted([*kept.items(), (offset, played)])]
        # Faces and voices are shared out among all the actors, so all must be there.
        pieces += [f'[cast "{name}"]' for name in self.speakers]
        name, folder = self.source.name, self.source.folder
        try:
            return parse_script("\n\n".join(pieces), name=name, folder=folder, root=folder)
        except ScriptError as error:  # Its places are not the writer's.
            raise TalkingHeadError(error.diagnostics[0].message) from error

    def _plays(self, turn: Turn) -> bool:
        return turn.speaks or any(isinstance(node, _PLAYS) for _, node in turn.nodes())

    def _turns(self, rows: list[Row]) -> list[Turn]:
        turns: list[Turn] = []
        speaker, indent, is_open = "", 0, False
        for row, label in spoken_rows(rows, self.library.casts, Findings()):
            forms = tuple(piece for piece in row.pieces if isinstance(piece, tree.Node))
            opens_with_text = bool(row.pieces) and isinstance(row.pieces[0], Position)
            if row.pieces and is_open and not label and (opens_with_text or row.indent > indent):
                position = turns[-1].position.through(row.position)
                turns[-1] = replace(turns[-1], position=position, forms=turns[-1].forms + forms)
                continue
            is_open = len(forms) < len(row.pieces)
            if row.pieces:
                speaker, indent = label.name if label else speaker, row.indent
                opening = "label" if label else "text" if opens_with_text else "form"
                turns.append(Turn(row.position.stripped(), speaker, opening, is_open, forms))
            if not is_open:
                speaker = next((f.name for f in forms[::-1] if isinstance(f, tree.Actor)), speaker)
        return turns


def _by(actor: str, form: str) -> str:
    return f'[actor "{actor}" while {form}]'
