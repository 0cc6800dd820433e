import pytest

from talkinghead.script.load import parse_script
from talkinghead.script.source import ScriptError
from talkinghead.script.tree import Say, walk


@pytest.fixture
def said():
    """Return who says what, as written, in a Script or a script's text."""

    def said(script):
        script = parse_script(script, quick=True) if isinstance(script, str) else script
        return [(actor, node.text) for actor, node in walk(script.body) if isinstance(node, Say)]

    return said


@pytest.fixture
def nodes():
    """Return the nodes of one type in a Script or a script's text."""

    def nodes(script, kind):
        script = parse_script(script, quick=True) if isinstance(script, str) else script
        return [node for _, node in walk(script.body) if isinstance(node, kind)]

    return nodes


@pytest.fixture
def errors():
    """Return a script's errors as "line:column: message"."""

    def errors(text, **options):
        with pytest.raises(ScriptError) as raised:
            parse_script(text, quick=True, **options)
        found = raised.value.diagnostics
        return [f"{d.position.line}:{d.position.column}: {d.message}" for d in found]

    return errors
