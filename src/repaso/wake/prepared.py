"""What wake needs of the database, worked out ahead and kept in a file. Memory files it reads for itself."""

import json
import os
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from repaso.memory.labels import BASIS
from repaso.places import DAMAGE_MARK, read_text
from repaso.wake.uncommitted import Edits

FILE = "wake/prepared.json"
_DAMAGED = "repaso has stopped learning, as its database is damaged. Tell the person to run: repaso doctor"


class Prepared(NamedTuple):
    utc_offset: float | None = None  # In seconds, where the settings name a time zone.
    projects: dict[str, str] = {}  # Names, by folder.  # noqa: RUF012
    # The journal's lines that may be given back are those that are not listed here. None: nothing is known yet.
    withheld: list[str] | None = None
    queued: int = 0
    failing: str = ""
    uncommitted: dict[str, Edits] = {}  # By project.  # noqa: RUF012


def load_prepared(state: Path) -> Prepared:
    if os.path.lexists(state / DAMAGE_MARK):  # No run gets far enough to say so in the file.
        return _stored(state)._replace(failing=_DAMAGED)
    return _stored(state)


def _stored(state: Path) -> Prepared:
    try:
        stored = json.loads(read_text(state / FILE, most_bytes=50_000_000))
        prepared = Prepared(**{name: stored[name] for name in Prepared._fields if name in stored})
    except (ValueError, TypeError):
        return Prepared()
    return (
        prepared if isinstance(prepared.projects, dict) and isinstance(prepared.withheld, list | None) else Prepared()
    )


def fingerprint(line: str) -> str:
    """Of a journal line, without its bullet, labels and links, which bookkeeping may change."""
    words = re.findall(r"[^\W_]+", re.sub(rf"\]\([^)]*\)|<!--.*?-->|\((?:{BASIS})[^()]*\)", "", line))
    return f"{zlib.crc32(' '.join(words).encode(errors='replace')):08x}"
