import pytest
from wiring.desk import Desk


@pytest.fixture
def desk(home):
    return Desk(home)
