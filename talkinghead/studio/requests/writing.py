"""Checking a script, learning its names, and changing it."""

from typing import Any

from talkinghead.errors import TalkingHeadError
from talkinghead.studio.checking import check
from talkinghead.studio.edits import Edit, changes_for
from talkinghead.studio.requests import Request
from talkinghead.studio.state import Studio
from talkinghead.studio.vocabulary import built_in_names, script_names


class Vocabulary(Request):
    def answer(self, studio: Studio) -> dict[str, Any]:
        return built_in_names()


class Check(Request):
    text: str

    def answer(self, studio: Studio) -> dict[str, Any]:
        return studio.checker.call(check, self.text, "script", studio.folder.root)


class Outline(Request):
    """Pictures of poses then name the script by the number that this gives."""

    text: str

    def answer(self, studio: Studio) -> dict[str, Any]:
        if any(form.keyword == "use" for form in studio.skeleton(self.text).definitions):
            studio.skeleton.cache_clear()  # The used file may have changed.
        skeleton = studio.skeleton(self.text)
        try:
            names = script_names(skeleton)
        except TalkingHeadError as error:  # As it often is, while a form is being typed.
            return {"broken": str(error)}
        return {"script": studio.skeletons.add(skeleton), **names}


class Change(Request):
    text: str
    edit: Edit

    def answer(self, studio: Studio) -> list[dict[str, Any]]:
        skeleton = studio.skeleton(self.text)
        in_editor = skeleton.offsets.in_editor
        return [
            {"from": in_editor(change.start), "to": in_editor(change.end), "insert": change.text}
            for change in changes_for(self.edit, skeleton)
        ]
