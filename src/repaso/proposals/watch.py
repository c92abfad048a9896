"""Keeps a private history of the files that other programs write, and notices when one of those takes much away."""

from contextlib import suppress

from repaso.memory.draft import Draft
from repaso.memory.header import body_of
from repaso.memory.layout import KNOWLEDGE, Role
from repaso.memory.patches import lost_lines
from repaso.memory.signatures import signature_of
from repaso.memory.store import Unusable
from repaso.memory.wiki.generated import without_generated
from repaso.proposals.loss import FILE_LINES, FILE_SHARE
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction

WATCHED = KNOWLEDGE | {Role.DAY}


def watch(ws: Workspace, draft: Draft) -> None:
    store, seen = ws.store, {row["path"]: row for row in ws.db.execute("SELECT * FROM watched")}
    stores = {layout for layout in (store.home, *store.others) if layout.is_watched and not store.obstacle(layout)}
    if not stores:
        return
    own = "SELECT path, max(seq) FROM changes WHERE seq > (SELECT coalesce(min(seq), 0) FROM watched) GROUP BY path"
    written = dict(ws.db.execute(own).fetchall())
    (latest,) = ws.db.execute("SELECT coalesce(max(seq), 0) FROM changes").fetchone()
    with transaction(ws.db):
        for path in (path for path in {*seen, *draft.paths(WATCHED)} if store.layout(path) in stores):
            row, signature = seen.get(path), signature_of(store.root / path)
            if row and row["signature"] == signature and written.get(path, 0) <= row["seq"]:
                continue
            with suppress(Unusable):
                now = draft.read(path)
                if row:
                    _note_losses(ws, path, row["digest"], row["seq"], now)
                    ws.db.execute("DELETE FROM watched WHERE path = ?", (path,))
                if now is not None:
                    fresh = (path, signature, ws.history.keep(now), latest)
                    ws.db.execute("INSERT INTO watched VALUES (?, ?, ?, ?)", fresh)
                if row:
                    ws.history.drop_if_unused(row["digest"])


def _note_losses(ws: Workspace, path: str, digest: str, since: int, now: str | None) -> None:
    """repaso's own writes cut the time since the last look into stretches, in each of which only others wrote."""
    own = ws.db.execute("SELECT before, after FROM changes WHERE path = ? AND seq > ? ORDER BY seq", (path, since))
    start: str | None = digest
    for end, following in [*((ws.history.version(before), after) for before, after in own.fetchall()), (now, None)]:
        if (earlier := ws.history.version(start)) and is_much_lost(earlier, end):
            ws.db.execute("INSERT INTO losses VALUES (NULL, ?, ?)", (path, start))
        start = following


def is_much_lost(earlier: str, now: str | None) -> bool:
    earlier = without_generated(earlier)
    lines = body_of(earlier).strip().splitlines()
    lost = sum(map(len, lost_lines(earlier, without_generated(now or ""))))
    is_emptied = not body_of(now or "").strip()
    return bool(lost) and (is_emptied or (len(lines) >= FILE_LINES and lost > FILE_SHARE * sum(map(len, lines))))
