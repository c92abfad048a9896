"""A cycle from end to end."""

from world import add


def test_a_fact_is_applied_and_a_preference_waits(world):
    world.say("Remember that the staging database listens on port 5433.")
    world.say("From now on, answer me in metric units.")
    outcome = world.run("weekly")
    assert "port 5433" in world.read("notes/staging-database-listens.md")
    assert "metric" in outcome.proposal.read_text() and "metric" not in world.read("AGENTS.md")
    world.approve(world.queue()[0].id)
    assert "metric" in world.read("AGENTS.md")


def test_a_models_proposal_is_checked_by_a_second_call(world, model):
    said = world.say("We deploy on Fridays now.")
    model.on["weekly"] = {"items": [add("notes/deploys.md", "- Deploys go out on Fridays.", said)]}
    world.run("weekly")
    assert [request.task for request in model.requests] == ["reflect", "weekly", "check"]
    assert "Fridays" in world.read("notes/deploys.md")
