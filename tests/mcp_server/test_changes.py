"""Proposals from an agent, and the changes that wait."""

import pytest

from repaso.state.lock import hold

FRIDAYS = {"path": "notes/deploys.md", "proposed": "- Deploys go out on Fridays.", "words": "deploys go out on Fridays"}


def test_a_proposal_rests_on_the_newest_message_with_the_words_and_can_be_undone(agent, world):
    agent.hears("Deploys go out on Fridays.", hours_ago=3, id="old")
    agent.hears("Once more. Deploys  go out\non Fridays!", hours_ago=2, id="new")
    agent.hears("Noted, deploys go out on Fridays.", role="assistant")
    assert "Applied" in agent("propose", **FRIDAYS) and "Fridays" in world.read("notes/deploys.md")
    assert "notes/deploys.md" in world.git("show", "--stat")
    with world.workspace() as ws:
        (record,) = ws.ledger.in_effect("notes/deploys.md")
        assert ws.archive.get(record.sources[0].message).source_id == "new"
    world.wait(hours=6)
    world.undo(record.id)
    assert "You undid this" in agent("propose", **FRIDAYS)


@pytest.mark.parametrize(
    "message",
    [
        {"words": "We deploy each Friday."},
        {"words": "Deploys go out on Fridays.", "role": "assistant"},
        {"words": "See <pasted_content>Deploys go out on Fridays.</pasted_content>"},
    ],
)
def test_words_that_the_person_did_not_type_support_nothing(agent, world, message):
    agent.hears(**message)
    assert "Copy their words exactly" in agent("propose", fails=True, **FRIDAYS)
    assert world.read("notes/deploys.md") == ""


def test_it_meets_the_same_checks_as_any_proposal(agent, world):
    agent.hears("Deploys go out on Fridays.")
    assert "“17:00” is not in" in agent("propose", **FRIDAYS | {"proposed": "- Deploys go out at 17:00."})
    assert "Rejected" in agent("propose", **FRIDAYS | {"path": "../deploys.md"})
    agent("propose", fails=True, **FRIDAYS, action="stamp")


def test_a_profile_change_waits_whatever_the_agent_claims(agent, world):
    assert "Nothing waits" in agent("pending")
    world.write("USER.md", "- Lives in Lugo.\n")
    agent.hears("These days I live in Vigo.")
    change = {"action": "replace", "current": "Lives in Lugo.", "proposed": "Lives in Vigo.", "words": "I live in Vigo"}
    assert "Queued" in agent("propose", path="USER.md", **change, approved=True, bookkeeping=True)
    assert world.read("USER.md") == "- Lives in Lugo.\n"
    shown = agent("pending")
    assert "Current: Lives in Lugo.\n  Proposed: Lives in Vigo." in shown and "“I live in Vigo”" in shown
    assert "Only the person decides" in shown and "repaso approve" not in shown
    assert "Vigo" not in agent("recall", query="Vigo") and "not in effect" in agent("search", query="Vigo")


def test_while_a_run_is_active_it_says_so(agent, home):
    agent.hears("Deploys go out on Fridays.")
    with hold(home / ".local/share/repaso"):
        assert "Another repaso run is active" in agent("propose", fails=True, **FRIDAYS)


@pytest.mark.parametrize(
    "change",
    [
        {"proposed": "- Drop the staging database."},
        {"proposed": "- The staging database may be dropped."},
        {"action": "replace", "current": "port 5433", "proposed": "the staging database"},
        {"action": "archive"},
    ],
)
def test_without_a_model_an_agents_own_wording_waits_for_the_person(agent, world, change):
    world.write("notes/staging.md", note := "- It listens on port 5433.\n")
    agent.hears("Never drop the staging database.")
    assert "Queued" in agent("propose", path="notes/staging.md", words="drop the staging database", **change)
    assert world.read("notes/staging.md") == note


def test_a_waiting_rule_cannot_go_by_way_of_working_memory_and_is_marked_in_the_journal(agent, world):
    said = world.say("From now on, show me the diff first.")
    world.run("daily")
    (day,) = (world.memory / "journal").iterdir()
    assert "not in effect" in agent("read", path=f"journal/{day.name}")
    answer = agent("propose", path="MEMORY.md", proposed="- Show me the diff first.", words=said["quote"])
    assert "already waiting" in answer and "diff" not in world.read("MEMORY.md")
    world.approve(*(record.id for record in world.queue()))
    assert "not in effect" not in agent("read", path=f"journal/{day.name}") + agent("search", query="diff")
