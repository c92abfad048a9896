"""`forget` reaches every adopted store, and keeps out what stays in files that are not repaso's to write."""

import shutil

import pytest
from privacy.traces import forget, search, traces

from repaso.forgetting.findings import find, hash_of
from repaso.forgetting.remains import what_remains

LINE = "- The quokka sleeps in the shed.\n"
FILES = {
    "claude-code": ["MEMORY.md", "project_releases.md", "user_role.md"],
    "openclaw": ["USER.md", "MEMORY.md", "memory/2025-12-01.md", "memory/garden.md"],
    "buddy": ["AGENTS.md", "agent_brain/identity/USER.md", "agent_brain/concepts/sourdough.md"],
    "plain": ["places/Porto.md"],
}


def remaining(world, text):
    with world.workspace() as ws:
        return set(what_remains(hash_of(text), find(text, hash_of(text), ws), ws).files)


@pytest.mark.parametrize("kind", FILES)
def test_every_layout_is_left_as_if_it_had_never_been_written(world, folder, kind):
    store = folder(kind)
    before = store.files()
    for name in FILES[kind]:
        store.write(name, store.read(name) + LINE)
    store.in_git().adopted()
    assert search(world, "quokka")
    forget(world, "quokka")
    assert store.files() == before and traces(world, "quokka") == [] and remaining(world, "quokka") == set()
    world.run("weekly")
    assert not world.queue(), "what was forgotten is not offered back"


def test_the_store_of_an_excluded_project_is_reached_too(world, claude):
    claude.write("project_pets.md", LINE)
    world.run("daily")
    world.settings = {"conversations": {"exclude_projects": ["/projects/shop"]}}
    forget(world, "quokka")
    assert "project_pets.md" not in claude.files() and traces(world, "quokka") == []


def test_a_note_that_another_program_removed_is_not_offered_back(world, claude):
    claude.write("project_pets.md", LINE)
    world.run("daily")
    (claude.root / "project_pets.md").unlink()
    world.run("daily")
    assert world.queue()
    forget(world, "quokka")
    world.run("daily")
    assert not world.queue() and traces(world, "quokka") == []


def test_what_is_not_repasos_to_write_is_named_and_never_indexed_or_sent(world, model, folder):
    codex = folder("codex").adopted()
    codex.write("MEMORY.md", codex.read("MEMORY.md") + "- Images are built on the host quokka.\n")
    world.write("user/diary.md", f"# Quokka days\n\nIt rained.\n\n{LINE}")
    forget(world, "quokka")
    assert remaining(world, "quokka") == {"~/.codex/memories/MEMORY.md", "~/agent-memory/user/diary.md"}
    world.say("Which host are the images built on? With Podman, I think.")
    world.run("weekly")
    sent = "".join(request.text for request in model.requests)
    assert "built on the host [forgotten]" in sent and "quokka" not in sent.lower()
    assert search(world, "rained") and not search(world, "quokka")
    assert traces(world, "quokka", but=(".codex/memories/MEMORY.md", "agent-memory/user/")) == []


def test_a_projects_wiki_is_edited_and_left_for_its_owner_to_commit(world, folder):
    record = "# 1. Use a shed\n\n## Status\n\nAccepted\n\n## Context\n\nIt rains.{}\n"
    shop = folder("plain", "shop")
    shutil.rmtree(shop.root)
    shop.write("AGENTS.md", f"# Shop\n\n- Use tabs.\n{LINE}")
    shop.write("docs/adr/0001-use-a-shed.md", record.format(" The quokka gets wet."))
    shop.write("README.md", LINE)
    assert shop.in_git().adopted().layout == "project"
    forget(world, "quokka")
    assert shop.read("AGENTS.md") == "# Shop\n\n- Use tabs.\n"
    assert shop.read("docs/adr/0001-use-a-shed.md") == record.format("")
    assert remaining(world, "quokka") == {"~/shop/README.md"} and shop.git("rev-list", "--count", "HEAD") == "1\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_note_in_another_encoding_is_named_and_left_whole(world, encoding):
    world.write("notes/people.md", note := "# People\n\n- Zoé Quiñones.\n".encode(encoding))
    forget(world, "Quiñones")
    assert world.files()["notes/people.md"] == note and remaining(world, "Quiñones") == {
        "~/agent-memory/notes/people.md"
    }
