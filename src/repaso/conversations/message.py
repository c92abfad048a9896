"""One thing said in a conversation."""

from dataclasses import dataclass
from typing import Literal

# "scripted" is the prompt of a non-interactive run: nobody knows who wrote it.
Speaker = Literal["human", "assistant", "scripted"]


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    source_id: str | None
    agent: str
    conversation: str
    project: str | None
    time: str
    speaker: Speaker
    text: str
    name: str | None = None
    withdrawn: bool = False
