"""An agent answers the `handoff` backend's requests, with no terminal."""

import json
import re

import pytest
from world import Model, add

from repaso.models.backend import Request
from repaso.state.lock import hold

FRIDAYS = "Deploys go out on Fridays."


@pytest.fixture
def thinker(agent, world):
    agent.move_to(world, model={"backend": "handoff"})
    world.settings = {"model": {"backend": "handoff"}}
    return Model()


def filled(value, schema):
    """With every field that the schema asks for."""
    if "anyOf" in schema:
        return value
    if schema["type"] == "object":
        return {name: filled((value or {}).get(name), field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [filled(element, schema["items"]) for element in value or ()]
    blank = schema.get("enum", [{"string": "", "integer": 3, "boolean": False}[schema["type"]]])[0]
    return blank if value is None else value


def next_answer(agent, thinker):
    text = agent("fetch_request")
    if not (named := re.search(r"Request (\S+),", text)):
        return None
    for page in range(2, int((re.search(r"\[Page 1 of (\d+)", text) or [0, 1])[1]) + 1):
        text += agent("fetch_request", request=named[1], page=page)
    text = re.sub(r"(?s)\n\[Page \d+ of .*?waiting\. [^\n]*\n\n", "", text)
    material = re.search(r"(?s)## Material.*?```+json\n(.*?)\n```", text)[1]
    reply = json.loads(thinker.answer(Request(named[1].split("-")[0], "", material, {}, "strong")).text)
    return {"request": named[1], "reply": filled(reply, json.loads(re.search(r"schema:\n\n(\{.*)", text)[1]))}


def think_to_the_end(agent, thinker):
    for _ in range(20):
        if not (answer := next_answer(agent, thinker)):
            return
        agent("answer_request", **answer)
    raise AssertionError("the requests never end")


def test_a_paused_run_goes_on_to_its_end(agent, world, thinker):
    said = world.say(FRIDAYS)
    for number in range(12):
        world.say(f"Part {number}: " + "so it goes on. " * 100)
    thinker.on["weekly"] = {"items": [add("notes/deploys.md", f"- {FRIDAYS}", said)]}
    assert world.run("weekly").waiting
    assert "page=2" in agent("fetch_request")
    think_to_the_end(agent, thinker)
    assert FRIDAYS in world.read("notes/deploys.md") and "No request waits." in agent("fetch_request")
    with world.workspace() as ws:
        assert {cycle.status for cycle in ws.log.select()} == {"done"}


def test_a_proposal_waits_for_its_check_and_bad_replies_cost_nothing(agent, world, thinker, home):
    agent.hears(FRIDAYS)
    assert "Not applied yet" in agent("propose", path="notes/deploys.md", proposed=FRIDAYS, words=FRIDAYS)
    answer = next_answer(agent, thinker)
    for _ in range(3):
        bad = {"verdicts": [{"item": 1, "holds": "yes"}]}
        fault = agent("answer_request", fails=True, request=answer["request"], reply=bad)
        assert "$.verdicts[0].holds: 'yes' is not of type 'boolean'" in fault and "'objection' is a required" in fault
    assert "No request called" in agent("answer_request", fails=True, request="../repaso", reply={})
    with hold(home / ".local/share/repaso"):
        assert "Another repaso run is active" in agent("answer_request", **answer)
    assert world.read("notes/deploys.md") == ""
    agent("fetch_request")
    assert FRIDAYS in world.read("notes/deploys.md")


def test_with_another_backend_nothing_is_started(agent):
    assert "the backend is rules" in agent("fetch_request", fails=True)
