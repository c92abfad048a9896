import os
import subprocess
import sys


def test_it_shows_what_matches_and_changes_nothing_unasked(repaso, world, week):
    before = world.files()
    done = repaso("forget", "port 5433", status=2)
    assert "  - The staging database listens on port 5433." in done.stdout and "add --yes" in done.stderr
    assert repaso.json("forget", "port 5433", "--dry-run")["messages"] == 1
    assert repaso.terminal("forget", "port 5433").answer("cannot be undone", "n\n").finish() != 0
    assert world.files() == before


def test_it_says_what_remains_and_how_to_clear_it(repaso, world, week):
    world.write("user/ports.md", "Port 5433 is staging.\n")
    terminal = repaso.terminal("forget", "-", columns=400).answer("Text to forget", "port 5433\n")
    assert terminal.answer("cannot be undone", "y\n").finish() == 0
    remains = terminal.text.partition("What remains")[2]
    assert all(words in remains for words in ("user/ports.md", "git filter-repo", "transcripts", "Backups"))
    assert "port 5433" not in repaso("messages").stdout + repaso("log", week[0].cycle).stdout


def test_it_is_done_though_nobody_reads_its_output(world, week):
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run([sys.executable, "-m", "repaso", "forget", "port 5433", "--yes"], stdout=writer, check=False)
    os.close(writer)
    assert b"5433" not in b"".join(world.files().values())
