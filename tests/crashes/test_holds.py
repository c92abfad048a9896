"""A store that cannot be written just now holds up its own changes, and nothing else."""

import json
import os
import shutil
import sys

import pytest
from crashes import mishaps
from crashes.processes import NEW_USER, Child, before_each_step, die, start, unshare
from snapshots import once
from stores.folders import VAULT, Folder
from world import add, remove

FERRY, KILN = "The ferry leaves at noon.", "The kiln is fired on Sundays."


@pytest.fixture
@once
def vault(world):
    return Folder(world.home / "vault", VAULT, world).in_git().adopted()


def repaso(*arguments, status=0):
    done = start([*map(str, arguments)], None, prepare=lambda: unshare(NEW_USER)).wait()
    assert done.status == status, done.printed
    return done.printed


def proposal(world, held_path):
    items = [add(held_path, FERRY, world.say(FERRY)), add("TOOLS.md", KILN, world.say(KILN))]
    (file := world.home / "two.json").write_text(json.dumps({"items": items}))
    return file


def read_only(folder):
    folder.chmod(0o555)
    if Child(lambda: print(unshare(NEW_USER), os.access(folder, os.W_OK))).wait().printed.endswith("True\n"):
        pytest.skip("root may write anywhere, and this system has no user namespaces")
    return lambda: folder.chmod(0o755)


def rebasing(vault):
    (marker := vault.root / ".git/rebase-merge").mkdir()
    return marker.rmdir


def open_in_another_program(vault):
    if sys.platform != "linux":
        pytest.skip("only Linux tells")
    return (vault.root / "places/Porto.md").open("a").close


@pytest.mark.parametrize(
    ("hinder", "cause"),
    [
        (lambda vault: read_only(vault.root / "places"), "Permission denied"),
        (rebasing, "a rebase"),
        (open_in_another_program, "has it open for writing"),
    ],
)
def test_a_deferred_apply_exits_75_until_it_is_made(world, vault, hinder, cause):
    file, give_way = proposal(world, vault / "places/Porto.md"), hinder(vault)
    for _ in range(2):
        outcome, _ = json.JSONDecoder().raw_decode(repaso("apply", file, "--json", status=75))
        assert [item["status"] for item in outcome["items"]] == ["deferred", "applied"]
    assert cause in outcome["warnings"][0] and cause in repaso("status", "--json")
    world.write("TOOLS.md", world.read("TOOLS.md") + "By hand.\n")
    give_way()
    repaso("apply", file)
    assert vault.git("show", "HEAD:places/Porto.md").count(FERRY) == 1 and vault.git("status", "--short") == ""
    assert "apply" not in world.git("log", "--format=%s", "-S", "By hand")


def test_a_change_for_a_folder_that_stays_read_only_can_be_rejected(world, vault):
    file, give_way = proposal(world, vault / "places/Porto.md"), read_only(vault.root / "places")
    repaso("reject", repaso("apply", file, status=75).split("deferred")[1].split()[0])
    give_way()
    assert world.run("reflect").warnings == [] and FERRY not in vault.read("places/Porto.md")


def test_what_was_said_is_not_lost_to_a_read_only_journal(world):
    world.apply()
    (world.memory / "journal").mkdir()
    world.say(f"Remember that {KILN}")
    give_way, command = read_only(world.memory / "journal"), ("run", "daily", "--as-of", "2026-01-06")
    repaso(*command, status=75)
    give_way()
    repaso(*command)
    assert "kiln" in world.read("journal/2026-01-05.md")
    assert sum(b"kiln is fired" in text for name, text in world.files().items() if name.startswith("notes/"))


def test_forget_goes_on_past_a_read_only_folder_and_names_it(world, vault):
    world.apply(add(vault / "places/Porto.md", FERRY, world.say(FERRY)))
    world.write("notes/ferry.md", f"{FERRY}\nIt is blue.\n")
    read_only(vault.root / "places")
    assert "Permission denied" in repaso("forget", FERRY, "--yes", status=75)
    assert FERRY not in world.read("notes/ferry.md")


def test_an_apply_that_is_killed_before_it_is_stored_says_what_to_do(world):
    def die_as_it_is_stored():
        before_each_step(lambda name: name.startswith("store items citations") and die())

    file = proposal(world, "notes/ferry.md")
    assert start(["apply", str(file)], None, die_as_it_is_stored).wait().status < 0
    assert "Apply the same proposal again" in repaso("status", "--json")
    repaso("apply", file)
    assert "interrupted" not in repaso("status", "--json") and FERRY in world.read("notes/ferry.md")


def test_a_memory_home_that_is_read_only_fails_the_run_and_loses_nothing(world):
    world.apply()
    file = proposal(world, "notes/ferry.md")
    ways = [read_only(folder) for folder in (world.memory, world.memory / "proposals", world.memory / ".git")]
    assert "Permission denied" in repaso("apply", file, status=1)
    for give_way in ways:
        give_way()
    repaso("apply", file)
    assert FERRY in world.git("show", "HEAD:notes/ferry.md") and world.read("TOOLS.md").count(KILN) == 1


def test_a_repository_that_git_cannot_commit_to_stops_no_other(world, vault):
    vault.write(".git/HEAD.lock", "")
    assert "on hold" in repaso("apply", proposal(world, vault / "places/Porto.md"))
    assert KILN in world.git("show", "HEAD:TOOLS.md")
    (vault.root / ".git/HEAD.lock").unlink()
    world.apply()
    assert FERRY in vault.git("show", "HEAD:places/Porto.md")


def test_a_disk_that_is_mounted_read_only_is_waited_for(world, vault):
    file, copy = proposal(world, vault / "places/Porto.md"), shutil.copytree(vault.root, world.home / "copy")

    def trial():
        shutil.copytree(copy, vault.root, dirs_exist_ok=True)
        for way, status in (("ro", 75), ("rw", 0)):
            assert not mishaps.mount("-o", f"remount,bind,{way}", vault.root)
            assert ("Read-only file system" in repaso("apply", file, status=status)) == bool(status)
        assert vault.git("show", "HEAD:places/Porto.md").count(FERRY) == 1

    if mishaps.on_own_disk(vault.root, trial) is None:
        pytest.skip("this system lets nobody but root mount a disk")


def test_a_full_disk_loses_nothing(desk):
    def trial():
        for step in ("store replies", "open vault/places/.repaso.tmp", "git commit vault"):
            assert mishaps.fill_at(desk, desk.steps.index(step), desk.home).status == 1

    if mishaps.on_own_disk(desk.home, trial) is None:
        pytest.skip("this system lets nobody but root mount a disk")


def test_a_moved_line_survives_when_its_old_store_is_given_up_in_the_middle(world, vault):
    line = "The tram is number 1."
    cited = {"file": vault / "places/Porto.md", "quote": line}
    (waiting, _) = world.apply(
        remove(cited["file"], line, cited, group="g"), add("notes/trams.md", line, cited, group="g")
    )

    def die_once_it_has_left():
        before_each_step(lambda name: line in vault.read("places/Porto.md") or die())

    assert start(["approve", waiting.id], None, die_once_it_has_left).wait().status < 0
    repaso("adopt", "--release", vault.root)
    world.apply()
    assert line in world.read("notes/trams.md")
