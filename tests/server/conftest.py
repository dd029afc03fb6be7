import pytest
from server.served import Served


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """Shared, so each test uses vendors and serial numbers of its own."""
    with Served(tmp_path_factory.mktemp("served") / "data") as served:
        yield served
