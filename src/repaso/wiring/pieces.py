"""The things that repaso puts into an agent's files. Each can tell its own from the person's, and take it out again."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from repaso.wiring import jsonc
from repaso.wiring.json_settings import Document, Found, dotted
from repaso.wiring.record import MODULE

OWN_FILE = "Written by repaso connect"
OUR_COMMAND = re.compile(r"""["',\s]+""".join(MODULE))
THEIRS = "was there"


class File(NamedTuple):
    path: Path
    strict: bool = True  # The agent allows no comments in it.


@dataclass(frozen=True)
class Piece(ABC):
    file: File

    @abstractmethod
    def described(self) -> tuple[str, str]:
        """What it is, and the text that it adds."""

    @abstractmethod
    def put(self, text: str, found: Found) -> str: ...

    @abstractmethod
    def take(self, text: str, found: Found) -> str: ...

    def replaces(self, other: "Piece") -> bool:
        """True if it updates the other where that stands."""
        return self == other


@dataclass(frozen=True)
class Setting(Piece):
    keys: tuple[str, ...]

    def open(self, text: str, found: Found) -> Document:
        jsonc.loads(text, self.file.strict)
        return Document(text, found)

    def replaces(self, other: Piece) -> bool:
        return isinstance(other, Setting) and (self.file, self.keys) == (other.file, other.keys)

    def is_ours(self, present: object, found: Found) -> bool:
        """What stood there when the agent was first connected is the person's, however much it looks like repaso's."""
        if present is None:
            found[dotted(self.keys)] = ""
        return found.setdefault(dotted(self.keys), THEIRS) != THEIRS


@dataclass(frozen=True)
class Hook(Setting):
    what: str
    command: str
    timeout: int

    def described(self) -> tuple[str, str]:
        return self.what, f"{dotted(self.keys)}: {self.command}"

    def put(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        for keys in self.positions(document):
            if document.get((*keys, "command")) != self.command:
                document.set((*keys, "command"), self.command)
        if not self.positions(document):
            # Last, because Codex knows a trusted hook by its position.
            hook = {"type": "command", "command": self.command, "timeout": self.timeout}
            document.append(self.keys, {"hooks": [hook]})
        return document.text

    def take(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        for keys in reversed(self.positions(document)):
            is_alone = document.get(keys[:-1]) == [document.get(keys)]
            document.remove(keys[:-2] if is_alone else keys)
        return document.text

    def positions(self, document: Document) -> list[tuple[str | int, ...]]:
        hooks = hooks_by_position(document.get(self.keys)).items()
        ours = (
            at for at, hook in hooks if re.search(f"{OUR_COMMAND.pattern} .*--hook.* true$", str(hook.get("command")))
        )
        return [(*self.keys, group, "hooks", number) for group, number in ours]


def hooks_by_position(groups: object) -> dict[tuple[int, int], dict[str, Any]]:
    def members(value: object) -> list[tuple[int, dict[str, Any]]]:
        return [pair for pair in enumerate(value) if isinstance(pair[1], dict)] if isinstance(value, list) else []

    return {(at, number): hook for at, group in members(groups) for number, hook in members(group.get("hooks"))}


@dataclass(frozen=True)
class Entry(Setting):
    """One member of a list."""

    what: str
    value: str

    def described(self) -> tuple[str, str]:
        return self.what, f"{dotted(self.keys)}: {self.value}"

    def replaces(self, other: Piece) -> bool:
        return self == other

    def put(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        is_there = isinstance(members := document.get(self.keys), list) and self.value in members
        found.setdefault(self.value, THEIRS * is_there)
        if not is_there:
            document.append(self.keys, self.value)
        return document.text

    def take(self, text: str, found: Found) -> str:
        members = (document := self.open(text, found)).get(self.keys)
        if found.pop(self.value, "") != THEIRS and isinstance(members, list) and self.value in members:
            document.remove((*self.keys, members.index(self.value)))
        return document.text


@dataclass(frozen=True)
class Switch(Setting):
    """A setting under repaso's own name, unless the person has set it."""

    what: str

    def described(self) -> tuple[str, str]:
        return self.what, f"{dotted(self.keys)}: true"

    def put(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        if self.is_ours(present := document.get(self.keys), found) and present is None:
            document.set(self.keys, True)
        return document.text

    def take(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        if found.get(dotted(self.keys)) != THEIRS:
            document.remove(self.keys)
        return document.text


@dataclass(frozen=True)
class OwnFile(Piece):
    what: str
    text: str  # Has the words of OWN_FILE.
    summary: str

    def described(self) -> tuple[str, str]:
        return self.what, self.summary

    def replaces(self, other: Piece) -> bool:
        return self.file == other.file

    def put(self, text: str, found: Found) -> str:
        if self.take(text, found):
            raise ValueError("repaso needs that name for a file of its own")
        return self.text

    def take(self, text: str, found: Found) -> str:
        return "" if OWN_FILE in text else text
