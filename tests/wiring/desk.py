"""A person's machine, with agents on it."""

import json
import os
import stat

from repaso.agents import AGENTS
from repaso.places import find_places
from repaso.wiring import connections


class Desk:
    def __init__(self, home):
        self.home = home
        for agent in AGENTS.values():
            agent.folder().mkdir(parents=True)
        self.write("agent-memory/AGENTS.md", "# How to work with me\n\n- Answer in metric units.\n")
        self.write("agent-memory/USER.md", "---\ntype: user\n---\n- Lives in Lima.\n")
        self.write("agent-memory/SOUL.md", "# The agent's character\n")

    @property
    def places(self):
        return find_places()

    def write(self, path, content):
        (file := self.home / path).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2) + "\n"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def link(self, path, target):
        (self.home / path).unlink(missing_ok=True)
        (self.home / path).symlink_to(self.home / target)

    def read(self, path):
        return (self.home / path).read_bytes().decode()

    def json(self, path):
        return json.loads(self.read(path))

    def connect(self, agent, recall=None):
        connections.connect(plan := connections.plan(agent, self.places, recall), self.places)
        return plan

    def disconnect(self, agent):
        notes = connections.removal(agent, self.places).notes
        connections.disconnect(agent, self.places)
        return notes

    def problems(self, agent):
        return connections.problems(agent, self.places)

    def lose_the_record(self):
        (self.places.state / "wiring.json").unlink()

    def everything(self):
        """Each file, link and folder, with its mode, but for repaso's private state."""

        def content(path):
            return os.fspath(path.readlink()) if path.is_symlink() else path.is_file() and path.read_bytes()

        paths = (path for path in self.home.rglob("*") if ".local" not in path.relative_to(self.home).parts)
        return {str(p.relative_to(self.home)): (content(p), stat.S_IMODE(p.lstat().st_mode)) for p in paths}
