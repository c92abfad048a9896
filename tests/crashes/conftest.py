import pytest
from crashes.desk import Desk


@pytest.fixture
def desk(home):
    return Desk(home, home.parent)
