"""An OpenClaw workspace or a Buddy repository as the memory home."""

import pytest
from world import add

from repaso.runner import reminding
from repaso.wake.start import Start, wake
from repaso.wiring import block


def live_a_day(world):
    world.say("Remember that the kiln is fired on Fridays.", project="shop")
    world.say("From now on, show me the diff first.")
    world.run("monthly")
    world.approve(*(record.id for record in world.queue()))
    world.do(reminding.add, "Pay the rent", None, "", False, "")
    with world.workspace() as ws:
        return wake(ws.settings.places, Start(world.home), world.now)


@pytest.mark.parametrize(
    ("kind", "made"),
    [
        ("openclaw", {"memory/2026-01-05.md", "memory/notes/kiln-fired-fridays.md", "memory/index.md", "reminders.md"}),
        ("buddy", {"logs/2026-01-05.md", "agent_brain/concepts/kiln-fired-fridays.md", "agent_brain/reminders.md"}),
    ],
)
def test_every_cycle_writes_where_the_layout_has_it_and_agents_get_it_back(world, folder, kind, made):
    before = folder(kind, "agent-memory").in_git().files()
    text = live_a_day(world)
    assert world.files().keys() - before.keys() == made
    assert [words for words in ("the diff first", "kiln is fired", "Pay the rent") if words not in text] == []
    assert text.lower().count("show me the diff first") == 1 and world.git("status", "--short") == ""
    assert world.run("monthly").records == {}


def test_buddys_logs_index_and_working_memory_keep_their_form(world, folder, model):
    folder("buddy", "agent-memory")
    said = world.say("We fire the kiln on Fridays.", project="shop")
    guess = world.say("The glaze dries slowly.", role="assistant", project="shop")
    model.on["reflect"] = {"entries": [{"kind": "decision", "text": "Kiln on Fridays.", "evidence": [said]}]}
    model.on["daily"] = {
        "items": [add("MEMORY.md", "- Firing the kiln.", said), add("notes/glaze.md", "- Glaze dries slowly.", guess)]
    }
    world.run("daily")
    assert world.read("logs/2026-01-05.md").startswith("---\ndate: 2026-01-05\nlast_updated: ")
    assert "## Decisions\n\n- Kiln on Fridays." in world.read("logs/2026-01-05.md")
    assert world.read("logs/index.md") == "# Sessions index\n\n- 2026-01-05: active — shop\n"
    assert "- Moving house.\n- Firing the kiln.\n\n### Files" in world.read("AGENTS.md")
    line = "## Concept candidates\n\n- **2026-01-05:** Glaze dries slowly. (inferred, seen: 1)\n"
    assert line in world.read("agent_brain/observations.md")


def test_other_agents_get_buddys_profile_and_not_its_manual(world, folder):
    folder("buddy", "agent-memory")
    imports, copy = (block.rewritten("", {agent}, world.memory) for agent in ("claude-code", "codex"))
    assert "@~/agent-memory/agent_brain/identity/USER.md" in imports and "@~/agent-memory/AGENTS.md" not in imports
    assert "Ask first." in copy and "Name: Ana" in copy and "Sorts the inbox" not in copy


@pytest.mark.parametrize("stamp", ["# Layout: own\n*\n", "# A view of repaso's queue and log.\n*\n"])
def test_a_home_keeps_the_layout_that_it_was_started_with(world, folder, stamp):
    folder("openclaw", "agent-memory").write("proposals/.gitignore", stamp)
    live_a_day(world)
    assert world.read("journal/2026-01-05.md") and world.read("notes/kiln-fired-fridays.md")
