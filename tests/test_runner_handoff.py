"""Cycles that pause for reply files, and resume."""

import json
import re

import pytest
from world import Model, add

from repaso import runner
from repaso.models.backend import Request
from repaso.proposals.submitted import read_proposal


@pytest.fixture
def writer(world):
    """Whoever writes the replies."""
    world.settings = {"model": {"backend": "handoff"}}
    return Model()


def answer(outcome, writer):
    assert outcome.exit_status == 75 and outcome.waiting
    for files in outcome.waiting:
        material = re.search(r"(?s)## Material.*?```+json\n(.*?)\n```", files.request.read_text())[1]
        request = Request(files.request.name.split("-")[0], "", material, {}, "strong")
        files.reply.write_text(writer.answer(request).text)


def run_to_the_end(world, writer, kind):
    for _ in range(10):
        if not (outcome := world.run(kind)).waiting:
            return outcome
        answer(outcome, writer)
    raise AssertionError("the requests never end")


def requests_on_disk(world):
    return set(world.home.rglob("*.request.md"))


def test_a_rerun_asks_the_same_and_new_messages_wait_for_the_next_run(world, writer):
    said = world.say("We deploy on Fridays now.")
    writer.on["weekly"] = {"items": [add("notes/deploys.md", "- Deploys go out on Fridays.", said)]}
    first = world.run("weekly")
    world.wait(hours=1)
    world.say("The staging server is called brezo.")
    again = world.run("weekly")
    assert (again.waiting, again.cycles[0].id) == (first.waiting, first.cycles[0].id)

    assert run_to_the_end(world, writer, "weekly").exit_status == 0
    assert "Fridays" in world.read("notes/deploys.md") and requests_on_disk(world) == set()
    assert "brezo" not in str(writer.shown("reflect") + writer.shown("weekly"))
    run_to_the_end(world, writer, "weekly")
    assert "brezo" in str(writer.shown("reflect")[-1]) and len(writer.shown("reflect")) == 2


def test_an_invalid_reply_is_named_and_awaited_again(world, writer):
    world.say("We deploy on Fridays now.")
    (files,) = world.run("reflect").waiting
    files.reply.write_text("Certainly! Here is my analysis.")
    outcome = world.run("reflect")
    assert outcome.exit_status == 1 and "failed-replies" in outcome.problems[0]
    assert outcome.waiting == [files] and not files.reply.exists()
    assert run_to_the_end(world, writer, "reflect").exit_status == 0


def test_apply_waits_for_its_second_check(world, writer):
    said = world.say("We deploy on Fridays now.")
    (file := world.home / "proposal.json").write_text(json.dumps({"items": [add("notes/a.md", said["quote"], said)]}))
    paused = world.do(runner.apply, read_proposal(file))
    assert world.read("notes/a.md") == ""
    answer(paused, writer)
    outcome = world.do(runner.apply, read_proposal(file))
    assert (outcome.exit_status, outcome.cycles[-1].id) == (0, paused.cycles[-1].id)
    assert "Fridays" in world.read("notes/a.md")


def test_a_cycle_that_resumes_in_another_week_shows_in_that_weeks_file(world, writer):
    said = world.say("I prefer short answers.")
    writer.on["weekly"] = {"items": [add("USER.md", "- Prefers short answers.", said)]}
    answer(world.run("weekly"), writer)
    answer(world.run("weekly"), writer)
    world.wait(days=8)
    outcome = run_to_the_end(world, writer, "weekly")
    assert outcome.proposal.name == "2026-W03.md" and "Prefers short answers." in outcome.proposal.read_text()
    assert "Prefers short answers." in world.read("proposals/latest.md")


def test_switching_backend_withdraws_the_requests_and_loses_no_message(world, writer):
    world.say("We deploy on Fridays now.")
    assert world.run("reflect").waiting
    model = world.use_model()
    world.run("reflect", dry_run=True)
    assert requests_on_disk(world)
    assert world.run("reflect").exit_status == 0
    assert "Fridays" in str(model.shown("reflect")) and requests_on_disk(world) == set()
    with world.workspace() as ws:
        assert [cycle.status for cycle in ws.log.select()] == ["done"]


def test_a_project_that_is_excluded_during_a_pause_is_not_sent(world, writer):
    world.say("The client is called Acme.", project="private")
    world.say("We deploy on Fridays now.", project="shop")
    assert len(world.run("reflect").waiting) == 2
    world.settings["conversations"] = {"exclude_projects": ["/projects/private"]}
    (files,) = world.run("reflect").waiting
    assert requests_on_disk(world) == {files.request} and "Acme" not in files.request.read_text()


def test_a_model_chosen_later_learns_from_what_rules_has_read(world):
    world.say("Remember that deploys go out on Fridays.")
    world.run("daily")
    model = world.use_model()
    world.run("daily")
    assert "Fridays" in str(model.shown("reflect"))
