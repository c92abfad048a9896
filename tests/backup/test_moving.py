"""A backup restored under another home path, and over what is there already."""

import os
import shutil

import pytest
from backup.computer import dashed
from privacy.traces import traces

from repaso.setup.backup import unpacking
from repaso.state.forgotten import Hash
from repaso.state.lock import hold


def test_life_goes_on_under_another_home_and_nothing_is_learned_twice(lived, new):
    lived.put(f".claude/projects/{dashed(lived.home)}-shop/memory/MEMORY.md", "- Uses pnpm.\n")
    lived.git("gc", "--quiet")
    log, files, history = lived.json("log"), lived.files(), lived.git("log", "--format=%H")
    lived.back_up()
    shutil.rmtree(lived.home)
    new("status")  # Which makes an empty database.
    assert new.restore()["moves"] == {str(lived.home): str(new.home)}
    assert (new.files(), new.git("log", "--format=%H"), new.git("fsck", "--strict")) == (files, history, "")
    assert (new.home / f".claude/projects/{dashed(new.home)}-shop/memory/MEMORY.md").read_text() == "- Uses pnpm.\n"
    assert new.json("log") == log and new.json("status")["queued"] == 1
    assert {message["project"] for message in new.json("messages")["messages"]} == {f"{new.home}/shop"}
    assert "port 5433" in new("why", lived.note["path"]).out
    assert new.json("ingest")["messages"] == 0 and new.learn()["items"] == [] and new.files() == files
    new("connect", "claude-code", "--yes")
    for name in (".claude/settings.json", ".claude.json", ".local/share/repaso/wiring.json"):
        assert str(lived.home) not in (new.home / name).read_text()
    new("undo", lived.note["id"])
    assert "5433" not in new.read(lived.note["path"])
    new.talk("Remember that invoices go out on Mondays.", day=6)
    new.learn(day=6)
    assert not [path for path in new.files() if "-shop" in path]  # It is still the same project.


def test_an_excluded_project_stays_excluded_though_its_transcripts_name_the_old_home(lived, new):
    lived.put(".config/repaso/config.toml", '[conversations]\nexclude_projects = ["~/diary"]\n')
    lived.talk("Remember that I am seeing a therapist.", project="diary")
    lived.back_up()
    new.restore()
    assert list(new.home.glob(".claude/projects/*-diary/*.jsonl")) and new.json("ingest")["messages"] == 0


@pytest.mark.parametrize("inside", [True, False])
def test_the_settings_name_the_place_that_the_memory_has_gone_to(old, new, tmp_path, inside):
    memory = old.home / "brain" if inside else tmp_path / "disk/brain"
    old.put(".config/repaso/config.toml", f'# Mine.\n[paths]\nmemory = "{memory}"\n')
    old.learn()
    old.back_up()
    new.restore()
    assert new.json("status")["memory"] == str(place := new.home / ("brain" if inside else "agent-memory"))
    assert (place / "USER.md").exists() and "# Mine." in (new.home / ".config/repaso/config.toml").read_text()


def test_a_project_that_has_moved_too(lived, new):
    lived.back_up()
    new.restore("--move", f"{lived.home}/shop=~/dev/store")
    assert len(list(new.home.glob(f".claude/projects/{dashed(new.home)}-dev-store/*.jsonl"))) == 2
    assert {message["project"] for message in new.json("messages")["messages"]} == {f"{new.home}/dev/store"}


def test_nothing_is_overwritten_unasked_and_what_is_replaced_is_kept(lived, new):
    lived.back_up()
    new.write("mine.md", "Only here.\n")
    settings = new.put(".claude/settings.json", {"theme": "dark"})
    before = new.everything()
    assert "--replace" in new.restore(status=1)["error"]
    assert new.restore("--dry-run", "--replace")["replaced"] and new.everything() == before
    assert new.restore("--only", "agents")["kept"] == [str(settings)] and settings.read_bytes() == before[settings]
    aside = new.home / new.restore("--replace")["set_aside"]
    assert (aside / "memory/mine.md").read_text() == "Only here.\n" and new.files() == lived.files()
    assert (aside / "claude-code/settings.json").read_bytes() == before[settings] != settings.read_bytes()


def test_restoring_where_it_was_made_takes_no_key_out_and_brings_back_nothing_forgotten(lived):
    settings = lived.put(".config/repaso/config.toml", '[model]\napi_key = "my own key"\n')
    hashes = [Hash.of(words).line() for words in ("first thing", "second thing")]
    lived.put(lived.state / "forgotten.txt", hashes[0])
    lived.back_up()
    lived.put(lived.state / "forgotten.txt", hashes[1])
    lived.restore("--replace")
    assert "my own key" in settings.read_text()
    assert set(hashes) <= set((lived.state / "forgotten.txt").read_text().splitlines(keepends=True))


@pytest.mark.parametrize("part", ["memory", "database", "stores"])
def test_what_was_forgotten_since_the_backup_does_not_come_back(lived, part):
    note = lived.put("vault/ports.md", "# Ports\n\n- Staging has 5433.\n- Mail has 25.\n")
    lived("adopt", note.parent)
    lived.back_up()
    lived("forget", "staging", "--yes")
    assert "taken out again" in lived.restore("--replace", "--only", part)["warnings"][-1]
    assert traces(lived, "staging", but=[".claude/projects"]) == [] and "Mail has 25." in note.read_text()


def test_the_hashes_come_with_any_memory_and_spare_what_was_written_again(lived, new):
    lived("forget", "staging", "--yes")
    lived.write("notes/theatre.md", "The staging of the play was fine.\n")
    lived.back_up()
    assert not new.restore("--only", "memory", "--only", "database")["forgets_again"]
    assert (new.state / "forgotten.txt").read_text() == (lived.state / "forgotten.txt").read_text()
    new.learn(day=6)
    assert "staging of the play" in new.read("notes/theatre.md")


def test_an_interrupted_restore_stops_every_run_until_it_is_run_again(lived, new, monkeypatch):
    lived.back_up()
    write = unpacking._write_file

    def until_the_notes(target, *more):
        if target.parent.name == "notes":
            raise OSError(28, "No space left on device")
        write(target, *more)

    with monkeypatch.context() as patch:
        patch.setattr(unpacking, "_write_file", until_the_notes)
        new.restore(status=1)
    assert "run the same repaso restore again" in new("run", "daily", status=1).err
    new.restore()
    assert new.files() == lived.files() and new.learn()["items"] == []


def test_it_waits_for_a_running_daemon(lived, monkeypatch):
    lived.back_up()
    monkeypatch.setattr(hold.__wrapped__, "__defaults__", ("run", 0))
    with hold(lived.state, "daemon"):
        assert "daemon is running" in lived.restore("--replace", status=75)["error"]


def test_links_modes_times_and_odd_names_survive(lived, new):
    lived.write(odd := os.fsdecode(b"notes/caf\xe9\n.md"), b"\xff\r\n")
    lived.write("skills/run.sh", "#!/bin/sh\n")
    (lived.memory / "skills/run.sh").chmod(0o700)
    os.utime(transcript := lived.talk("Hello."), (1e9, 1e9))
    (lived.memory / "CLAUDE.md").symlink_to("AGENTS.md")
    (lived.home / ".claude/commands").symlink_to(lived.put("dotfiles/commands/ship.md", "Ship.").parent)
    (lived.home / ".claude/rules").symlink_to(lived.memory / "notes")
    (lived.memory / "photos").symlink_to(lived.home / "dotfiles")
    assert lived.back_up()["warnings"] == ["~/agent-memory/photos is not in the backup: it is a link to ~/dotfiles."]
    new.restore()
    assert (new.memory / odd).read_bytes() == b"\xff\r\n" and os.access(new.memory / "skills/run.sh", os.X_OK)
    assert (new.memory / "CLAUDE.md").resolve() == new.memory / "AGENTS.md"
    assert (new.home / ".claude/rules").resolve() == new.memory / "notes"
    assert (new.home / ".claude/commands/ship.md").read_text() == "Ship."
    assert next(new.home.rglob(transcript.name)).stat().st_mtime == 1e9
