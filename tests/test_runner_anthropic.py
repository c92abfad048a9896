"""Whole runs through the real SDK, against a loopback server."""

import json

import pytest
from anthropic_server import AnthropicServer, fails, says
from world import NOTHING, add, verdict

from repaso.state.progress import FAILED_RUNS, set_aside

NO_ENTRIES, REFUSAL = says(NOTHING["reflect"]), says("", stop_reason="refusal")


@pytest.fixture
def server(world):
    with AnthropicServer() as server:
        world.settings = {"model": {"backend": "anthropic", "base_url": server.url, "api_key": "dummy"}}
        yield server


def material(body):
    return body["messages"][0]["content"]


def upholds_all(body):
    return says({"verdicts": [verdict(item) for item in json.loads(material(body))["items"]]})


def test_a_cycle_lands_and_a_saved_reply_is_not_paid_twice(world, server):
    said = world.say("We deploy on Fridays now.")
    server.script(NO_ENTRIES, says({"items": [add("notes/deploys.md", "- We deploy on Fridays.", said)]}), fails(529))
    assert world.run("weekly").exit_status == 75 and world.read("notes/deploys.md") == ""
    server.otherwise = upholds_all
    assert world.run("weekly").exit_status == 0
    assert "Fridays" in world.git("show", "HEAD:notes/deploys.md")
    assert [body["model"].split("-")[1] for body in server.requests] == ["haiku", "sonnet", "sonnet", "sonnet"]
    assert server.requests[2] == server.requests[3]


@pytest.mark.parametrize("status", [401, 429, 529, None])
def test_an_outage_gives_75_and_counts_against_no_batch(world, server, status):
    world.say("We deploy on Fridays now.")
    if status:
        server.otherwise = lambda body: fails(status)
    else:
        with AnthropicServer() as gone:
            world.settings["model"]["base_url"] = gone.url
    assert {world.run("reflect").exit_status for _ in range(FAILED_RUNS + 1)} == {75}
    world.settings["model"]["base_url"] = server.url
    server.script(NO_ENTRIES)
    outcome = world.run("reflect")
    assert [cycle.status for cycle in outcome.cycles] == ["done"] and "Fridays" in material(server.requests[-1])


def test_the_budget_holds_across_restarts(world, server):
    world.settings["budget"] = {"daily_tokens": 100_000}
    world.say("We deploy on Fridays now.")
    server.script(says(NOTHING["reflect"], input_tokens=95_000), NO_ENTRIES)
    assert world.run("reflect").exit_status == 0
    world.say("The staging server is called brezo.")
    world.wait(days=2)  # Acting at another time buys no new budget.
    outcome = world.run("reflect")
    assert outcome.exit_status == 75 and "budget is spent" in outcome.postponed and len(server.requests) == 1
    world.settings["budget"] = {"daily_tokens": 200_000}
    assert world.run("reflect").exit_status == 0 and "brezo" in material(server.requests[-1])


def test_a_refused_batch_is_set_aside_blocks_nothing_and_can_be_retried(world, server):
    world.say("The forbidden topic.", project="one")
    server.otherwise = lambda body: REFUSAL if "forbidden" in material(body) else NO_ENTRIES
    for number in range(FAILED_RUNS):
        world.say(f"Another matter, number {number}.", project="other")
        outcome = world.run("reflect")
        assert outcome.exit_status == 1 and "refused" in outcome.problems[0]
    assert len(server.requests) == 2 * FAILED_RUNS and "--retry" in world.read("proposals/latest.md")
    assert world.run("reflect").exit_status == 0 and len(server.requests) == 2 * FAILED_RUNS

    server.script(NO_ENTRIES)
    assert world.run("reflect", retry=True).exit_status == 0 and "forbidden" in material(server.requests[-1])
    with world.workspace() as ws:
        assert set_aside(ws.db) == []
