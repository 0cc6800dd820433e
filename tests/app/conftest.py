import pytest

import talkinghead

DIALOGUE = """\
Ana (joy): Bring me a map.
Ben: It costs $2, or more.
Ana: Fine.
"""


@pytest.fixture(scope="session")
def dialogue():
    """A short performance by two real voices."""
    return talkinghead.render_script(
        talkinghead.parse(DIALOGUE), (), talkinghead.Options(shot="close")
    )


@pytest.fixture(scope="module")
def workshop():
    with talkinghead.Workshop() as opened:
        yield opened
