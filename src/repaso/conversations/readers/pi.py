"""pi: one JSON Lines file a session, with all of its branches."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from repaso.conversations.intake import Intake
from repaso.conversations.readers.pi_entries import Session, is_entry


def recognises(path: Path, record: dict[str, Any]) -> bool:
    return is_entry(record)


def read(path: Path, bookmark: bytes, intake: Intake) -> Iterator[bytes]:
    return Session(path, intake).follow(bookmark)
