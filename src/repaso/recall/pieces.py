"""A line of memory that can stand alone, with its date and source."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from repaso.memory.layout import TOPICS, Role
from repaso.recall.budget import Block
from repaso.search.periods import Period

_KEPT_CURRENT = (Role.WORKING, Role.REMINDERS)


@dataclass(frozen=True)
class Piece:
    text: str
    block: Block
    source: str
    when: Period | None = None
    path: str = ""  # From the memory home, or absolute. Empty for a message.
    project: str = ""
    kind: str = ""
    salience: int = 3
    role: Role = Role.OTHER
    cues: str = ""
    messages: frozenset[str] = frozenset()  # The ids of those that it rests on.
    superseded: bool = False
    relevance: float = 0  # As a share of the best hit's.
    match: float = 0  # The share of the question that it has itself.

    @property
    def is_history(self) -> bool:
        """It tells what was so at the time. A note is kept true, and tells what is."""
        return self.block in (Block.RECENT, Block.SUMMARIES) and self.role not in _KEPT_CURRENT

    @property
    def topic(self) -> str:
        """The name of its note, which the line itself need not repeat."""
        return PurePosixPath(self.path).stem if self.role in TOPICS else ""
