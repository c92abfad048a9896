import pytest
from cycles.reader import Reader


@pytest.fixture
def tell(world, model):
    """Says something in a conversation of its own, and lets the scripted model know what it means."""
    reader = Reader(model)
    return lambda said, **where: world.say(
        reader.learn(said), "assistant" if said.speaker != "person" else "user", **where
    )
