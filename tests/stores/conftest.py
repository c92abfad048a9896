import pytest


@pytest.fixture
def claude(folder):
    return folder("claude-code").adopted()
