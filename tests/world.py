"""A person's machine for tests: real files, Git and SQLite, with a clock and a model that the test sets."""

import json
import os
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from repaso import runner
from repaso.clock import Clock
from repaso.conversations.ingest import ingest
from repaso.logs import configure_logging
from repaso.models.backend import Answer
from repaso.proposals.submitted import read_proposal
from repaso.proposals.workspace import open_workspace
from repaso.settings import Settings

NOTHING = {
    "reflect": {"entries": []},
    "settle": {"overtaken": []},
    "story": {"story": []},
    "monthly": {"contradictions": []},
}


class Model:
    """`model.on[task]` is a reply, or a function from the material to one. Otherwise it finds nothing wrong or new."""

    name, paid, subscription, judges = "scripted", False, False, True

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
            found[path[start:]] = Path(path).read_bytes()
    return found


class World:
    def __init__(self, home):
        self.home, self.memory = home, home / "agent-memory"
        self.now = datetime(2026, 1, 5, 9, tzinfo=UTC)  # a Monday
        self.settings = {}  # as in config.toml, by section
        self.model = None
        self._said = 0

    def use_model(self):
        self.model = Model()
        return self.model

    def wait(self, **span):
        self.now += timedelta(**span)

    @contextmanager
    def workspace(self):
        settings = Settings(**self.settings)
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
        return (self.memory / path).read_bytes().decode() if (self.memory / path).exists() else ""

    def write(self, path, text):
        (self.memory / path).parent.mkdir(parents=True, exist_ok=True)
        (self.memory / path).write_bytes(text if isinstance(text, bytes) else text.encode())

    def files(self):
        """The bytes of every memory file, by path."""
        return files_in(self.memory, but=(".git", "proposals"))

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Someone", "-c", "user.email=someone@example.com", "-C", self.memory]
        return subprocess.run([*command, *arguments], check=True, capture_output=True, text=True).stdout
