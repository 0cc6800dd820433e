"""The ways in: a file, the text of a script, or plain text, to a valid Script."""

from collections.abc import Sequence
from pathlib import Path

from talkinghead.script.model import Choices, Lexicon, Script


def load_script(
    path: Path,
    *,
    use: Sequence[Path] = (),
    choices: Choices = Choices(),
    root: Path | None = None,
    quick: bool = False,
) -> Script:
    """Read a file of any supported kind. Raises ScriptError with all of its errors."""
    raise NotImplementedError


def parse_script(
    text: str,
    *,
    name: str = "script",
    folder: Path = Path(),
    use: Sequence[Path] = (),
    choices: Choices = Choices(),
    root: Path | None = None,
    quick: bool = False,
) -> Script:
    raise NotImplementedError


def plain_script(
    text: str,
    *,
    name: str = "text",
    use: Sequence[Path] = (),
    choices: Choices = Choices(),
    quick: bool = False,
) -> Script:
    raise NotImplementedError


def silent_script(*, use: Sequence[Path] = (), choices: Choices = Choices()) -> Script:
    raise NotImplementedError


def load_lexicon(use: Sequence[Path] = ()) -> Lexicon:
    raise NotImplementedError
