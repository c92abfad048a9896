"""What the shell offers for an id."""

import sqlite3
from contextlib import closing, suppress

from repaso.errors import RepasoError
from repaso.words import clip, squash, visible

OFFERED = 30


def waiting_ids(incomplete: str) -> list[tuple[str, str]]:
    return _offer("SELECT id, path FROM items WHERE status = 'queued'", incomplete)


def cycle_ids(incomplete: str) -> list[tuple[str, str]]:
    return _offer("SELECT id, status FROM cycles WHERE 1", incomplete)


def _offer(query: str, incomplete: str) -> list[tuple[str, str]]:
    """Pressing Tab never prints an error, and never makes a file."""
    from repaso.settings import load_settings

    with suppress(RepasoError, OSError, sqlite3.Error):
        file = load_settings().paths.state / "repaso.db"
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
            rows = db.execute(f"{query} AND instr(id, ?) = 1 ORDER BY seq DESC LIMIT ?", (incomplete, OFFERED))
            return [(id, clip(squash(visible(remark)), 60)) for id, remark in rows]
    return []
