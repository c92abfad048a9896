"""A damaged database is noticed and left as it is, and both ways back work."""

import re
import shlex
import sqlite3
from contextlib import closing

import pytest

from repaso.state.database import keep_fact, open_database

PAGE = 4096


def bad_page(file):
    """One that no command reads as it opens the database."""
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'items'").fetchone()
    sound = file.read_bytes()
    return sound[: (page - 1) * PAGE] + b"\xff" * PAGE + sound[page * PAGE :]


DAMAGE = {
    "empty": lambda file: b"",
    "one byte": lambda file: b"S",
    "half": lambda file: file.read_bytes()[: 10 * PAGE],
    "last bytes": lambda file: file.read_bytes()[:-100],
    "garbage": lambda file: b"not a database!\n" * PAGE,
    "bad page": bad_page,
}


def damage(computer, how="bad page"):
    file = computer.state / "repaso.db"
    file.write_bytes(content := DAMAGE[how](file))
    return content


@pytest.mark.parametrize("how", DAMAGE)
def test_every_command_names_the_way_back_and_leaves_the_file_as_it_is(old, how):
    old.say("Remember that the staging database listens on port 5433.")
    old.run("daily")
    old.back_up()
    content, backup = damage(old, how), old.file.read_bytes()
    for command in ("run daily", "status", "pause", "ingest", "search port", "log", "recall port"):
        assert "repaso restore --afresh" in old(*command.split(), status=1).err
    assert "repaso restore --afresh" in old("doctor", status=1).out
    old("backup", old.file, "--replace", "--recipient", old.identity.to_public(), status=1)
    assert ((old.state / "repaso.db").read_bytes(), old.file.read_bytes()) == (content, backup)
    assert "repaso doctor" in old("wake").out


@pytest.mark.parametrize("first", ["doctor", "backup"])
def test_doctor_and_backup_find_a_bad_page_that_no_query_has(lived, first):
    damage(lived)
    done = lived(
        *([first] if first == "doctor" else [first, lived.file, "--recipient", lived.identity.to_public()]), status=1
    )
    assert "is damaged" in done.out + done.err and not lived.file.exists()


@pytest.mark.parametrize("way", ["--only database", "--afresh"])
def test_the_way_back_that_it_names_works_and_learns_nothing_twice(lived, way):
    lived.back_up()
    lived.talk("Remember that invoices go out on Mondays.", day=6)
    lived.talk("Remember that the printer is called Gutenberg.", day=6)
    items = lived.learn(day=6)["items"]
    lived("undo", next(i["id"] for i in items if i["path"].startswith("notes/") and "Gutenberg" in i["proposed"]))
    content, files = damage(lived), lived.files()
    (command,) = re.findall(rf"repaso (restore.*{way}.*)", lived("status", status=1).err)
    done = lived.json(*shlex.split(command), *["--identity", lived.key] * (way != "--afresh"))
    assert (lived.home / done["set_aside"] / "database/repaso.db").read_bytes() == content
    assert lived.files() == files and lived.json("status")["queued"] == (way != "--afresh")
    lived.talk("Remember that deploys go out on Fridays.", day=7)
    lived.learn(day=7)
    notes = b"".join(text for path, text in lived.files().items() if path.startswith("notes/")).decode()
    facts = ("port 5433.", "on Mondays.", "called Gutenberg.", "on Fridays.")
    lines = [line for line in notes.splitlines() if line.startswith("- ")]
    assert [sum(fact in line for line in lines) for fact in facts] == [1, 1, 0, 1]
    assert lived.json("search", "Mondays", "--in", "conversations")["hits"]


def test_a_sound_copy_put_back_by_hand_is_taken_and_is_not_set_aside_unasked(lived):
    sound = (lived.state / "repaso.db").read_bytes()
    damage(lived)
    lived("status", status=1)
    (lived.state / "repaso.db").write_bytes(sound)
    assert lived.json("status")["queued"] == 1 and "repaso doctor" not in lived("wake").out
    assert "is sound" in lived("restore", "--afresh", status=1).err


def test_the_log_beside_an_emptied_database_is_not_thrown_away(old):
    with closing(open_database(old.state)) as db:
        keep_fact(db, "latest", "rows")
        log = (old.state / "repaso.db-wal").read_bytes()
    (old.state / "repaso.db-wal").write_bytes(log)
    damage(old, "empty")
    old("status", status=1)
    assert (old.home / old.json("restore", "--afresh")["set_aside"] / "database/repaso.db-wal").read_bytes() == log
