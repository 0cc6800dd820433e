"""Opening, saving and keeping drafts."""

import hashlib
from typing import Any

from talkinghead.studio.document import Draft
from talkinghead.studio.requests import Request
from talkinghead.studio.state import Studio


class Open(Request):
    name: str | None = None

    def answer(self, studio: Studio) -> dict[str, Any]:
        document = studio.document(self.name or studio.first_script)
        text, revision = document.read()
        return {
            "name": document.name,
            "folder": str(studio.folder.root),
            "key": hashlib.sha256(bytes(document.path)).hexdigest(),
            "text": text,
            "revision": revision,
            "draft": document.draft(),
        }


class ListScripts(Request):
    def answer(self, studio: Studio) -> list[str]:
        return studio.folder.scripts()


class Revision(Request):
    name: str

    def answer(self, studio: Studio) -> str:
        return studio.document(self.name).revision()


class Save(Request):
    name: str
    text: str
    revision: str
    overwrite: bool = False

    def answer(self, studio: Studio) -> dict[str, Any]:
        document = studio.document(self.name)
        revision, kept = document.save(self.text, self.revision, overwrite=self.overwrite)
        return {"revision": revision, "kept": kept}


class KeepDraft(Request):
    name: str
    draft: Draft | None

    def answer(self, studio: Studio) -> None:
        studio.document(self.name).keep_draft(self.draft)
