"""What the service finds when it tries the backend and the folders for itself.

A terminal proves nothing about a service, which has other variables, and on macOS other rights and another view of the
keychain. So anyone may ask, and only a child of the daemon answers.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from repaso.conversations.readers import agents_folders
from repaso.settings import Settings
from repaso.state.database import Database, keep_fact, recall_fact, transaction


@dataclass(frozen=True)
class Probe:
    time: str
    backend: str
    problem: str  # the cause and the fix, or empty when the backend answered
    denied: list[str]  # folders that the service may not read


def ask_for_probe(db: Database) -> None:
    keep_fact(db, "probe-wanted", "yes")


def is_probe_wanted(db: Database) -> bool:
    return recall_fact(db, "probe-wanted") is not None


def keep_probe(db: Database, probe: Probe) -> None:
    with transaction(db):
        keep_fact(db, "probe", json.dumps(vars(probe)))
        keep_fact(db, "probe-wanted", None)


def last_probe(db: Database) -> Probe | None:
    kept = recall_fact(db, "probe")
    return Probe(**json.loads(kept)) if kept else None


def denied_folders(settings: Settings) -> list[str]:
    memory = settings.paths.memory
    # The first run makes the memory home, so until then the folder above it stands in.
    nearest = next(folder for folder in (memory, *memory.parents) if os.path.lexists(folder))
    folders = (nearest, *agents_folders(), *settings.conversations.folders)
    return [str(folder) for folder in folders if _is_denied(folder)]


def _is_denied(folder: Path) -> bool:
    try:
        os.scandir(folder).close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
