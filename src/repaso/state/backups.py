"""What is remembered of backups. In a file of its own, as it is needed most when the database cannot be read."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from repaso.files import write_atomically
from repaso.places import read_text

FILE = "backups.json"


@dataclass(frozen=True)
class Backups:
    time: str = ""  # Of the last one that was written, by hand or by the daemon.
    file: str = ""
    scheduled_time: str = ""
    scheduled: list[str] = field(default_factory=list)  # Oldest first. No other file is ever deleted.
    problem: str = ""  # Why the last scheduled one failed, if it did.
    failed_at: str = ""


def load_backups(state: Path) -> Backups:
    try:
        return Backups(**json.loads(read_text(state / FILE)))
    except (ValueError, TypeError):
        return Backups()


def keep_backups(state: Path, **changes: str | list[str]) -> None:
    fields = vars(load_backups(state)) | changes
    write_atomically(state / FILE, json.dumps(fields, indent=2).encode(), 0o600)
