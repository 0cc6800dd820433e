import pytest

import talkinghead


@pytest.fixture(scope="module")
def workshop():
    with talkinghead.Workshop() as opened:
        yield opened
