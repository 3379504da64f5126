import pytest
from sitl.session import Session, missing


@pytest.fixture
def launch(tmp_path):
    """Start sitl.launch.py, or skip the test with the reason why it cannot run here."""

    def start(**arguments):
        if reason := missing(arguments.get("link", "mavros"), arguments.get("model", "x500")):
            pytest.skip(reason)
        return Session(tmp_path / "flight", {"wind": [0, 5, 0], **arguments})

    return start
