"""What a search is asked, and what it finds."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from repaso.conversations.message import Message
from repaso.memory.labels import messages_behind

Area = Literal["conversations", "memory", "wiki"]


@dataclass(frozen=True, slots=True)
class Hit:
    kind: Literal["message", "file"]
    text: str  # The whole message, or the file's passage.
    score: float  # Higher is better. It compares the hits of one search, and means nothing beyond it.
    day: date | None = None
    project: str = ""
    message: Message | None = None
    path: str = ""
    line: int = 0
    section: str = ""
    superseded: bool = False

    @property
    def messages(self) -> list[str]:
        """Its own id, or those behind a journal line."""
        return [self.message.id] if self.message else messages_behind(self.text)


@dataclass(frozen=True)
class Scope:
    within: Area | None = None
    project: str = ""
    agent: str = ""
    since: date | None = None
    until: date | None = None
