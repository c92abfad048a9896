"""What is remembered of each connection. Of an agent's own files it holds only what repaso replaced in them."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from repaso.agents import AGENTS
from repaso.files import write_atomically
from repaso.places import read_text
from repaso.state.lock import turn_at
from repaso.wiring.edits import real

# -P keeps a project's own files off Python's path. By these words repaso also knows its commands again.
MODULE = ("-P", "-m", "repaso")


@dataclass
class Connection:
    agent: str
    whereabouts: dict[str, str]  # The variables that move the agent's files.
    python: str
    variables: dict[str, str]  # Those that move repaso's.
    memory: str
    recall: bool = False
    block: str = ""  # The file that has it.
    offered: list[str] = field(default_factory=list)
    made: list[str] = field(default_factory=list)  # Files and folders that were not there.
    found: dict[str, dict[str, str]] = field(default_factory=dict)  # By file and setting: what stood there.

    @property
    def folder(self) -> Path:
        return AGENTS[self.agent].folder(self.whereabouts)

    def is_for_the_same(self, other: "Connection") -> bool:
        """One agent may have several folders, such as one for work."""
        return self.agent == other.agent and real(self.folder) == real(other.folder)

    def command(self, *arguments: str) -> list[str]:
        return [self.python, *MODULE, *arguments]

    def shell_command(self, *arguments: str) -> str:
        """It always succeeds: on status 2, which Python and a usage error both give, a client drops the prompt."""
        variables = [f"{name}={value}" for name, value in self.variables.items()]
        return shlex.join(["/usr/bin/env"] * bool(variables) + variables + self.command(*arguments)) + " || true"


def load(state: Path) -> list[Connection]:
    """A damaged record counts as lost, which everything here has to survive anyway."""
    try:
        connections = [Connection(**fields) for fields in json.loads(read_text(state / "wiring.json"))]
    except (ValueError, TypeError):
        return []
    return [connection for connection in connections if connection.agent in AGENTS]


def save(state: Path, connections: list[Connection]) -> None:
    if not connections:
        (state / "wiring.json").unlink(missing_ok=True)
    elif connections != load(state):
        write_atomically(state / "wiring.json", json.dumps(list(map(asdict, connections)), indent=2).encode(), 0o600)


@contextmanager
def alone(state: Path) -> Iterator[None]:
    """Keeps the daemon from refreshing a block that a command is taking away. Nobody holds it for long."""
    with turn_at(state, "wiring"):
        yield
