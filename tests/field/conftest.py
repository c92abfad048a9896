"""Faults that people have reported against other memory tools: one file for each kind, named after its promise."""

import os

import pytest
from models.clients import FakeClient
from stores.folders import Folder

NOTES = {"home": "notes/", "claude-code": ""}


class Notes:
    """The notes of one store, by their bare names."""

    def __init__(self, kind, folder):
        self._below, self.folder = NOTES[kind], folder

    def path(self, name):
        return self.folder / f"{self._below}{name}.md"

    def write(self, name, text):
        self.folder.write(self.path(name), text)
        return self.path(name)

    def read(self, name):
        return self.folder.read(self.path(name))


@pytest.fixture(params=list(NOTES))
def notes(request, world, folder):
    """A promise holds in the memory home and in an adopted store alike."""
    kind = request.param
    return Notes(kind, Folder(world.memory, {}, world) if kind == "home" else folder(kind).adopted())


@pytest.fixture
def claude_cli(world):
    """A stand-in for the person's Claude Code, as the backend of whole runs."""
    client = FakeClient(world.home, "claude-cli")
    os.environ["PATH"] += ":/usr/bin:/bin"
    world.settings["model"] = {"backend": "claude-cli"}
    client.will_say({"entries": []})
    return client
