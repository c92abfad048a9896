"""Brings the archive up to date with what the agents saved.

It takes no lock. Ids come from the source and a cursor is saved with its messages, so a second process, or the next
one after a crash, can at worst read something again and add nothing.
"""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.conversations.cursors import cursor_key, forgotten_beside
from repaso.conversations.exclusions import Exclusions
from repaso.conversations.ingested import Ingested
from repaso.conversations.sources import Source, SourceList, find_sources
from repaso.state.database import Database, keep_fact, recall_fact
from repaso.state.forgotten import Forgotten

if TYPE_CHECKING:
    from repaso.settings import Settings

__all__ = ["Ingested", "ingest", "last_warnings"]


def ingest(
    db: Database, settings: "Settings", paths: Sequence[Path] = (), meanwhile: Callable[[], None] | None = None
) -> Ingested:
    """Read these files and folders or, with none, the agents' own folders and those in the settings.

    `meanwhile` is called if other processes share the work, while those finish theirs.
    """
    result = Ingested()
    forgotten = forgotten_beside(db)
    if changed := _to_be_read(db, settings, paths, forgotten, result.warnings):
        # Imported late: most ingests find nothing new, and should cost no more than a look at the folders.
        from repaso.conversations.sharing import read_in_shares

        result += read_in_shares(db, settings, changed, meanwhile)
    if result.warnings:
        from repaso.conversations.text import clean

        result.warnings = [forgotten.mask(clean(warning)) for warning in result.warnings]
    if not paths and result.warnings != last_warnings(db):
        keep_fact(db, "ingest-warnings", json.dumps(result.warnings))
    return result


def last_warnings(db: Database) -> list[str]:
    """What could not be read at the last look at the usual folders."""
    return list(json.loads(recall_fact(db, "ingest-warnings") or "[]"))


def _to_be_read(
    db: Database, settings: "Settings", paths: Sequence[Path], forgotten: Forgotten, warnings: list[str]
) -> SourceList:
    sources = find_sources(paths, settings.conversations.folders, warnings)
    keyed = {cursor_key(os.fsencode(source.path), forgotten): source for source in sources}
    changed = _changed(db, keyed, Exclusions(settings.conversations), warnings)
    if changed and not paths:
        _drop_cursors_of_deleted_files(db, keyed)
    return SourceList(changed)


def _changed(db: Database, sources: dict[bytes, Source], exclusions: Exclusions, warnings: list[str]) -> list[Source]:
    query = "SELECT path, signature, warning FROM cursors WHERE exclusions IN ('', ?)"
    cursors = {path: (signature, warning) for path, signature, warning in db.execute(query, (exclusions.fingerprint,))}
    changed = []
    for key, source in sources.items():
        signature, warning = cursors.get(key, ("", ""))
        if signature != source.signature:
            changed.append(source)
        elif warning and source.named:
            # The person can mend a file of their own. A line that an agent broke in a crash stays broken.
            warnings.append(warning)
    return changed


def _drop_cursors_of_deleted_files(db: Database, present: dict[bytes, Source]) -> None:
    for (path,) in db.execute("SELECT path FROM cursors").fetchall():
        if path not in present and not os.path.lexists(path):
            db.execute("DELETE FROM cursors WHERE path = ?", (path,))
