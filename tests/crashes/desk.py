"""A made-up person's three stores, commands that change them all, and what must hold after a mishap."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from crashes.processes import start, steps_of
from cycles.reader import Reader, Said, quoted
from snapshots import Snapshot
from stores.folders import CLAUDE, VAULT, Folder
from world import Model, World, add, archive, remove, replace

from repaso.memory.layouts.claude_code import folder_name
from repaso.search.finder import Finder

KILN = "The kiln is fired on Sundays."
GLAZE = "The glaze needs a day to dry."
RELEASES = "Shop releases go out on Fridays."
FERRY = "The ferry in Porto leaves at noon."
TEMPLE = "The temple opens at nine."  # It moves from one note to another.
STAGING = "Staging has moved to Lisbon."
SPARE = "Drop the spare note."
METRIC = "Answer in metric units."  # It waits for the person's yes.
FACTS = (KILN, GLAZE, RELEASES, FERRY, TEMPLE, STAGING)
COMMANDS = ("daily", "approve", "undo", "first run")
DAILY = ["run", "daily", "--as-of", "2026-01-05T10:00"]
LEFTOVERS = (".repaso*", "*.edited-*")


class Counted(Model):
    """Its calls are made in other processes."""

    def __init__(self, tally):
        super().__init__()
        self._tally = tally

    def answer(self, request):
        with self._tally.open("a") as tally:
            tally.write(".")
        return super().answer(request)


class Desk:
    def __init__(self, home, scratch, command="daily"):
        """Everything is left as it is just before the command, which is one of COMMANDS."""
        self.home, self.world, self.command = home, World(home), command
        self._tally = scratch / "calls"
        self.state = home / ".local/share/repaso"
        self.memory = Folder(self.world.memory, {}, self.world)
        self.claude = Folder(home / f".claude/projects/{folder_name('/projects/shop')}/memory", CLAUDE, self.world)
        notes = {"places/Kyoto.md": f"# Kyoto\n\n- {TEMPLE}\n- Buses take coins.\n", "places/Spare.md": "Spare.\n"}
        self.vault = Folder(home / "vault", VAULT | notes, self.world).in_git()
        self.vault.write("shopping.txt", "The person has staged this.\n")
        self.vault.git("add", "shopping.txt")
        self.stores = (self.memory, self.claude.adopted(), self.vault.adopted())
        self.world.model = self.model = Counted(self._tally)
        self._script()
        self.arguments = self._lead_up_to(command)
        self._start, self._saved_at_the_start = Snapshot(home), self._saved_replies()
        self.world.run("daily")  # So that no child has to compile the same patterns again.
        self.reset()
        self.steps = steps_of(self._run_undisturbed)

    def _script(self):
        reader = Reader(self.model)
        (self.home / "chats").mkdir()
        self.world.settings = {"conversations": {"folders": ["~/chats"]}}
        os.environ["REPASO_CONVERSATIONS__FOLDERS"] = '["~/chats"]'
        for number, words in enumerate((KILN, GLAZE, RELEASES, FERRY, STAGING, SPARE, METRIC)):
            reader.learn(Said(words))
            line = {"conversation": f"chat-{number}", "id": "1", "role": "user", "content": words}
            line |= {"timestamp": (self.world.now - timedelta(hours=1, minutes=number)).isoformat()}
            line |= {"project": "/projects/shop"} if words in (RELEASES, STAGING) else {}
            (self.home / f"chats/{number}.jsonl").write_text(json.dumps(line) + "\n")
        self.model.on["daily"] = lambda shown: {
            "items": self._items(cited for entry in shown["entries"] for cited in entry["evidence"])
        }

    def _items(self, evidence):
        kyoto = self.vault / "places/Kyoto.md"
        carried = quoted(kyoto, TEMPLE)
        # A move to another store needs the person's yes.
        new_place = "notes/temples.md" if self.command == "approve" else self.vault / "places/Porto.md"
        changes = {
            KILN: lambda said: [
                add("notes/pottery.md", f"- {KILN}", said),
                remove(kyoto, f"- {TEMPLE}", *carried, group="move"),
                add(new_place, f"- {TEMPLE}", *carried, group="move"),
            ],
            GLAZE: lambda said: [add("notes/pottery.md", f"- {GLAZE}", said)],
            RELEASES: lambda said: [
                replace(self.claude / "project_releases.md", "Shop releases go out on Thursdays.", RELEASES, said)
            ],
            STAGING: lambda said: [add(self.claude / "reference_staging.md", STAGING, said)],
            FERRY: lambda said: [add(self.vault / "places/Porto.md", FERRY, said)],
            SPARE: lambda said: [archive(self.vault / "places/Spare.md", said)],
            METRIC: lambda said: [add("USER.md", f"- {METRIC}", said)],
        }
        return [item for said in evidence for item in changes[said["quote"]](said)]

    def _lead_up_to(self, command):
        world = self.world
        if command == "first run":
            for file in self.state.glob("repaso.db*"):
                file.unlink()
            return DAILY
        world.run("reflect")
        world.write("notes/mine.md", "The person wrote this, and has not committed it.\n")
        with world.workspace() as ws:
            Finder(ws.db, ws.settings, ws.clock).refresh()
            said = [{"message": id, "quote": text} for id, text in ws.db.execute("SELECT id, text FROM messages")]
        if command == "daily":
            return DAILY
        if command == "undo":
            return ["undo", world.run("daily").cycles[-1].id]
        return ["approve", world.apply(*(item | {"group": "all"} for item in self._items(said)))[0].id]

    def reset(self):
        self._start.restore(self.home)
        self._tally.write_text("")

    def start(self, prepare=lambda: None, arguments=None):
        return start(arguments or self.arguments, self.model, prepare)

    def run(self, prepare=lambda: None, arguments=None):
        return self.start(prepare, arguments).wait()

    def _run_undisturbed(self, prepare):
        began = time.monotonic()
        undisturbed = self.run(prepare)
        self.seconds = time.monotonic() - began
        assert undisturbed.status == 0, undisturbed.printed
        self._calls, self._expected = len(self._tally.read_text()), self._picture()
        wanted = dict.fromkeys(FACTS, 1) if self.command != "undo" else {**dict.fromkeys(FACTS, 0), TEMPLE: 1}
        assert self.standing() == wanted, undisturbed.printed
        self.reset()

    def make_good(self, in_as_many_commits=True):
        """Runs the command again, and wants all to be as if it had never been disturbed."""
        assert self.standing()[TEMPLE], "A line on the move stands nowhere."
        saved = self._saved_replies()
        self._tally.write_text("")
        again = self.run()
        assert again.status == 0 or (self.command in ("approve", "undo") and "already" in again.printed), again.printed
        asked, unanswered = len(self._tally.read_text()), self._calls - saved + self._saved_at_the_start
        assert asked == unanswered, f"{asked} requests were made, and {unanswered} lacked a reply."
        for aspect, found in self._picture().items():
            if in_as_many_commits or not aspect.startswith("commits"):
                assert found == self._expected[aspect], f"{aspect}: {found} is not {self._expected[aspect]}"

    def standing(self):
        """How often each fact stands as a line of a note."""
        retold = ("journal/", "proposals/", "projects/")
        files = ((store, file) for store in self.stores for file in store.root.rglob("*.md"))
        live = (file for store, file in files if not str(file.relative_to(store.root)).startswith(retold))
        lines = [line.removeprefix("- ") for file in live for line in file.read_text().splitlines()]
        return {fact: sum(line.startswith(fact) for line in lines) for fact in FACTS}

    def leftovers(self):
        locks = [lock for store in self.stores for lock in store.root.glob(".git/**/*.lock")]
        return locks + [file for store in self.stores for name in LEFTOVERS for file in store.root.rglob(name)]

    def _saved_replies(self):
        """From a copy: to open the database itself would be to recover it."""
        state, copy = self.state, self._tally.with_name("copy")
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
        for file in (*state.glob("repaso.db"), *state.glob("repaso.db-wal")):
            shutil.copy(file, copy)
        with closing(sqlite3.connect(copy / "repaso.db")) as db, suppress(sqlite3.OperationalError):
            return db.execute("SELECT count(*) FROM replies").fetchone()[0]
        return 0

    def _picture(self):
        with closing(sqlite3.connect(self.state / "repaso.db")) as db:
            ledger = "SELECT path, status, dismissed_by FROM items WHERE status != 'rejected' ORDER BY 1, 2, 3"
            picture = {
                "items": db.execute(ledger).fetchall(),
                "unfinished": db.execute(
                    "SELECT id FROM cycles WHERE phase != 'closed' OR status != 'done'"
                ).fetchall(),
                "writes to undo": db.execute("SELECT path FROM changes ORDER BY path").fetchall(),
                "taken for another program's deletions": db.execute("SELECT path FROM losses").fetchall(),
            }
        for store in self.stores:
            files = {name: text for name, text in store.files().items() if Path(name).parts[0] != "proposals"}
            picture |= {f"files of {store.root.name}": sorted(files)} | {store / name: files[name] for name in files}
        for store in (self.memory, self.vault):
            picture[f"uncommitted in {store.root.name}"] = store.git("status", "--short")
            picture[f"commits in {store.root.name}"] = store.git("log", "--format=%s", "--raw")
        page = self.memory.read("proposals/latest.md")
        return {"leftovers": self.leftovers(), **picture, "page": ("About to be" in page, page.count("] Approve"))}
