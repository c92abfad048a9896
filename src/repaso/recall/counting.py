"""Records that notes were handed over. The next cycle counts these with the agents' own reads."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress

from repaso.conversations.message import digest
from repaso.memory.layout import TOPICS
from repaso.proposals.reads import Reader
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction

PATIENCE_MS = 250


def count_as_used(ws: Workspace, paths: Iterable[str], reader: Reader) -> None:
    """Once a day for each note, so that a hook on every prompt cannot make a note last for ever."""
    reads = [
        (f"r{digest(path, ws.clock.today())}", reader, ws.clock.stamp(), str(ws.store.root / path))
        for path in set(paths)
        if ws.store.live_role(path) in TOPICS
    ]
    if not reads:
        return
    (usual,) = ws.db.execute("PRAGMA busy_timeout").fetchone()
    ws.db.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
    # A count is not worth making an agent wait for a run, or failing for a full disk.
    with suppress(sqlite3.OperationalError), transaction(ws.db):
        ws.db.executemany(
            "INSERT OR IGNORE INTO reads (id, agent, conversation, time, path) VALUES (?, ?, '', ?, ?)", reads
        )
    ws.db.execute(f"PRAGMA busy_timeout = {usual}")
