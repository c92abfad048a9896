"""Hands something to one conversation only, even when several start at the same moment."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

FOLDER = "wake/given"


class Once:
    def __init__(self, state: Path, conversation: str, preview: bool = False) -> None:
        """Without a conversation's id, each call counts as another conversation. A preview takes nothing."""
        self._folder, self._conversation, self._preview = state / FOLDER, conversation, preview

    def take(self, key: str, day: str) -> bool:
        """Whether it is this conversation's: because nobody had it, or because this one did before it was compacted."""
        if self._preview:
            return not self._note(key)
        try:
            for folder in (*self._folder.parents[1::-1], self._folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A symlink is made whole or not at all, with its content, and never over another.
            self._file(key).symlink_to(f"{day} {self._conversation}")
        except OSError:
            return bool(self._conversation) and self._note(key)[11:] == self._conversation
        return True

    def give_back(self, key: str) -> None:
        with suppress(OSError):
            self._file(key).unlink()

    def day(self, key: str) -> str:
        """When it was taken; empty if it was not."""
        return self._note(key)[:10]

    def forget_before(self, day: str) -> None:
        for file in self._folder.glob("*"):
            with suppress(OSError):
                if os.readlink(file) < day:  # noqa: PTH115 (it is text, not a path)
                    file.unlink()

    def _note(self, key: str) -> str:
        with suppress(OSError):
            return os.readlink(self._file(key))  # noqa: PTH115
        return ""

    def _file(self, key: str) -> Path:
        content = key.encode(errors="replace")
        return self._folder / f"{zlib.crc32(content):08x}{zlib.adler32(content):08x}"
