"""Cheap looks at what may call for a run, so that an idle daemon starts no process."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from repaso.conversations.sources import find_sources
from repaso.settings import Settings
from repaso.state.database import Database

# Looser than the run's own reading of a tick, which has the last word.
_MARKED_BOX = re.compile(rb"^[-*+] +\[ *[^\] ]", re.MULTILINE)


def ticks(db: Database, settings: Settings) -> frozenset[bytes | str]:
    """The proposal files with a marked box, and the ticks that were read and not yet acted on."""
    found = {row[0] for row in db.execute("SELECT id || tick FROM items WHERE status = 'queued' AND tick IS NOT NULL")}
    for name in ["latest", *(row[0] for row in db.execute("SELECT week FROM proposal_files WHERE has_boxes"))]:
        with suppress(OSError):
            if _MARKED_BOX.search(content := (settings.paths.memory / "proposals" / f"{name}.md").read_bytes()):
                found.add(content)
    return frozenset(found)


def activity(db: Database, settings: Settings) -> int:
    """A number that changes when a conversation is saved or ingested, and when anyone starts a cycle."""
    warnings: list[str] = []
    sources = find_sources((), settings.conversations.folders, warnings)
    latest = db.execute("SELECT (SELECT max(seq) FROM messages), (SELECT max(seq) FROM cycles)").fetchone()
    return hash((*sources, *warnings, *latest))


def last_change(settings: Settings, now: datetime) -> datetime | None:
    """When a conversation was last written to. A file that is dated well ahead says nothing about the present."""
    times = [source.modified / 1e9 for source in find_sources((), settings.conversations.folders, [])]
    latest = max((time for time in times if time < now.timestamp() + 60), default=None)
    return None if latest is None else min(datetime.fromtimestamp(latest, UTC), now)
