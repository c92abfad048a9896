"""A person's machine for tests: real files, Git and SQLite, with a clock and a model that the test sets."""

import io
import json
import os
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from snapshots import Snapshot

from repaso import runner
from repaso.backends import traits_of
from repaso.clock import Clock
from repaso.conversations.ingest import ingest
from repaso.logs import configure_logging
from repaso.models.backend import Answer
from repaso.proposals.home import ensure_home
from repaso.proposals.submitted import read_proposal
from repaso.proposals.workspace import open_workspace
from repaso.settings import Settings
from repaso.state.damage import NAME
from repaso.state.database import keep_fact, recall_fact

NOTHING = {
    "reflect": {"entries": []},
    "settle": {"overtaken": []},
    "story": {"story": []},
    "monthly": {"contradictions": []},
}


class Model:
    """`model.on[task]` is a reply, or a function from the material to one. Otherwise it finds nothing wrong or new."""

    name, traits = "scripted", traits_of("scripted")

    def __init__(self):
        self.requests = []
        self.on = {"check": lambda shown: {"verdicts": [verdict(item) for item in shown["items"]]}}

    def answer(self, request):
        self.requests.append(request)
        reply = self.on.get(request.task, NOTHING.get(request.task, {"items": []}))
        reply = reply(json.loads(request.material)) if callable(reply) else reply
        return Answer(reply if isinstance(reply, str) else json.dumps(reply))

    def shown(self, task):
        return [json.loads(request.material) for request in self.requests if request.task == task]


def verdict(item, objection=""):
    return {"item": item["item"], "objection": objection, "holds": not objection}


def add(path, proposed, *evidence, **more):
    return {"action": "add", "path": path, "proposed": proposed, "evidence": evidence, **more}


def replace(path, current, proposed, *evidence, **more):
    return {**add(path, proposed, *evidence, **more), "action": "replace", "current": current}


def remove(path, current, *evidence, **more):
    return {**replace(path, current, "", *evidence, **more), "action": "remove"}


def archive(path, *evidence, **more):
    return {**add(path, "", *evidence, **more), "action": "archive"}


def files_in(root, but=()):
    """The bytes of each file, by path. The names in `but` are left out at the top, and never entered."""
    found, start = {}, len(str(root)) + 1
    for folder, folders, names in os.walk(root):
        if folder == str(root):
            folders[:], names = ([name for name in some if name not in but] for some in (folders, names))
        for path in filter(os.path.isfile, (f"{folder}/{name}" for name in names)):
            with io.FileIO(path) as file:
                found[path[start:]] = file.readall()
    return found


def text_of(file):
    """With its own line endings. Empty if there is no such file."""
    return file.read_bytes().decode() if file.exists() else ""


def put(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def git(folder, *arguments, input=None):
    """As a person would run it."""
    command = ["git", "-c", "user.name=Someone", "-c", "user.email=someone@example.com", "-C", folder, *arguments]
    return subprocess.run(command, input=input, check=True, capture_output=True, text=True).stdout


def save_chat(folder, words, ago=timedelta(hours=1), **more):
    """A conversation of one message in the plain format, said that long before the real time."""
    name, time = f"chat-{len(list(folder.iterdir()))}", (datetime.now(UTC) - ago).isoformat()
    message = {"conversation": name, "id": "1", "role": "user", "timestamp": time, "content": words, **more}
    put(folder / f"{name}.jsonl", json.dumps(message) + "\n")


class LastSettings:
    """Makes `Settings`, and checks them again only when a value or a variable has changed."""

    _source = None

    def __call__(self, **sections):
        if (source := (repr(sections), dict(os.environ))) != self._source:
            self._settings, self._source = Settings(**sections), source
        return self._settings


class World:
    _new_database = _new_memory = None

    def __init__(self, home):
        self.home, self.memory = home, home / "agent-memory"
        self.now = datetime(2026, 1, 5, 9, tzinfo=UTC)  # a Monday
        self.settings = {}  # as in config.toml, by section
        self.model = None
        self._said = 0
        self._checked = LastSettings()

    def keep_beginnings(self):
        """From now on, a world copies these instead of making its own. A real command still makes them."""
        with self.workspace() as ws:
            state = ws.settings.paths.state
        World._new_database = (state / NAME).read_bytes()
        with self.workspace() as ws:
            ensure_home(ws)
        for sample in self.memory.glob(".git/hooks/*.sample"):
            sample.unlink()
        self.git("config", "maintenance.auto", "false")  # Or each commit starts a second Git, to find nothing to do.
        World._new_memory = Snapshot(self.memory)

    @classmethod
    def lay_database(cls, state):
        if cls._new_database and not state.exists():
            state.mkdir(parents=True, mode=0o700)
            put(state / NAME, cls._new_database).chmod(0o600)

    def _lay_memory(self, ws):
        if self._new_memory and not os.path.lexists(ws.store.root) and not recall_fact(ws.db, "memory-home"):
            self._new_memory.restore(ws.store.root)
            keep_fact(ws.db, "memory-home", str(ws.store.root))

    def use_model(self):
        self.model = Model()
        return self.model

    def wait(self, **span):
        self.now += timedelta(**span)

    @contextmanager
    def workspace(self):
        settings = self._checked(**self.settings)
        self.lay_database(settings.paths.state)
        configure_logging(settings.paths.state, to_stderr=False)
        with open_workspace(settings, Clock(settings.zone, self.now)) as ws:
            yield ws

    def say(self, text, role="user", conversation=None, project=None):
        """Archives a message, by default in a conversation of its own, and returns it as evidence."""
        self._said += 1
        name = f"said-{self._said}"
        line = {"conversation": conversation or name, "id": name, "role": role, "content": text}
        line |= {"timestamp": self.now.isoformat(), "project": project and str(Path("/projects", project))}
        (file := self.home / f"{name}.jsonl").write_text(json.dumps(line) + "\n")
        self.wait(minutes=1)
        with self.workspace() as ws:
            ingest(ws.db, ws.settings, [file])
            file.unlink()
            (message,) = ws.db.execute("SELECT id FROM messages WHERE source_id = ?", [name]).fetchone()
        return {"message": message, "quote": text}

    def do(self, action, *arguments, dry_run=False, **options):
        """Calls a function of the runner as a command would, and returns the outcome."""
        self.wait(seconds=1)
        with self.workspace() as ws:
            ingest(ws.db, ws.settings)
            if not dry_run:
                self._lay_memory(ws)
            with runner.open_session(ws, dry_run, self.model) as session:
                action(session, *arguments, **options)
        return session.outcome

    def run(self, kind, **options):
        return self.do(runner.run, kind, **options)

    def apply(self, *items, dry_run=False):
        """Returns a record for each item."""
        (file := self.home / "proposal.json").write_text(json.dumps({"items": items}))
        return list(self.do(runner.apply, read_proposal(file), dry_run=dry_run).records.values())

    def approve(self, *ids, edits=None):
        return self.do(runner.approve, ids, edits)

    def reject(self, *ids):
        return self.do(runner.reject, ids)

    def undo(self, id):
        return self.do(runner.undo, id)

    def queue(self):
        with self.workspace() as ws:
            return ws.ledger.queue()

    def read(self, path):
        return text_of(self.memory / path)

    def write(self, path, text):
        put(self.memory / path, text)

    def files(self):
        """The bytes of every memory file, by path."""
        return files_in(self.memory, but=(".git", "proposals"))

    def git(self, *arguments):
        return git(self.memory, *arguments)
