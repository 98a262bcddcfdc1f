import pytest

from tests.serving import served


@pytest.fixture(scope="session")
def running(home):
    with served("--workers", 1, "--max-upload", 2) as service:
        yield service


@pytest.fixture
def service(running, graph):
    """The shared server, on an empty graph."""
    return running
