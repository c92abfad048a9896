"""A made-up repository to talk about, and to adopt."""

import subprocess

import pytest

from repaso import runner
from repaso.memory import adoption


class Repository:
    def __init__(self, world, name, files):
        self.world, self.root = world, world.home / name
        self.root.mkdir(parents=True)
        self.git("init", "--quiet")
        for file, text in {"main.py": "", **files}.items():
            self.write(file, text)
        self.commit()

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Someone", "-c", "user.email=someone@example.com", "-C", self.root]
        return subprocess.run([*command, *arguments], check=True, capture_output=True, text=True).stdout

    def commit(self):
        self.git("add", ".")
        self.git("commit", "--message", "Work")

    def path(self, name):
        return str(self.root / name)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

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
