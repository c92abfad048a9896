"""Promises 5 and 8: repaso is a guest in the repository, and its commits come from the real diff."""

import os

import pytest
from world import add, archive, replace

from repaso.errors import RepasoError, TryLater

NOTE, FACT = "notes/deploys.md", "Deploys go out on Fridays."


@pytest.fixture
def said(world):
    world.apply()
    return world.say(FACT)


def committed(world, revision="HEAD"):
    return world.git("show", "--format=", "--name-only", revision).split()


def test_a_cycle_is_one_commit_that_names_files_and_counts_but_no_text(world, said):
    record, _ = world.apply(add(NOTE, FACT, said), add("TOOLS.md", "Backups run.", world.say("Backups run.")))
    message = world.git("log", "-1", "--format=%B")
    for added, removed, path in map(str.split, world.git("show", "--format=", "--numstat").splitlines()):
        assert f"{path} +{added} -{removed}" in message
    assert record.cycle in message and "Fridays" not in message
    assert world.git("rev-list", "--count", "HEAD") == "2\n" and world.git("status", "--porcelain") == ""


def test_a_cycle_that_applies_nothing_commits_nothing(world, said):
    world.write(NOTE, "Mine.\n")
    world.apply(add("USER.md", FACT, said), add(NOTE, FACT))
    assert world.git("rev-list", "--count", "HEAD") == "1\n"


def test_others_edits_are_committed_first_and_apart_and_the_rest_is_left_alone(world, said):
    for path in (NOTE, "notes/staged.md", "staged.py", "user/diary.md", "loose.txt"):
        world.write(path, "Mine.\n")
    (world.memory / "SOUL.md").unlink()
    world.git("add", "notes/staged.md", "staged.py")
    world.write("notes/staged.md", "Mine, and more.\n")
    status = [line for line in world.git("status", "--porcelain").splitlines() if line[3:] not in (NOTE, "SOUL.md")]
    world.apply(add(NOTE, FACT, said))
    assert (committed(world, "HEAD~"), committed(world)) == (["SOUL.md", NOTE], ["MEMORY.md", NOTE])
    assert world.git("show", f"HEAD~:{NOTE}") == world.git("show", ":notes/staged.md") == "Mine.\n"
    assert world.git("status", "--porcelain").splitlines() == status


@pytest.mark.parametrize("path", [NOTE, "TOOLS.md"])
def test_a_change_that_was_staged_and_taken_back_fails_no_cycle(world, said, path):
    before = world.read(path)
    world.write(path, "Mine.\n")
    world.git("add", path)
    world.write(path, before) if before else (world.memory / path).unlink()
    assert world.apply(add(path, FACT, said))[0].status == "applied"
    assert world.git("status", "--porcelain") == ""


@pytest.mark.parametrize("name", ["*", "-rf", ":(top)a", "部署 notes", 'a"b [c]'])
def test_any_file_name_is_only_a_name(world, said, name):
    world.write("notes/staged.md", "Mine.\n")
    world.git("add", "notes/staged.md")
    assert world.apply(add(f"notes/{name}.md", FACT, said))[0].status == "applied"
    assert world.git("status", "--porcelain") == "A  notes/staged.md\n"


def test_a_file_name_that_is_not_utf8_fails_no_cycle(world, said):
    world.write(NOTE, FACT)
    try:
        world.write(os.fsdecode(b"notes/caf\xe9.md"), "See [it](deploys.md).\n")
    except OSError:
        pytest.skip("this file system takes UTF-8 names only")
    assert world.apply(archive(NOTE, said))[0].status == "applied"


def test_the_persons_git_settings_neither_run_nor_get_in_the_way(world, said):
    world.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    (world.memory / ".git/hooks/pre-commit").chmod(0o755)
    for setting in ("commit.gpgsign", "core.autocrlf", "core.safecrlf"):
        world.git("config", setting, "true")
    world.write(".gitignore", "notes/\n")
    os.environ["GIT_INDEX_FILE"] = str(world.home / "other-index")
    assert world.apply(add(NOTE, FACT, said))[0].status == "applied"
    assert committed(world) == ["MEMORY.md"] and not (world.home / "other-index").exists()


def test_an_existing_repository_is_kept_as_it_is_and_never_pushed(world):
    world.write("user.md", "Mine.\n")
    world.git("init", "--initial-branch=trunk")
    world.git("init", "--bare", world.home / "remote")
    world.git("remote", "add", "origin", world.home / "remote")
    world.apply(add(NOTE, FACT, world.say(FACT)))
    assert world.git("show", "trunk:user.md") == "Mine.\n" and "USER.md" not in world.files()
    assert world.git("ls-remote", "origin") == ""


@pytest.mark.parametrize("marker", ["index.lock", "MERGE_HEAD", "rebase-merge", "rebase-apply"])
def test_changes_are_deferred_while_git_is_busy_and_made_by_the_next_run(world, said, marker):
    (earlier,) = world.apply(add("TOOLS.md", "Backups run.", world.say("Backups run.")))
    before = world.files()
    world.write(f".git/{marker}", "")
    assert world.apply(add(NOTE, FACT, said))[0].status == "deferred"
    with pytest.raises(TryLater):
        world.undo(earlier.id)
    assert world.files() == before and "About to be applied" in world.read("proposals/latest.md")
    (world.memory / ".git" / marker).unlink()
    world.apply()
    assert FACT in world.git("show", f"HEAD:{NOTE}")


@pytest.mark.parametrize(
    ("mine", "status"), [("On Sundays.\n", "stale"), ("---\npinned: true\n---\nOn Mondays.\n", "queued")]
)
def test_files_are_checked_again_at_apply_and_their_edit_wins(world, said, mine, status):
    world.write(NOTE, "On Mondays.\n")
    world.write(".git/index.lock", "")
    (record,) = world.apply(replace(NOTE, "Mondays", "Fridays", said))
    world.write(NOTE, mine)
    (world.memory / ".git/index.lock").unlink()
    assert world.do(lambda session: None).records[record.id].status == status and world.read(NOTE) == mine


def test_a_memory_home_that_has_vanished_is_not_taken_for_deleted_notes(world, said):
    world.memory.rename(world.home / "unmounted")
    with pytest.raises(RepasoError, match="is gone"):
        world.apply(add(NOTE, FACT, said))


def test_git_that_goes_away_between_two_runs_of_one_process_is_named(world):
    world.apply()
    os.environ["PATH"] = str(world.home)
    with pytest.raises(RepasoError, match="Install Git"):
        world.apply(add(NOTE, FACT, world.say(FACT)))
