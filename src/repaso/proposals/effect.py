"""Whether each applied item still stands in its file. Taking one out by hand counts as the person's no."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial

from repaso.clock import stamp
from repaso.memory.draft import Draft
from repaso.memory.layout import Role
from repaso.memory.links import without_links
from repaso.memory.markdown import without_bullet
from repaso.memory.store import Unusable
from repaso.proposals.edits import is_stated
from repaso.proposals.item import Record
from repaso.proposals.records import NEW_RECORD
from repaso.proposals.workspace import Workspace
from repaso.state.database import keep_fact, recall_fact, transaction
from repaso.words import readable, squash

_SEEN_IN_FILE = "(status = 'applied' OR (status = 'rejected' AND json_extract(body, '$.found')))"


def notice_hand_edits(ws: Workspace, draft: Draft) -> None:
    """Finds the items whose text the person has taken out since the last look."""
    last_look, now = recall_fact(ws.db, "hand-edits-seen") or "", ws.clock.stamp()
    # File systems keep coarse times, so files changed just before the last look are read once more.
    unchanged_until = float(recall_fact(ws.db, "hand-edits-scanned") or 0) - 2
    paths = [row[0] for row in ws.db.execute(f"SELECT DISTINCT path FROM items WHERE {_SEEN_IN_FILE}")]
    with transaction(ws.db):
        keep_fact(ws.db, "hand-edits-seen", now)
        keep_fact(ws.db, "hand-edits-scanned", str(time.time()))
        for path in paths:
            file = ws.store.root / path
            changed = next(place for place in (file, *file.parents) if os.path.lexists(place)).lstat().st_ctime
            if changed >= unchanged_until:
                # The file's time bounds when the edit was made, unless it lies ahead of our own clock.
                edited = stamp(datetime.fromtimestamp(changed, UTC))
                track_effect(ws, draft, [path], max(last_look, edited if edited <= now else ""), by_person=True)


def track_effect(ws: Workspace, draft: Draft, paths: Iterable[str], when: str, by_person: bool) -> None:
    """Marks the items on these paths as in effect or not, by what the files now hold."""
    for path in paths:
        with suppress(Unusable):
            text = draft.read(path)
            # Made only when asked for: an index is large, is written with each new note, and holds no item.
            holds = partial(_holds, text=text, plain=cache(partial(_plain, text or "")))
            for record in ws.ledger.select(f"path = ? AND dismissed IS NULL AND {_SEEN_IN_FILE}", [path]):
                if not holds(record):
                    ws.ledger.dismiss(record.id, when or record.said, by_person)
            for gone in ws.ledger.dismissals(f"path = ? AND {_SEEN_IN_FILE}", [path]):
                if holds(gone.record):
                    ws.ledger.dismiss(gone.record.id, None)


def _plain(text: str) -> str:
    return squash(without_links(readable(text)))


def _holds(record: Record, text: str | None, plain: Callable[[], str]) -> bool:
    if record.found:
        return is_stated(text or "", record.item.proposed)
    if record.item.action in ("archive", "move"):
        return text is None
    if record.item.kind == NEW_RECORD:
        return text is not None
    if record.item.bookkeeping or record.item.action in ("stamp", "restore") or record.role is Role.REWRITTEN:
        return True
    if record.item.action == "remove":
        return squash(without_links(record.item.current)) not in plain() or not record.lost
    # A new file's opening may be its frontmatter, which counters change; its last line is enough to know it by.
    last_line = without_bullet(record.item.proposed.strip().splitlines()[-1])
    return text is not None and squash(without_links(last_line)) in plain()
