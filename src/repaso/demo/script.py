"""The demo's made-up conversations, as written in `samples/`."""

import tomllib
from datetime import time
from pathlib import Path
from typing import Annotated, Literal

import msgspec

SAMPLES = Path(__file__).with_name("samples")


class Turn(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One step of a conversation. Exactly one field other than `output` is set."""

    person: str = ""
    assistant: str = ""
    context: str = ""  # what the client adds under the person's role
    run: str = ""  # a shell command
    read: str = ""  # a path, relative to the home
    recall: str = ""  # a read of whichever note holds this text: only the pipeline knows its name
    output: str = ""  # what `run` or `read` gave

    def __post_init__(self) -> None:
        if sum(map(bool, (self.person, self.assistant, self.context, self.run, self.read, self.recall))) != 1:
            raise ValueError("a turn needs exactly one of person, assistant, context, run, read and recall")


class Conversation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    day: Annotated[int, msgspec.Meta(ge=0, le=90)]  # day 0 is a Monday
    at: time  # local
    agent: Literal["claude-code", "codex"]
    project: str
    turns: tuple[Turn, ...]


def load_script() -> list[Conversation]:
    """Every sample conversation, in time order."""
    conversations: list[Conversation] = []
    for path in SAMPLES.glob("*.toml"):
        month = tomllib.loads(path.read_text(encoding="utf-8"))
        conversations += msgspec.convert(month["conversation"], list[Conversation])
    return sorted(conversations, key=lambda conversation: (conversation.day, conversation.at))
