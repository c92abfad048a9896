"""One thing said in a conversation."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

# "scripted" is the prompt of a non-interactive run: nobody knows who wrote it.
Speaker = Literal["human", "assistant", "scripted"]
INTERVIEW = "repaso-init"  # The conversation that holds the answers to init's own questions.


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


def digest(*parts: object) -> str:
    return blake2b("\x1f".join(map(str, parts)).encode(errors="replace"), digest_size=12).hexdigest()


def message_id(agent: str, key: str) -> str:
    """`key` is what the reader knows a message by: the same in every copy of it, and on every machine."""
    return "m" + digest(agent, key)[:14]


def conversation_id(agent: str, session: str) -> str:
    return "c" + digest(agent, session)[:12]


def is_interview(conversation: str) -> bool:
    return conversation == conversation_id("plain", INTERVIEW)
