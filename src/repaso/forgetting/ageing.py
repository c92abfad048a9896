"""Purges what has grown old, where the settings ask for it: conversations, and archived notes."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec

from repaso.clock import stamp
from repaso.forgetting import notes, records, scraps, tables
from repaso.memory import pointers
from repaso.memory.draft import Draft
from repaso.memory.layout import Role
from repaso.memory.steps import net_steps
from repaso.memory.store import Unusable
from repaso.proposals.ticks import read_ticks
from repaso.proposals.weekly_file import rewrite_all
from repaso.proposals.workspace import Workspace
from repaso.search.storage import drop_index
from repaso.state.database import keep_fact, recall_fact, transaction
from repaso.words import count

_MESSAGE_ID = re.compile(r"\bm[0-9a-f]{14}\b")
GAP = "[purged]"
_UNFINISHED = "purge-unfinished"


def purge_conversations(ws: Workspace) -> int:
    """Returns how many. A conversation's age is that of its last message.

    A message keeps its row, without its words: that is how an ingest knows not to read it again.
    """
    if not (days := ws.settings.privacy.purge_conversations_days):
        return 0
    query = "SELECT conversation FROM messages GROUP BY conversation HAVING max(time) < ? AND max(text != '')"
    with transaction(ws.db):
        old = [tuple(row) for row in ws.db.execute(query, (_ago(days, ws),))]
        ws.db.executemany("UPDATE messages SET text = '', name = NULL, withdrawn = 1 WHERE conversation = ?", old)
        if old:
            keep_fact(ws.db, _UNFINISHED, "yes")
    return len(old)


def purge_archive(ws: Workspace) -> int:
    """Returns how many files. Only of those that repaso put there: of any other, it does not know since when."""
    if not (days := ws.settings.privacy.purge_archive_days):
        return 0
    store, draft = ws.store, Draft(ws.store)
    made = ws.db.execute(
        """SELECT path FROM changes JOIN cycles ON cycle = id GROUP BY path
           HAVING max(CASE WHEN before IS NULL THEN time END) < ? AND max(changes.seq) IS NOT max(
               CASE WHEN after IS NULL THEN changes.seq END)""",
        (_ago(days, ws),),
    )
    old = [path for (path,) in made if store.role(path) is Role.ARCHIVE and not store.obstacle(store.layout(path))]
    for path in old:
        with suppress(Unusable):
            pointers.redirect_links(draft, path, None)
            draft.write(path, None)
    steps = net_steps(draft.steps)
    for why in notes.write(steps, store):
        ws.warn(why)
    gone = [path for path in old if not store.exists(path)]
    _commit({*gone, *(step.path for step in steps)}, ws)
    with transaction(ws.db):
        for path in gone:
            _drop_history(path, ws)
    return len(gone)


def _commit(paths: set[str], ws: Workspace) -> None:
    for layout in {ws.store.layout(path) for path in paths}:
        repository = ws.store.repository_of(layout)
        # Elsewhere than at home, a file with a mended link may hold other people's work too.
        ours = (
            path for path in paths if ws.store.layout(path) is layout and (layout.is_home or not ws.store.exists(path))
        )
        names = repository.changed().keys() & set(map(layout.inside, ours))
        repository.commit(names, f"purge: {count(len(names), 'file')}", ws.clock.stamp())


def _drop_history(archived: str, ws: Workspace) -> None:
    """With that of the note that it was, unless a new note has taken the name."""
    live = ws.store.live_path(archived)
    for path in {archived, archived if ws.store.exists(live) else live}:
        for record in ws.ledger.select("path = ?", [path]):
            record.amend(current="")
            records.retire(record, "Its note was purged from the archive.", ws, GAP)
        digests = ws.db.execute("SELECT before, after FROM changes WHERE path = ?", (path,)).fetchall()
        ws.db.execute("DELETE FROM changes WHERE path = ?", (path,))
        for digest in {digest for pair in digests for digest in pair if digest}:
            ws.history.drop_if_unused(digest)
    keep_fact(ws.db, _UNFINISHED, "yes")


def _ago(days: int, ws: Workspace) -> str:
    # No --as-of in the future can make a thing old.
    return stamp(min(ws.clock.now(), datetime.now(UTC)) - timedelta(days))


def finish(ws: Workspace) -> None:
    """Takes the copies of purged words out of everything else."""
    if not recall_fact(ws.db, _UNFINISHED):
        return
    purged = {row[0] for row in ws.db.execute("SELECT id FROM messages WHERE text = ''")}

    def cites(text: str) -> bool:
        return not purged.isdisjoint(_MESSAGE_ID.findall(text))

    read_ticks(ws)
    with transaction(ws.db):
        for record in ws.ledger.select("1"):
            # What still waits keeps its quotes for the person to judge by, until the next purge after they have.
            behind = {cited.message for cited in record.item.evidence} | {source.message for source in record.sources}
            if not record.alive and behind & purged:
                record.amend(evidence=tuple(cited for cited in record.item.evidence if cited.message not in purged))
                record.sources = tuple(
                    msgspec.structs.replace(source, quote="") if source.message in purged else source
                    for source in record.sources
                )
                records.overwrite(record, ws)
        ws.db.execute("UPDATE items SET shown = NULL WHERE status != 'queued'")
        for row, text in ws.db.execute("SELECT rowid, text FROM replies").fetchall():
            if cites(text):
                ws.db.execute("DELETE FROM replies WHERE rowid = ?", (row,))
        tables.empty_indexes(ws.db)
    rewrite_all(ws)
    scraps.drop_exchanges(ws.settings.paths.state, cites)
    drop_index(ws.settings.paths.state)
    if tables.compact(ws.db):
        keep_fact(ws.db, _UNFINISHED, None)
