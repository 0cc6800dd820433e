"""Which kind of input a file is, and the remedy for those that cannot be read."""

from pathlib import Path

from talkinghead.errors import TalkingHeadError

SCRIPT_SUFFIXES = (".talk", ".txt", ".docx", ".fountain", ".srt", ".vtt")
_WORD_PROCESSORS = (".rtf", ".rtfd", ".doc", ".odt", ".pages", ".pdf")


def kind_of(path: Path) -> str:
    """Return the suffix that says how a file is read. Editors save `a.talk` as `a.talk.txt`."""
    name, suffix = path.name.lower(), path.suffix.lower()
    for kind in (Path(name.removesuffix(".txt")).suffix, suffix):
        if kind in SCRIPT_SUFFIXES and (kind != ".docx" or kind == suffix):
            return kind
    if suffix in _WORD_PROCESSORS:
        raise TalkingHeadError(
            f"{path}: cannot read {suffix} files; save it as .docx or plain text"
        )
    raise TalkingHeadError(
        f"{path}: not a kind of script; the name should end in {', '.join(SCRIPT_SUFFIXES)}"
    )


def refuse_rich_text(text: str, name: str) -> None:
    if text.lstrip().startswith("{\\rtf"):
        raise TalkingHeadError(
            f"{name}: this is rich text (RTF). Save it as plain text (in TextEdit, choose "
            "Format > Make Plain Text first) or as .docx"
        )
