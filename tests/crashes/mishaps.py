"""Each lets one thing go wrong in the desk's command, and asserts that the next run makes it good."""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from crashes.desk import FACTS
from crashes.processes import NEW_MOUNTS, NEW_USER, Child, at_step, before_each_step, die, unshare

PAGE = 4096


def kill_at(desk, step):
    desk.reset()
    assert desk.run(at_step(step, die)).status == -signal.SIGKILL
    desk.make_good()


def kill_after(desk, seconds, with_git):
    """Returns the locks that it left; or None if the command had ended by then."""
    desk.reset()
    child = desk.start()
    time.sleep(seconds)
    return _after_a_kill(desk, child.send(signal.SIGKILL, to_group=with_git))


def kill_inside_git(desk, step, seconds):
    """The same, that long after the Git command of that step has taken its first lock."""
    folder = desk.home / desk.steps[step].split()[-1] / ".git"

    def lie_in_wait():
        while not any(folder.glob("*.lock")):
            time.sleep(0.0002)
        time.sleep(seconds)
        os.killpg(os.getpid(), signal.SIGKILL)

    desk.reset()
    return _after_a_kill(desk, desk.start(at_step(step, Thread(target=lie_in_wait, daemon=True).start)))


def _after_a_kill(desk, child):
    if child.wait().status != -signal.SIGKILL:
        return None
    locks = [file.name for file in desk.leftovers() if file.suffix == ".lock"]
    desk.make_good()
    return locks


def on_own_disk(folder, work):
    """What `work` prints with a small disk at that folder, which only it sees. None where that is not allowed."""

    def mounted():
        if not unshare(NEW_USER | NEW_MOUNTS) or mount("-t", "tmpfs", "-o", "size=16m", "tmpfs", folder):
            raise SystemExit(3)
        work()

    child = Child(mounted).wait()
    return None if child.status else child.printed


def mount(*arguments):
    return subprocess.run(["mount", *arguments], check=False).returncode


def fill_at(desk, step, disk):
    """Returns what the command printed."""
    assert disk.is_mount()

    def fill():
        with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(b"\0" * PAGE)

    desk.reset()
    done = desk.run(at_step(step, fill))
    assert done.status in (0, 1, 75) and "damaged" not in done.printed, done.printed
    assert not done.status or "space" in done.printed or "on hold" in done.printed, done.printed
    (disk / "filler").unlink()
    desk.make_good(in_as_many_commits=False)
    return done


def appending(note, line):
    with note.open("a") as file:
        file.write(line)


def renaming(note, line):
    (new := note.with_name("agent.tmp")).write_text((note.read_text() if note.exists() else "") + line)
    new.replace(note)


def dawdling(note, line):
    """It opens the note at once, and writes three steps later."""
    file, steps = note.open("a"), iter(range(3))
    return lambda: next(steps, None) == 2 and (file.write(line), file.close())


WAYS = (appending, renaming, dawdling)


def write_at(desk, step, way):
    """An agent adds a line to each note that the command changes, makes or archives."""
    names = ((desk.memory, "notes/pottery.md"), (desk.claude, "reference_staging.md"))
    names += tuple((desk.vault, f"places/{name}.md") for name in ("Porto", "Kyoto", "Spare"))
    lines = {Path(store / name): f"\nAn agent wrote this in {Path(name).stem}.\n" for store, name in names}
    seen, pending = [], []

    def observe(name):
        for go_on in filter(None, pending):
            go_on()
        if len(seen) == step:
            pending.extend(way(note, line) for note, line in lines.items())
        seen.append(name)

    desk.reset()
    for allowed, prepare in (((0, 75), lambda: before_each_step(observe)), ((0,), lambda: None)):
        done = desk.run(prepare)
        assert done.status in allowed, done.printed
    files = (text for store in desk.stores for name, text in store.files().items() if "proposals/" not in name)
    everything = b"\n".join(files).decode()
    assert [everything.count(line.strip()) for line in lines.values()] == [1] * len(lines)
    assert (desk.standing(), desk.leftovers()) == (dict.fromkeys(FACTS, 1), [])


def pages(desk):
    desk.reset()
    return range((desk.state / "repaso.db").stat().st_size // PAGE)


def damage_at(desk, page, byte):
    """Overwrites a page of the database. Returns whether the command said so; if not, it must have done its work."""
    desk.reset()
    with (database := desk.state / "repaso.db").open("r+b") as file:
        file.seek(page * PAGE)
        file.write(byte * PAGE)
    damaged, files = database.read_bytes(), [store.files() for store in desk.stores]
    done = desk.run()
    if "repaso restore --afresh" not in done.printed:
        with closing(sqlite3.connect(database)) as db:
            assert (done.status, db.execute("PRAGMA integrity_check").fetchall()) == (0, [("ok",)]), done.printed
        assert desk.standing() == dict.fromkeys(FACTS, 1)
        return False
    assert (done.status, database.read_bytes()) == (1, damaged), "The database was written to."
    assert [store.files() for store in desk.stores] == files, "Memory was changed."
    return True
