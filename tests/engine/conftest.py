import pytest


@pytest.fixture(scope="session")
def engine_release(release_of):
    """Few units, since the release is most of these tests' time."""
    return release_of("cells,parameters,padding")
