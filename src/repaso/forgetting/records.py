"""Takes forgotten text out of the queue, the log and the private history, and leaves undo working."""

import msgspec

from repaso.forgetting.prose import scrubbed
from repaso.forgetting.values import masked
from repaso.memory.draft import Draft
from repaso.memory.markdown import statements
from repaso.proposals.effect import track_effect
from repaso.proposals.item import Evidence, Record, Status
from repaso.proposals.workspace import Workspace
from repaso.state.forgotten import MARK, VERDICT, Forgotten


def holding(ws: Workspace, forgotten: Forgotten) -> list[Record]:
    rows = ws.db.execute("SELECT body FROM items ORDER BY seq")
    return [msgspec.json.decode(body, type=Record) for (body,) in rows if masked(body, forgotten) != body]


def clear_items(ws: Workspace, forgotten: Forgotten) -> set[str]:
    """Returns the paths that the items now have. What is masked alike everywhere is left to the sweep."""
    paths = set()
    for record in holding(ws, forgotten):
        item = record.item
        current, proposed = (scrubbed(text, forgotten) for text in (item.current, item.proposed))
        # What it wrote or, if it wrote nothing, what it took away.
        said, left = (item.proposed, proposed) if item.proposed else (item.current, current)
        is_emptied = said != left and not statements(left)
        is_touched = forgotten.found_in(f"{item.path}\n{item.current}\n{item.proposed}")
        record.amend(current=current or MARK * bool(item.current), proposed=proposed)
        record.amend(cues="")  # They would hint at what has gone.
        record.text = scrubbed(record.text, forgotten)
        if is_emptied or (is_touched and record.status is not Status.APPLIED):
            retire(record, VERDICT, ws, MARK)
        else:
            overwrite(record, ws)
        paths.add(masked(record.path, forgotten))
    return paths


def _blank(record: Record, gap: str) -> None:
    """The rest of its sentence, and the words behind it, would still tell what it was about."""
    item = record.item
    evidence = tuple(Evidence(gap, cited.message, cited.file) for cited in item.evidence)
    record.amend(proposed=gap * (item.action in ("add", "replace")), evidence=evidence, fields={}, labels=())
    record.amend(title="", section="", reason="", question="", cues="")
    record.sources = tuple(msgspec.structs.replace(source, quote=gap) for source in record.sources)
    record.text = ""


def retire(record: Record, verdict: str, ws: Workspace, gap: str) -> None:
    """It can no longer be approved or undone, and neither can what waits with it in a group."""
    _blank(record, gap)
    waiting = [other for other in ws.ledger.unit_of(record) if other.alive and other.id != record.id]
    for member in (record, *waiting):
        member.settle(Status.STALE, verdict)
        overwrite(member, ws)
        ws.ledger.dismiss(member.id, None)
        ws.db.execute("UPDATE items SET shown = NULL, tick = NULL WHERE id = ?", (member.id,))
        ws.db.execute(
            "UPDATE events SET status = 'stale', verdict = ? WHERE item = ? AND status IN ('queued', 'deferred')",
            (verdict, member.id),
        )


def overwrite(record: Record, ws: Workspace) -> None:
    """As no cycle's doing."""
    body = msgspec.json.encode(record).decode()
    ws.db.execute("UPDATE items SET status = ?, body = ? WHERE id = ?", (record.status, body, record.id))


def stop_watching(paths: set[str], ws: Workspace, forgotten: Forgotten) -> None:
    """Or what has gone would be offered back, as if another program had taken it."""
    for path, digest in ws.db.execute("SELECT path, digest FROM watched").fetchall():
        if path in paths or (not ws.store.exists(path) and forgotten.found_in(ws.history.version(digest) or "")):
            ws.db.execute("DELETE FROM watched WHERE path = ?", (path,))
            ws.history.drop_if_unused(digest)


def clear_versions(ws: Workspace, forgotten: Forgotten) -> dict[str, str]:
    """Each is edited as its file is, so undo finds what it expects. Returns the new digest for each old one."""
    successors = {}
    for (digest,) in ws.db.execute("SELECT digest FROM versions").fetchall():
        if forgotten.found_in(text := ws.history.version(digest) or ""):
            successors[digest] = ws.history.keep(scrubbed(text, forgotten)) or ""
            ws.db.execute("DELETE FROM versions WHERE digest = ?", (digest,))
    return successors


def settle_effect(ws: Workspace, paths: set[str]) -> None:
    """Or the next run would take what has gone for the person's own deletions."""
    track_effect(ws, Draft(ws.store), paths, ws.clock.stamp(), by_person=False)
