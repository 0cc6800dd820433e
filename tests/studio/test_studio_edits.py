"""What is posed or cast becomes tidy forms, and the rest of the script is left alone."""

import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkinghead import TalkingHeadError, parse
from talkinghead.script.report import spoken_lines
from talkinghead.script.source import Source
from talkinghead.studio.changes import applied
from talkinghead.studio.checking import check
from talkinghead.studio.edits import Edit, changes_for
from talkinghead.studio.edits.keys import motions
from talkinghead.studio.offsets import Offsets
from talkinghead.studio.posing import sliders_at, sliders_of
from talkinghead.studio.skeleton import Skeleton

EXAMPLES = Path(__file__).parents[2] / "examples"
MANUAL = EXAMPLES.parent / "docs" / "studio.md"
JOY = {"snapshot joy": 0.8}
KEYS = """Ana: Watch.
[keys
    0 s [snapshot neutral]
    # the peak
    500 ms [action raise_eyebrow 60% ± 5%]
    # and back
    2 s [snapshot neutral]]
"""


def skeleton(text):
    return Skeleton(text, "script", EXAMPLES)


def edited(text, kind, **details):
    edit = msgspec.convert({"type": kind, **details}, Edit)
    return applied(text, changes_for(edit, skeleton(text)))


def said(script):
    return [(line.actor, line.spoken) for line in spoken_lines(script)]


def test_a_cast_changes_only_in_the_values_given():
    text = "# Hi\n[CAST ana   Age = 28\n   # her hair\n   hair_color=red]  # mine\nAna: Hi.\n"
    changed = edited(text, "cast", actor="Ana", values={"age": "40", "hair_colour": "#102030"})
    assert changed == text.replace("28", "40").replace("=red", "=#102030")
    assert edited(text, "cast", actor="Ana", values={"voice": "kristin"}) == text.replace(
        "red]", "red voice=kristin]"
    )


def test_a_new_face_clears_old_features_and_keeps_the_voice_and_comments():
    text = "[cast Ana age=28 voice=john\n  # her hair\n  hair=bob]\nAna: Hi.\n"
    changed = edited(text, "cast", actor="Ana", values={"face": "Ruth"})
    assert "# her hair\n" in changed
    ana = parse(changed).cast["Ana"]
    assert (ana.face, ana.voice) == (parse("Ruth: Hi.").cast["Ruth"].face, "john")


def test_casting_one_actor_leaves_the_others_where_they_stood():
    text = "# A title\nAna: Hi.\nDr. Lee: Hello.\n"
    changed = edited(text, "cast", actor="Dr. Lee", values={"age": "70"})
    assert changed == "# A title\n[cast Ana]\n[cast Dr. Lee age=70]\n\nAna: Hi.\nDr. Lee: Hello.\n"


def test_a_snapshot_is_written_once_and_then_changed_in_place():
    pose = {"action au12.left": 0.6, "muscle risorius": 0.25}
    text = edited("[cast Ana]\n\nAna: Hi.\n", "snapshot", name="Wry smile", pose=pose)
    form = "[snapshot wry_smile => [action AU12.left 60%] [muscle risorius 25%]]"
    assert text == f"[cast Ana]\n{form}\n\nAna: Hi.\n"
    on_itself = {"snapshot wry_smile": 1.0, "muscle risorius": -0.25, "action open_jaw": 0.1}
    again = edited(text, "snapshot", name="wry_smile", pose=on_itself)
    assert again == text.replace("[muscle risorius 25%]", "[action open_jaw 10%]")


@pytest.mark.parametrize(
    ("text", "kind", "details", "message"),
    [
        ("Ana: Hi.", "snapshot", {"name": "joy", "pose": {}}, "already a snapshot"),
        ("Ana: Hi.", "snapshot", {"name": "a] [use x", "pose": {}}, "a word or a few"),
        ("Ana: Hi.", "snapshot", {"name": "a", "pose": {"action no": 1}}, "unknown action"),
        ("Ana: Hi.", "cast", {"actor": "Ana", "values": {"age": "900"}}, "runs from"),
        ("[cast Ana\nAna: Hi.", "cast", {"actor": "Ana", "values": {"age": "9"}}, "line 1"),
        (KEYS, "move", {"motion": 0, "key": 1, "time_s": 2}, "already a key"),
        (KEYS, "delete", {"motion": 0, "key": 3}, "no longer"),
    ],
)
def test_an_edit_that_would_break_the_script_is_refused(text, kind, details, message):
    with pytest.raises(TalkingHeadError, match=message):
        edited(text, kind, **details)


def test_keys_follow_the_layout_around_them():
    added = edited(KEYS, "key", motion=0, time_s=1, pose=JOY)
    assert added == KEYS.replace("5%]\n", "5%]\n    1 s [snapshot joy 80%]\n")
    assert edited(added, "delete", motion=0, key=2) == KEYS
    assert edited(KEYS, "move", motion=0, key=1, time_s=0.75) == KEYS.replace("500 ms", "0.75 s")
    assert edited(KEYS, "ease", motion=0, ease="linear") == KEYS.replace("keys", "keys ease=linear")


def test_a_motion_goes_with_its_last_key():
    text = "Ben: Hi.\nAna: Hello.\nAna: Well?\n"
    changed = edited(text, "motion", actor="Ben", cursor=12, time_s=0.5, pose=JOY)
    (motion,) = motions(skeleton(changed))
    assert (motion.actor, motion.times_s, motion.keys.position.line) == ("Ben", [0, 0.5, 1], 3)
    assert sliders_at(motion.keys, 0.125) == {"snapshot joy": 0.12}  # 0.8 (1 - cos 45°) / 2
    for _ in range(3):
        changed = edited(changed, "delete", motion=0, key=0)
    assert changed == text


@given(st.lists(st.tuples(st.sampled_from(["key", "move", "delete"]), *[st.integers(0, 9)] * 2)))
def test_any_run_of_key_edits_gives_the_keys_meant_and_keeps_the_comments(steps):
    text, meant = KEYS, {0: {}, 0.5: {"action raise_eyebrow": 0.6}, 2: {}}
    for kind, pick, time in steps[:6]:
        key, time_s = pick % len(meant), time / 4
        if kind == "key":
            meant[time_s] = {"snapshot joy": pick / 10} if pick else {}
            text = edited(text, kind, motion=0, time_s=time_s, pose=meant[time_s])
        elif kind == "move" and time_s not in meant:
            meant[time_s] = meant.pop(sorted(meant)[key])
            text = edited(text, kind, motion=0, key=key, time_s=time_s)
        elif kind == "delete" and len(meant) > 1:
            del meant[sorted(meant)[key]]
            text = edited(text, kind, motion=0, key=key)
    (motion,) = motions(skeleton(text))
    assert {key.time_s.mean: sliders_of(key.poses) for key in motion.keys.keys} == meant
    assert "# the peak\n" in text and "# and back\n" in text


SCRIPTS = [
    *(path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.talk"))),
    *re.findall(r"```talk\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL),
    "My Talk\n\nHello to all.\n\nAnd goodbye.",
    "[cast Zed age=60]\nNo labels here.\n\nNor here.\n",
    "It was late.\n\nANA: Who is it?\n\nNobody, I hope.\n[emotion fear]\nAna: Hello?\nBen: Me.\n",
]


@pytest.mark.parametrize("text", SCRIPTS, ids=range(len(SCRIPTS)))
def test_each_turn_alone_has_the_whole_scripts_cast_and_words(text):
    whole, cut = parse(text, folder=EXAMPLES), skeleton(text)
    assert cut.silent.cast == whole.cast
    turns = [turn for turn in cut.turns if cut.turn_near(turn.position.start) is turn]
    assert [line for turn in turns for line in said(cut.turn_alone(turn))] == said(whole)


@pytest.mark.parametrize("text", SCRIPTS, ids=range(len(SCRIPTS)))
def test_no_edit_changes_who_says_what(text):
    before = parse(text, folder=EXAMPLES)
    actor = list(before.cast)[-1]
    for cursor in (0, len(text) // 2):
        text = edited(text, "motion", actor=actor, cursor=cursor, time_s=1, pose=JOY)
    text = edited(text, "snapshot", name="my_own", pose=JOY)
    text = edited(text, "cast", actor=actor, values={"nose_size": "20%"})
    after = parse(text, folder=EXAMPLES)
    assert said(after) == said(before)
    assert list(after.cast) == list(before.cast)


def test_a_line_plays_whatever_is_wrong_with_the_others():
    text = "Ana (joyy): One.\n[shot nowhere\nBen: Two\n  and three.\nAna: [pause x] Four.\n"
    cut = skeleton(text)
    assert said(cut.turn_alone(cut.turn_near(text.index("three")))) == [("Ben", "Two and three.")]


@given(st.text("a\n😀\u200b\xadé", max_size=12))
def test_offsets_count_as_a_browser_does(text):
    offsets, units = Offsets(text), text.encode("utf-16-le")
    cleaned = Source.cleaned("", text).text
    for offset in range(len(cleaned) + 1):
        before = units[: 2 * offsets.in_editor(offset)].decode("utf-16-le")
        assert Source.cleaned("", before).text == cleaned[:offset]
        assert offsets.in_source(offsets.in_editor(offset)) == offset


def test_a_typo_comes_with_its_fix():
    (problem,) = check("# 😀\u200b\nAna (joyy 60%): Hi.", "script", EXAMPLES)["problems"]
    assert problem["fix"] == {"from": 11, "to": 15, "insert": "joy"}
