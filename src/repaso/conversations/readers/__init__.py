"""The readers. A new one is a module that fits `Reader`, and a line in `READERS`."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from repaso.agents import AGENTS, Agent

if TYPE_CHECKING:
    from repaso.conversations.intake import Intake


class Reader(Protocol):
    def recognises(self, path: Path, record: dict[str, Any]) -> bool:
        """`record` is one of the file's first JSON objects. The last call has `{}`, for formats that are not JSON."""

    def read(self, path: Path, bookmark: bytes, intake: "Intake") -> Iterator[bytes]:
        """Tell `intake` what the file holds after `bookmark`. Yield a new one whenever it is full, and at the end.

        A bookmark is the reader's own, and holds no secret. The empty one means "from the start", and is always
        right: a message is known by its key, so reading it again adds nothing.
        """


class Saves(NamedTuple):
    """Where an agent saves. Kept apart from its reader, so that an idle ingest imports none."""

    agent: Agent | None = None
    subfolders: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = (".jsonl",)

    def folders(self) -> list[Path]:
        return [self.agent.folder() / name for name in self.subfolders] if self.agent else []


READERS = {
    "claude-code": Saves(AGENTS["claude-code"], ("projects",)),
    "codex": Saves(AGENTS["codex"], ("sessions", "archived_sessions"), (".jsonl", ".jsonl.zst", ".json")),
    "plain": Saves(),
}


def agents_folders() -> list[Path]:
    return [folder for saves in READERS.values() for folder in saves.folders()]


def reader_of(agent: str) -> Reader:
    return cast(Reader, import_module(f"{__name__}.{agent.replace('-', '_')}"))
