"""A made-up repository to talk about, and to adopt."""

import pytest
from stores.folders import Folder

from repaso import runner
from repaso.memory import adoption


class Repository(Folder):
    def __init__(self, world, name, files):
        super().__init__(world.home / name, {"main.py": "", **files}, world)
        self.world = world
        self.git("init", "--quiet")
        self.commit()

    def commit(self):
        self.git("add", ".")
        self.git("commit", "--message", "Work")

    def path(self, name):
        return str(self.root / name)

    def changed(self):
        return self.git("status", "--porcelain", "--untracked-files=all").splitlines()

    def say(self, text, below="", **more):
        return self.world.say(text, project=self.root / below, **more)

    def adopt(self, below=""):
        with self.world.workspace() as ws:
            runner.adopt(ws, adoption.found_in(self.root / below, ws.settings.places, ws.clock.today()))
        return self


@pytest.fixture
def repository(world):
    return lambda files=(), name="shop": Repository(world, name, dict(files))
