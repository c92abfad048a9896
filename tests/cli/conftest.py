import pytest
from snapshots import once


@pytest.fixture
@once
def week(world):
    """A fact that was applied, and a rule that waits. Returns their records."""
    world.say("Remember that the staging database listens on port 5433.", project="shop")
    world.say("From now on, answer me in metric units.")
    records = world.run("weekly").records.values()
    return next(r for r in records if r.path.startswith("notes/")), world.queue()[0]
