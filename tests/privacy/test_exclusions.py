"""What is excluded or marked private reaches no model and no agent, even if it was archived or written before."""

from pathlib import Path

import pytest
from privacy.traces import search

from repaso.places import find_places
from repaso.wake.start import Start, wake

EXCLUSIONS = [{"exclude_projects": ["/projects/zoo"]}, {"exclude_agents": ["plain"]}, {"exclude_conversations": ["c"]}]


def woken(world):
    return wake(find_places(), Start(Path("/projects/zoo")), world.now)


def sent(model):
    return "".join(request.text for request in model.requests)


@pytest.mark.parametrize("exclusion", EXCLUSIONS)
def test_an_exclusion_covers_what_was_archived_and_noted_in_the_journal(world, model, exclusion):
    said = world.say("We chose the quokka.", conversation="c", project="zoo")
    model.on["reflect"] = {"entries": [{"kind": "decision", "text": said["quote"], "evidence": [said]}]}
    world.run("reflect")
    world.say("And the quokka is fed at six.", conversation="c", project="zoo")
    assert "quokka" in woken(world) and search(world, "quokka")
    model.requests.clear()
    world.settings = {"conversations": exclusion}
    world.wait(days=1)
    world.run("weekly")
    assert "quokka" not in sent(model) + woken(world) and not search(world, "quokka")


def test_what_a_note_marks_private_is_not_sent_and_stays_in_it(world, model):
    world.write("notes/shed.md", note := "# Shed\n\n- The shed is red.\n\n<private>\n- A quokka.\n</private>\n")
    world.say("The shed needs paint. <private>A wombat too.</private>")
    world.run("weekly")
    assert "The shed is red." in sent(model) and "quokka" not in sent(model) and "wombat" not in sent(model)
    assert note in world.read("notes/shed.md")


def test_wake_gives_out_no_secret_that_was_written_by_hand(world):
    world.write("MEMORY.md", "# Working memory\n\n- The shed is red.\n")
    assert "The shed is red." in woken(world)
    world.write("MEMORY.md", "# Working memory\n\n- The shed is red.\n- The password is " + "trigo42.\n")
    assert all("The password is [redacted]." in woken(world) for _ in range(2))
