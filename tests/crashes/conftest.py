import pytest
from crashes.desk import Desk
from snapshots import once


@pytest.fixture
@once
def desk(home):
    return Desk(home, home.parent)
