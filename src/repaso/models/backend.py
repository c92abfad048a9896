"""What a backend is asked, what it answers, and how it says that it cannot."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from repaso.backends import Traits
from repaso.redaction import redact
from repaso.words import clip, squash, visible

Tier = Literal["cheap", "strong"]
# HTTP statuses that blame this one request, so that another may fare better.
REQUESTS_FAULT = (400, 413, 422)
REFUSED = "The model refused to answer."
CUT_OFF = "The reply was cut off at its limit. Raise reply_tokens under [model]."


@dataclass(frozen=True)
class Request:
    task: str
    instructions: str
    material: str  # JSON text
    schema: dict[str, Any]
    tier: Tier

    @property
    def key(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:16]

    @property
    def text(self) -> str:
        """All that the model reads."""
        return self.instructions + self.material + msgspec.json.encode(self.schema).decode()

    @property
    def size(self) -> int:
        return len(self.text)


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True)
class Awaited:
    """A request that was handed off as a file, and the file in which its reply is expected."""

    request: Path
    reply: Path


@dataclass(frozen=True)
class Answer:
    """What came back, not yet validated."""

    text: str
    usage: Usage = Usage()
    problem: str = ""  # the backend already knows that it failed, and that asking again at once would not help
    files: Awaited | None = None


class Unavailable(Exception):
    """No answer for now, through no fault of the request. The message gives the cause and the fix.

    `fate` decides the cost: an unsent or refused call is free, an interrupted one may have been billed in full.
    """

    def __init__(self, message: str, fate: Literal["unsent", "refused", "interrupted"] = "unsent") -> None:
        super().__init__(message)
        self.fate = fate


def quotable(complaint: str) -> str:
    """What a server or a client said, fit to go inside a message of ours."""
    return clip(visible(squash(redact(complaint))), 300).rstrip(".") or "no reason given"


@dataclass(frozen=True)
class Offer:
    """A backend as `init` puts it to the person."""

    backend: str
    title: str
    terms: str  # what leaves the machine, and who bills
    at_hand: bool


class Backend(Protocol):
    name: str
    traits: Traits

    def problem(self) -> str:
        """What would keep it from answering, with the fix, or "". Quick and free: no model is called."""
        ...

    def answer(self, request: Request) -> Answer | Awaited:
        """One attempt, or `Unavailable`. Called from several threads at once."""
        ...
