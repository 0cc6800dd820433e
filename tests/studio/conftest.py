import pytest

from tests.studio.running import running


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    """One studio for all tests, each of which uses scripts of its own in the folder."""
    folder = tmp_path_factory.mktemp("studio").resolve() / "project"
    folder.mkdir()
    with running(folder / "scene.talk") as started:
        yield started
