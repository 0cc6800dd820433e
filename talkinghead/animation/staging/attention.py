"""Who has the floor, and whom each actor attends to."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from talkinghead.animation.clock import Clock
from talkinghead.animation.staging.blocking import AHEAD, CAMERA
from talkinghead.animation.tables import habits
from talkinghead.animation.timeline import LEAD_S, LookCue, Speech, Target, Timeline


@dataclass(frozen=True)
class Turn:
    """An actor has the floor: speaking, from the breath before the line, or acting in silence."""

    actor: str
    start_s: float
    end_s: float
    speech: Speech | None


@dataclass(frozen=True)
class Focus:
    """What an actor attends to from `start_s` until the next Focus."""

    start_s: float
    partner: Target
    """An actor, the camera, or nothing but what is ahead."""
    direction: str = ""
    """A scripted look away from the partner: "left", "down" and so on."""
    scripted: bool = False


def turns_of(timeline: Timeline, clock: Clock) -> list[Turn]:
    """Return the turns in order. Each starts on a frame."""
    lead_s = clock.nearest(LEAD_S)
    turns = [
        Turn(speech.actor, max(speech.start_s - lead_s, 0.0), speech.end_s, speech)
        for speech in timeline.speeches
    ]
    turns += [Turn(b.actor, clock.snap(b.start_s), b.end_s, None) for b in timeline.business]
    return sorted(turns, key=lambda turn: clock.position(turn.start_s))


def focus_at(focuses: Sequence[Focus], time_s: float) -> Focus:
    return focuses[max(bisect_right(focuses, time_s, key=lambda focus: focus.start_s) - 1, 0)]


def attention(
    actor: str,
    company: Sequence[str],
    turns: Sequence[Turn],
    looks: Sequence[LookCue],
    *,
    automatic: bool,
) -> list[Focus]:
    """Return an actor's focuses, the first at 0: the script's, and otherwise the conversation's."""
    others = [name for name in company if name != actor]
    if not automatic:
        natural = [Focus(0.0, AHEAD)]
    elif others and actor in company:
        natural = _follow_conversation(actor, others, turns)
    else:
        natural = [Focus(0.0, CAMERA)]
    return _obey(natural, [look for look in looks if look.actor == actor])


def _follow_conversation(actor: str, others: list[str], turns: Sequence[Turn]) -> list[Focus]:
    """A listener turns to whoever starts; a speaker addresses whom they name, or else answer."""
    partner = next((turn.actor for turn in turns if turn.actor in others), others[0])
    focuses, busy_until_s = [Focus(0.0, Target(partner, is_actor=True))], 0.0
    for turn in turns:
        start_s = turn.start_s
        if turn.actor == actor and turn.speech:
            partner, busy_until_s = _named(turn.speech, others) or partner, turn.end_s
        elif turn.actor in others and turn.end_s > busy_until_s:
            random = Random(f"{turn.speech.seed if turn.speech else ''}/{actor.casefold()}/react")
            start_s = max(start_s + random.uniform(*habits("gaze").reaction_s), busy_until_s)
            partner = turn.actor
        if partner != focuses[-1].partner.name:
            focuses.append(Focus(max(start_s, focuses[-1].start_s), Target(partner, is_actor=True)))
    return focuses


def _named(speech: Speech, others: list[str]) -> str | None:
    """Return the actor whom a line addresses by a name that punctuation sets apart."""
    names = {name.split()[-1].casefold(): name for name in others}
    words = speech.utterance.words
    for index, word in enumerate(words):
        opens = index == 0 or words[index - 1].punctuation
        if opens and word.punctuation and word.text.casefold() in names:
            return names[word.text.casefold()]
    return None


def _obey(natural: list[Focus], looks: list[LookCue]) -> list[Focus]:
    """Lay the script's looks over the natural focus. One in a line hands back when it ends."""
    if not looks:
        return natural
    times_s = {focus.start_s for focus in natural} | {max(look.start_s, 0.0) for look in looks}
    times_s |= {look.end_s for look in looks if look.end_s is not None}
    waiting = looks[::-1]
    lasting: LookCue | None = None
    passing: LookCue | None = None
    focuses: list[Focus] = []
    for time_s in sorted(times_s):
        while waiting and waiting[-1].start_s <= time_s:
            cue = waiting.pop()
            lasting, passing = (cue, None) if cue.end_s is None else (lasting, cue)
        if passing and passing.end_s is not None and passing.end_s <= time_s:
            passing = None
        focuses.append(_directed(time_s, focus_at(natural, time_s).partner, passing or lasting))
    return focuses


def _directed(time_s: float, partner: Target, look: LookCue | None) -> Focus:
    if look is None or look.target == Target("auto"):
        return Focus(time_s, partner)
    if look.target.is_actor or look.target == CAMERA:
        return Focus(time_s, look.target, scripted=True)
    return Focus(time_s, partner, look.target.name, scripted=True)
