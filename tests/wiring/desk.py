"""A person's machine, with agents on it."""

import json
import stat

from snapshots import Snapshot
from world import put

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
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2) + "\n"
        return put(self.home / path, text)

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
        entries = Snapshot(self.home).entries
        return {
            name: (content, stat.S_IMODE(mode)) for name, mode, content in entries if ".local" not in name.split("/")
        }
