"""The readers. A new one is a module that fits `Reader`, and a line in `READERS`."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from repaso.conversations.readers import roots

if TYPE_CHECKING:
    from repaso.conversations.intake import Intake


class Reader(Protocol):
    def recognises(self, path: Path, record: dict[str, Any]) -> bool:
        """`record` is one of the file's first JSON objects, or `{}` for a database or a text file."""

    def read(self, path: Path, bookmark: bytes, intake: "Intake") -> Iterator[bytes]:
        """Tell `intake` what the file holds after `bookmark`. Yield a new one whenever it is full, and at the end.

        A bookmark is the reader's own, and holds no secret. The empty one means "from the start", and is always
        right: a message is known by its key, so reading it again adds nothing.
        """


class Saves(NamedTuple):
    """Where an agent saves. Kept apart from its reader, so that an idle ingest imports none."""

    title: str
    folders: Callable[[], list[Path]] = list
    # Within each folder. One that leads to a folder stands for its files with these suffixes, at any depth.
    patterns: tuple[str, ...] = ("",)
    suffixes: tuple[str, ...] = (".jsonl",)


# A file goes to the first that recognises it.
READERS = {
    "claude-code": Saves("Claude Code", roots.claude_code),
    "codex": Saves("Codex", roots.codex, suffixes=(".jsonl", ".jsonl.zst", ".json")),
    "openclaw": Saves("OpenClaw", roots.openclaw, ("*/sessions", "*/agent/openclaw-agent.sqlite")),
    "pi": Saves("pi", roots.pi),
    "gemini-cli": Saves("Gemini CLI", roots.gemini_cli, ("*/chats",), (".jsonl", ".json")),
    "antigravity": Saves("Antigravity", roots.antigravity, ("*/.system_generated/logs/transcript*.jsonl",)),
    "opencode": Saves("OpenCode", roots.opencode, ("opencode*.db", "storage/session"), (".json",)),
    "cursor": Saves("Cursor", roots.cursor, ("*/agent-transcripts",)),
    "chatgpt": Saves("ChatGPT"),
    "claude-ai": Saves("Claude.ai"),
    "plain": Saves("plain"),
}


def agents_folders() -> list[Path]:
    """Some hold the agent's credentials too."""
    return [folder for saves in READERS.values() for folder in saves.folders()]


def moving_variables() -> list[str]:
    """All that move one of those folders. The service has to be given them."""
    simple = (saves.folders for saves in READERS.values() if isinstance(saves.folders, roots.Under))
    return [*roots.VARIABLES, *(root.variable for root in simple if root.variable)]


def agents_that_save() -> list[str]:
    """The titles of those whose conversations are found without being named."""
    return [saves.title for saves in READERS.values() if saves.folders()]


def reader_of(agent: str) -> Reader:
    return cast(Reader, import_module(f"{__name__}.{agent.replace('-', '_')}"))
