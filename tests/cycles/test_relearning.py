"""From the rules to a model: the past is read again only if the person wants it."""

import pytest
from snapshots import once

from repaso.cycles.backlog import choose_relearning

OLD, NEW = "Remember that the staging server is called brezo.", "The new printer is on the second floor."


@pytest.fixture
@once
def switched(world):
    world.say(OLD)
    world.run("weekly")
    world.say(NEW)
    world.wait(hours=1)
    return world.use_model()


def heard(model):
    shown = str([model.shown(task) for task in ("reflect", "weekly")])
    return [words for words in (OLD, NEW) if words in shown]


def test_the_daemon_goes_on_with_what_is_new_and_offers_the_rest(world, switched):
    (offer,) = world.run("weekly", scheduled=True).warnings
    assert "1 message" in offer and heard(switched) == [NEW] and not switched.shown("daily")
    world.run("weekly")
    assert heard(switched) == [OLD, NEW]


def test_a_yes_lets_the_daemon_do_it(world, switched):
    with world.workspace() as ws:
        choose_relearning(ws, True)
    assert world.run("weekly", scheduled=True).warnings == [] and heard(switched) == [OLD, NEW]


def test_a_no_holds_until_a_date_is_given(world, switched):
    with world.workspace() as ws:
        choose_relearning(ws, False)
    assert world.run("weekly").warnings == [] and heard(switched) == [NEW]
    world.run("weekly", since=world.now.date())
    assert heard(switched) == [OLD, NEW]


def test_a_dry_run_decides_nothing(world, switched):
    assert OLD in world.run("reflect", dry_run=True).requests[0][0].material
    assert world.run("reflect", scheduled=True).warnings
