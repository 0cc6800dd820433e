"""Fountain screenplays: the dialogue is spoken, and parentheticals are directions."""

import re
from collections.abc import Collection
from itertools import pairwise

from fountain import ElementType, FountainElement, FountainParser

from talkinghead.script.labels import actor_key
from talkinghead.script.source import Findings, Position, Source, error_at, quoted
from talkinghead.script.speech import SpeechBuilder
from talkinghead.script.tree import Actor, EndFork, Fork, Group, Node

_SPEECH = (ElementType.DIALOGUE, ElementType.PARENTHETICAL, ElementType.LYRICS)
_ASIDE = re.compile(r"(?<!\w)\((?=[^()]*?[^\W\d_])[^()]*\)(?!\w)")
_DUAL = "dual dialogue"


def read_screenplay(source: Source, cast: Collection[str], findings: Findings) -> list[Node]:
    body: list[Node] = []
    unspoken = []
    for element, speech in _blocks(FountainParser().parse(source.plain).elements):
        if element.type == ElementType.CHARACTER:
            body.append(_turn(element, speech, source, findings))
        elif element.type == ElementType.DUAL_DIALOGUE:
            columns = element.dual_dialogue_columns()
            left, right = (_turn(cue, lines, source, findings) for cue, *lines in columns)
            together = (Fork(left, _DUAL), right, EndFork(_DUAL))
            body.append(Group(together, position=left.position.through(right.position)))
        elif element.type in (ElementType.ACTION, ElementType.CENTERED, *_SPEECH):
            unspoken.append(element)
    if not body and source.text.strip():
        raise error_at(
            source.line(unspoken[0].line_number if unspoken else 1),
            "there is no dialogue: a character's name stands in capitals on a line of its own, "
            "with the speech on the next",
        )
    speakers = {*cast, *(actor_key(node.name) for node in body if isinstance(node, Actor))}
    _report_action(unspoken, speakers, source, findings)
    return body


def _blocks(elements: list[FountainElement]) -> list[tuple[FountainElement, list[FountainElement]]]:
    """Return each element, and with a character's name the lines under it."""
    blocks: list[tuple[FountainElement, list[FountainElement]]] = []
    for element in elements:
        if element.type in _SPEECH and blocks and blocks[-1][0].type == ElementType.CHARACTER:
            blocks[-1][1].append(element)
        elif element.type not in (ElementType.NOTE, ElementType.BONEYARD):
            blocks.append((element, []))
    return blocks


def _turn(
    cue: FountainElement, lines: list[FountainElement], source: Source, findings: Findings
) -> Actor:
    speech, place = SpeechBuilder(findings), source.line(cue.line_number).stripped()
    name, bracket, extensions = cue.text.partition("(")
    if extension := cue.metadata.get("extension"):
        extensions += f"({extension})"
    speech.add_annotated(" ".join(_ASIDE.findall(bracket + extensions)), place.start, place, _ASIDE)
    for line in lines:
        _add_line(line, source.line(line.line_number).stripped(), speech)
    whole = place.through(source.line(lines[-1].line_number)) if lines else place
    return Actor(" ".join(name.split()) or cue.text, speech.finish(whole), position=whole)


def _add_line(line: FountainElement, place: Position, speech: SpeechBuilder) -> None:
    spans = [] if line.type == ElementType.PARENTHETICAL else line.formatting
    edges = sorted({0, len(line.text), *(edge for span in spans for edge in span[:2])})
    speech.add_text(" ", place.start)
    for start, end in pairwise(edges):
        emphasised = any(span.start <= start < span.end for span in spans)
        if emphasised:
            speech.add_emphasis(place, opening=True)
        speech.add_annotated(line.text[start:end], place.start + start, place, _ASIDE)
        if emphasised:
            speech.add_emphasis(place, opening=False)


def _report_action(
    action: list[FountainElement], speakers: set[str], source: Source, findings: Findings
) -> None:
    """Say once that action is not spoken, and again wherever it may be misplaced dialogue."""
    for index, element in enumerate(action):
        place = source.line(element.line_number).stripped()
        if actor_key(element.text.partition("(")[0]) in speakers:
            message = (
                f"{quoted(element.text)} is read as action, and what follows is not spoken; "
                "a speaker's name is in capitals, with the speech on the very next line"
            )
            findings.notice(place, message, "unspoken")
        elif index == 0:
            others = f", and {len(action) - 1} more like it," if action[1:] else ""
            findings.notice(
                place, f"{quoted(element.text)}{others} is action, and is not spoken", "unspoken"
            )
