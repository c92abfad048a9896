"""Promise 5, in other programs' folders."""

import pytest
from world import add, replace

from repaso.errors import TryLater

MORNING = "The tomatoes are watered every morning."


def watered(world, claw):
    return replace(claw / "memory/garden.md", "evening", "morning", world.say(MORNING))


def test_a_cycle_makes_one_commit_in_each_store_of_its_own_paths_only(world, folder):
    claw = folder("openclaw").in_git().adopted()
    claw.write("SOUL.md", "Staged.\n")
    claw.git("add", "SOUL.md")
    claw.write("AGENTS.md", "Edited.\n")
    world.apply(watered(world, claw), add("notes/kiln.md", "- The kiln is new.", world.say("The kiln is new.")))
    assert claw.git("log", "-1", "--format=%s", "--name-only").split() == ["apply:", "1", "file", "memory/garden.md"]
    assert claw.git("status", "--short") == " M AGENTS.md\nM  SOUL.md\n"
    assert world.git("log", "-1", "--format=%s") == "apply: 2 files\n"


def test_a_file_with_its_owners_uncommitted_work_is_changed_and_not_committed(world, folder):
    claw = folder("openclaw").in_git().adopted()
    claw.write("memory/garden.md", claw.read("memory/garden.md") + "- Half a thought\n")
    world.apply(watered(world, claw))
    assert MORNING in claw.read("memory/garden.md") and claw.git("status", "--short") == " M memory/garden.md\n"


def test_a_rebase_in_one_store_holds_only_that_store(world, folder):
    claw = folder("openclaw").in_git().adopted()
    (rebase := claw.root / ".git/rebase-merge").mkdir()
    held, applied = world.apply(watered(world, claw), add("notes/a.md", "- Kilns crack.", world.say("Kilns crack.")))
    assert (held.status, applied.status) == ("deferred", "applied")
    world.say("Remember that the glaze needs a day.")
    outcome = world.run("daily")
    assert "rebase" in outcome.warnings[0] and outcome.exit_status == 0 and "glaze" in str(world.files())
    rebase.rmdir()
    world.run("reflect")
    assert MORNING in claw.read("memory/garden.md") and claw.git("status", "--short") == ""
    rebase.mkdir()
    with pytest.raises(TryLater, match="rebase"):
        world.undo(held.id)


def test_buddys_own_cycle_is_waited_for(world, folder):
    (buddy := folder("buddy").adopted()).write(".buddy/maintenance.lock", "")
    said = world.say("The starter is fed on Sundays.")
    (record,) = world.apply(replace(buddy / "agent_brain/concepts/sourdough.md", "Saturdays", "Sundays", said))
    assert record.status == "deferred"


def test_notes_inside_someones_dotfiles_are_not_committed(world, folder):
    dotfiles = folder("plain", ".claude")
    claude = folder("claude-code").adopted()
    dotfiles.in_git()
    world.apply(replace(claude / "project_releases.md", "Thursdays", "Fridays", world.say("Releases are on Fridays.")))
    assert dotfiles.git("status", "--short").startswith(" M projects/")
