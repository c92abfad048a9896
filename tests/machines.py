"""Two machines and a bare repository between them."""

import subprocess

from world import World, add

from repaso import runner
from repaso.state.machines import standing
from repaso.sync import cards


def bare(path):
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", path], check=True, capture_output=True)
    return path


class Machine(World):
    def __init__(self, home):
        home.mkdir(exist_ok=True)
        super().__init__(home)
        self.name = home.name
        self.settings["paths"] = {"memory": self.memory, "state": home / "state"}

    def join(self, remote):
        self.do(lambda session: cards.rename(session.ws, self.name))
        return self.sync(str(remote))

    def sync(self, *arguments, **options):
        """Its warnings are left in `self.warnings`."""
        results = []
        self.warnings = self.do(lambda session: results.append(runner.sync(session, *arguments, **options))).warnings
        return results[0]

    def learn(self, path, fact):
        (record,) = self.apply(add(path, f"- {fact}", self.say(fact)))
        return record

    def standing(self):
        with self.workspace() as ws:
            return standing(ws.db)

    def state(self):
        return self.files(), self.git("rev-parse", "HEAD"), self.git("status", "--porcelain")


def in_step(first, second):
    """Syncs in turn, and checks that this leaves both with the same files and commit, and nothing uncommitted."""
    first.sync(), second.sync(), first.sync()
    if (state := first.state()) != second.state():
        # What arrived last may have changed the first one's card, and nothing else.
        assert second.sync().received == [] and second.state() == state
    assert state[2] == ""
