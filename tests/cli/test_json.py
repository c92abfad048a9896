"""The shapes and exit statuses that scripts rely on."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from world import add

from repaso.state.lock import hold

ITEM = {"id", "path", "status", "reason", "current", "proposed"}


def test_ingest_counts_only_what_is_new_and_messages_prints_it(repaso):
    repaso.hear("Deploys go out on Fridays.", project="/home/ana/shop")
    repaso.hear("Another conversation.")
    assert repaso.json("ingest") == {"conversations": 2, "messages": 2, "warnings": []}
    assert repaso.json("ingest", "chats") == {"conversations": 0, "messages": 0, "warnings": []}
    first, _ = repaso.json("messages")["messages"]
    assert first.keys() >= {"id", "agent", "conversation", "time"}
    expected = {"source_id": "1", "project": "/home/ana/shop", "speaker": "human", "text": "Deploys go out on Fridays."}
    assert first.items() >= expected.items()
    assert repaso.json("messages", "--conversation", first["conversation"]) == {"messages": [first]}


def test_a_change_from_run_to_undo(repaso, world):
    repaso.hear("From now on, answer me in metric units.")
    outcome = repaso.json("run", "weekly")
    assert "metric units" in Path(outcome["proposal"]).read_text() and outcome["waiting"] == []
    (item,) = repaso.json("review")["items"]
    assert item.keys() >= ITEM and item in outcome["items"] and item["status"] == "queued"

    approval = repaso.json("approve", f" {item['id'].upper()}")
    assert "metric units" in world.read("AGENTS.md")
    assert "+- Answer me in metric units." in repaso.json("log", approval["cycle"])["cycles"][0]["diff"]
    repaso("undo", approval["cycle"].upper())
    assert "metric units" not in world.read("AGENTS.md")

    cycles = repaso.json("log")["cycles"]
    assert [cycle["kind"] for cycle in cycles] == ["undo", "approve", "daily", "reflect"]
    assert all(cycle["status"] == "done" and cycle["items"][0].keys() >= ITEM for cycle in cycles)


def test_apply_lists_the_files_own_items_in_order_and_a_rejection_is_no_failure(repaso, world):
    said = world.say("Deploys go out on Fridays, and I prefer short answers.")
    items = [
        add("notes/made-up.md", "- Deploys go out on Mondays.", said | {"quote": "on Mondays"}),
        add("USER.md", "- Prefers short answers.", said),
        add("notes/deploys.md", "- Deploys go out on Fridays.", said),
    ]
    (world.home / "proposal.json").write_text(json.dumps({"items": items}))
    for options in (["--dry-run"], []):
        assert not world.memory.exists()
        outcome = repaso.json("apply", "proposal.json", *options)
        assert [item["status"] for item in outcome["items"]] == ["rejected", "queued", "applied"]


def test_an_approval_that_no_longer_fits_exits_with_1(repaso, world):
    world.write("USER.md", "- Prefers long answers.\n")
    said = world.say("I prefer short answers now.")
    item = add("USER.md", "- Prefers short answers.", said, action="replace", current="- Prefers long answers.")
    (record,) = world.apply(item)
    world.write("USER.md", "- Something else.\n")
    assert repaso.json("approve", record.id, status=1)["items"][0]["status"] == "stale"
    assert world.read("USER.md") == "- Something else.\n"


def test_awaited_replies_exit_with_75(repaso):
    repaso.hear("Deploys go out on Fridays.")
    (files,) = repaso.json("run", "reflect", status=75, REPASO_MODEL__BACKEND="handoff")["waiting"]
    assert "Fridays" in Path(files["request"]).read_text()
    assert Path(files["request"]).name in repaso("run", "reflect", status=75, REPASO_MODEL__BACKEND="handoff").stdout
    assert [cycle["status"] for cycle in repaso.json("log")["cycles"]] == ["waiting"]
    Path(files["reply"]).write_text('{"entries": []}')
    assert repaso.json("run", "reflect", REPASO_MODEL__BACKEND="handoff")["waiting"] == []


def test_another_active_run_gives_75_and_reports_still_work(repaso, home, week):
    with hold(home / ".local/share/repaso"):
        assert "Another repaso run is active" in repaso.json("approve", week[1].id, status=75)["error"]
        assert repaso.json("status").items() >= {"running": True, "queued": 1}.items()


@pytest.mark.parametrize("command", ["status", "stats", "log", "review", "messages"])
def test_looking_works_before_any_run_and_makes_no_memory(repaso, world, command):
    assert repaso.json(command) and repaso(command).stdout and not world.memory.exists()


def test_the_script_and_the_module_are_the_same(repaso):
    script = subprocess.run([Path(sys.executable).with_name("repaso"), "--version"], capture_output=True, text=True)
    assert script.stdout == repaso("--version").stdout != ""
