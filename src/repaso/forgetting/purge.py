"""Removes all that the hashes find. Every step can be done again, so a killed purge is finished by the next."""

from dataclasses import dataclass, replace

from repaso.errors import RepasoError
from repaso.forgetting import notes, records, scraps, tables
from repaso.forgetting.due import mark_purged
from repaso.memory import adopted
from repaso.memory.draft import Draft
from repaso.memory.layout import TOPICS, Role
from repaso.memory.steps import Step
from repaso.memory.store import Store
from repaso.proposals.ticks import read_ticks
from repaso.proposals.weekly_file import rewrite_all
from repaso.proposals.workspace import Workspace
from repaso.search.storage import drop_index
from repaso.state.database import keep_fact, recall_fact, transaction
from repaso.state.forgotten import BROUGHT_BACK, Forgotten, load_forgotten, parse

BUSY = "Another program is reading repaso's database, so the old bytes could not be cleared from it yet."

# Once the files have gone, nothing else tells a second attempt which names to look for.
_NAMES = "forgotten-names"


@dataclass
class Purged:
    edits: list[Step]
    held: list[str]  # Why it is not finished.


def everywhere(ws: Workspace) -> Workspace:
    """With the stores of excluded projects too."""
    others = adopted.layouts_of(adopted.load(ws.settings.paths.state).stores)
    return replace(ws, store=Store(ws.store.home, others, ws.store.repository_of))


def widened(known: Forgotten, ws: Workspace) -> Forgotten:
    """With the names of the notes that were called after the text, and without the stores' own paths."""
    roots = [ws.settings.paths.state, *(layout.root for layout in (ws.store.home, *ws.store.others, *ws.store.away))]
    forgotten, draft = Forgotten(known.hashes, roots), Draft(ws.store)
    texts = [(path, draft.text(path)) for path in draft.paths(TOPICS | {Role.ARCHIVE})]
    unwritten = (one for one in records.holding(ws, forgotten) if one.role in TOPICS and not draft.exists(one.path))
    texts += [(record.path, record.item.proposed) for record in unwritten]
    names = {name for path, text in texts for name in notes.echoing_name(path, text, forgotten)}
    return Forgotten({*known.hashes, *names, *parse(recall_fact(ws.db, _NAMES) or "").hashes}, roots)


def purge(ws: Workspace) -> Purged:
    """The caller holds the lock, and afterwards prepares wake and refreshes the agents' blocks."""
    ws, state = everywhere(ws), ws.settings.paths.state
    if not (known := load_forgotten(state)):
        return Purged([], [])
    forgotten = widened(known, ws)
    with transaction(ws.db):
        mark_purged(ws, None)
        keep_fact(ws.db, _NAMES, Forgotten(forgotten.hashes - known.hashes).export())
    (state / BROUGHT_BACK).unlink(missing_ok=True)
    read_ticks(ws)
    edits = notes.edits(ws.store, forgotten)
    held = notes.write(edits, ws.store)
    try:
        notes.commit(edits, ws.store, forgotten, ws.clock.stamp())
    except RepasoError as error:
        held.append(str(error))
    _clear_database(ws, forgotten, {step.path for step in edits})
    rewrite_all(ws)
    scraps.clear_proposal_files(ws.store.root, ws, forgotten)
    scraps.clear_set_aside(ws, forgotten)
    scraps.clear_state(state, forgotten)
    drop_index(state)
    held += [BUSY] * (not tables.compact(ws.db))
    if not held:
        with transaction(ws.db):
            mark_purged(ws, known)
            keep_fact(ws.db, _NAMES, None)
    return Purged(edits, held)


def _clear_database(ws: Workspace, forgotten: Forgotten, edited: set[str]) -> None:
    with transaction(ws.db):
        ws.db.execute("PRAGMA defer_foreign_keys = ON")
        # A paused cycle puts its questions anew.
        for cycle, body in ws.db.execute("SELECT cycle, body FROM batches").fetchall():
            if forgotten.found_in(body):
                ws.db.execute("DELETE FROM batches WHERE cycle = ?", (cycle,))
                ws.db.execute("DELETE FROM cycles WHERE id = ? AND phase = 'asking'", (cycle,))
        records.stop_watching(edited, ws, forgotten)
        paths = records.clear_items(ws, forgotten)
        tables.sweep(ws.db, forgotten, records.clear_versions(ws, forgotten))
        tables.clear_standing(ws.db, ws.settings.paths.state, forgotten)
        tables.empty_indexes(ws.db)
        records.settle_effect(ws, paths)
