import pytest
from field.talk import entry_for_each


@pytest.mark.parametrize("reply", ["", "I'm sorry, I can't help with that. Which deploys do you mean?"])
def test_chatter_is_never_memory_and_its_input_is_kept(world, model, reply):
    world.apply()
    before, model.on["reflect"] = world.files(), reply
    world.say("Deploys go out on Fridays.")
    outcome = world.run("daily")
    assert outcome.exit_status == 1 and outcome.cycles[0].status == "failed" and world.files() == before
    assert not reply or reply in (world.home / outcome.problems[0].partition("kept in ~/")[2]).read_text()
    model.on["reflect"] = entry_for_each
    world.run("daily")
    assert "Fridays" in world.read("journal/2026-01-05.md")
