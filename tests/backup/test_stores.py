"""Adopted folders go into a backup, and are looked after as before under another home path."""

import shutil

import pytest
from world import add

from repaso.memory.layouts.claude_code import folder_name


def claude_memory(computer, project="shop"):
    return computer.home / f".claude/projects/{folder_name(f'{computer.home}/{project}')}/memory"


def adopted(computer):
    return {store["path"]: store["problem"] for store in computer.json("adopt")["stores"]}


def propose(computer, note, text):
    computer.talk(text)
    computer("ingest")
    said = {"message": computer.json("messages")["messages"][-1]["id"], "quote": text}
    proposal = computer.put("proposal.json", {"items": [add(str(note), f"- {text}", said)]})
    return computer.json("apply", proposal)["items"][0]


@pytest.mark.parametrize("command", [("connect", "claude-code", "--yes"), ("adopt", "~/.claude")])
def test_undo_the_queue_and_why_follow_a_store_to_its_new_path(old, new, command):
    notes, profile = "# Deploys\n\n- By hand.\n", "---\ntype: user\n---\n\n- A baker.\n"
    old.put(claude_memory(old) / "deploys.md", notes)
    old.put(claude_memory(old) / "me.md", profile)
    old.put(claude_memory(old, "diary") / "MEMORY.md", "- Private.\n")
    old.put("vault/Bread.md", "# Bread\n")
    old(*command)
    old("adopt", "~/vault")
    old("adopt", "--release", claude_memory(old, "diary"))
    applied = propose(old, claude_memory(old) / "deploys.md", "Deploys go out on Tuesdays.")
    waiting = propose(old, claude_memory(old) / "me.md", "I prefer metric units.")
    in_vault = propose(old, old.home / "vault/Bread.md", "Rye needs more water.")
    assert [item["status"] for item in (applied, waiting, in_vault)] == ["applied", "queued", "applied"]
    old.back_up()
    shutil.rmtree(old.home)

    assert new.restore()["warnings"] == []
    assert "recover" not in {item["action"] for item in new.learn()["items"]}  # No note is taken for deleted.
    assert adopted(new) == {str(claude_memory(new)): "", str(new.home / "vault"): ""}
    assert "Tuesdays" in new("why", claude_memory(new) / "deploys.md").out
    assert "Rye needs more water" in new("search", "rye").out
    new("approve", waiting["id"])
    new("undo", applied["id"])
    new("undo", in_vault["id"])
    assert (claude_memory(new) / "me.md").read_text() == f"{profile}- I prefer metric units.\n"
    assert (claude_memory(new) / "deploys.md").read_text() == notes
    assert (new.home / "vault/Bread.md").read_text() == "# Bread\n"
    assert not old.home.exists()


def test_a_store_outside_the_home_goes_only_where_the_person_says(old, new, tmp_path):
    old.write(note := tmp_path / "disk/notes/Bread.md", "# Bread\n")
    old("adopt", note.parent)
    item = propose(old, note, "Rye needs more water.")
    old.back_up()
    shutil.rmtree(note.parent)
    assert f"--move {note.parent}=" in new.restore("--dry-run")["warnings"][0]
    new.restore("--move", f"{note.parent}=~/notes")
    assert adopted(new) == {str(new.home / "notes"): ""}
    new("undo", item["id"])
    assert (new.home / "notes/Bread.md").read_text() == "# Bread\n" and not note.parent.exists()


def test_a_store_whose_disk_is_away_is_named(old):
    old("adopt", old.put("vault/Bread.md", "# Bread\n").parent)
    shutil.rmtree(old.home / "vault")
    assert old.back_up()["warnings"] == ["~/vault is not in the backup: it is not there just now."]


def test_of_a_project_only_the_memory_goes_in_and_waits_for_the_clone(old, new):
    kept = ["AGENTS.md", "docs/adr/0001-use-tabs.md", ".claude/agent-memory/reviewer/MEMORY.md"]
    for name in ("Makefile", "README.md", "src/notes.md", *kept):
        old.put(f"shop/{name}", "- Tabs.\n")
    old("adopt", "~/shop")
    old.back_up()
    names = [name.partition("/")[2] for name in old.archived() if name.startswith(("project", "store"))]
    assert sorted(names) == ["AGENTS.md", "MEMORY.md", "docs/adr/0001-use-tabs.md"]
    (warning,) = new.restore()["warnings"]
    assert "~/shop is not here. Clone it" in warning and not (new.home / "shop").exists()
    new.put("shop/Makefile", "")
    assert new.restore("--only", "stores")["warnings"] == []
    assert [(new.home / "shop" / name).read_text() for name in kept] == ["- Tabs.\n"] * 3
