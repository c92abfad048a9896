"""Old conversations and archived notes are purged after a set time, and by default never."""

import json

import pytest
from privacy.traces import search, traces
from world import add, archive

NOTE = "notes/pets.md"


@pytest.fixture
def saved(world):
    """A transcript that stays on disk."""
    (world.home / "chats").mkdir()
    world.settings["conversations"] = {"folders": [world.home / "chats"]}

    def save(conversation, text):
        line = {"conversation": conversation, "role": "user", "content": text, "timestamp": world.now.isoformat()}
        with (world.home / f"chats/{conversation}.jsonl").open("a") as file:
            file.write(json.dumps(line) + "\n")
        world.wait(hours=1)

    return save


def put_away(world):
    world.apply(add(NOTE, "- The quokka sleeps in the shed.", world.say("The quokka sleeps in the shed.")))
    world.apply(archive(NOTE, world.say("Archive the note on pets.")))
    assert f"archive/{NOTE}" in world.files()


def test_by_default_nothing_is_purged(world):
    put_away(world)
    world.wait(days=300)
    world.run("monthly")
    assert f"archive/{NOTE}" in world.files() and "messages" in traces(world, "quokka")


def test_an_old_conversation_goes_and_what_was_learned_from_it_stays(world, saved):
    world.settings["privacy"] = {"purge_conversations_days": 30}
    saved("old", "Remember that the roof is red."), saved("old", "Is a quokka a rodent?")
    saved("long", "Is a wombat a rodent?")
    world.run("daily")
    assert search(world, "quokka")
    world.wait(days=40)
    saved("long", "And a beaver?")
    assert "Purged 1 old conversation and" in world.run("monthly").warnings[0]
    assert traces(world, "quokka") == [] and search(world, "wombat")
    assert b"The roof is red." in b"".join(world.files().values())
    assert "Remember that" not in world.read("proposals/2026-W02.md")

    saved("old", "Back again.")
    assert not world.run("monthly").warnings
    assert traces(world, "quokka") == [] and search(world, "back again")


def test_a_conversation_is_not_purged_while_its_cycle_is_unanswered(world, saved):
    world.settings |= {"privacy": {"purge_conversations_days": 1}, "model": {"backend": "handoff"}}
    saved("old", "Is a quokka a rodent?")
    world.wait(days=10)
    assert world.run("monthly").waiting and "messages" in traces(world, "quokka")


def test_an_archived_note_goes_when_its_time_is_up(world):
    world.settings["privacy"] = {"purge_archive_days": 60, "purge_conversations_days": 60}
    put_away(world)
    world.write("archive/notes/mine.md", "# Mine\n\n- Put here by hand.\n")
    world.wait(days=50)
    world.run("monthly", dry_run=True), world.run("monthly")
    assert f"archive/{NOTE}" in world.files()
    world.wait(days=31)
    world.run("monthly", dry_run=True)
    assert f"archive/{NOTE}" in world.files()
    world.run("monthly")
    assert traces(world, "quokka") == [] and "archive/notes/mine.md" in world.files()
    assert "pets" not in world.read("MEMORY.md") + world.git("ls-files")
