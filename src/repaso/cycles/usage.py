"""How much each note is used: read by an agent, or handed to one. What the cycles read never counts."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from repaso.conversations.message import Message
from repaso.memory.draft import Draft
from repaso.memory.header import as_date, as_number, fields_of, is_set
from repaso.memory.layout import TOPICS, Role, card_file, has_type, is_rule, role_of
from repaso.memory.pointers import live_path
from repaso.memory.store import Unusable
from repaso.proposals.item import Item, Record, Status
from repaso.proposals.verify import Aftermath
from repaso.proposals.workspace import Workspace
from repaso.state.database import transaction
from repaso.state.progress import Progress
from repaso.words import readable

IN_MEMORY_HOME = "(instr(path, :root) = 1 OR instr(path, :given) = 1)"


@dataclass(frozen=True)
class Use:
    path: str
    last: date  # When it was last read or added to; failing that, when repaso first saw it.
    known: bool  # `last` is a real use.
    reads: int
    salience: int
    project: str
    binding: bool  # A rule, or part of the profile.
    seasonal: bool


def is_seasonal(text: str) -> bool:
    return is_set(fields_of(text).get("seasonal")) or has_type(text, "seasonal")


def _is_written_now(record: Record) -> bool:
    return record.status is Status.DEFERRED and not record.item.bookkeeping


def uses(after: Aftermath) -> list[Use]:
    ws, draft, today = after.ws, after.draft, after.ws.clock.today()
    written = {
        path: (ws.clock.day(time), salience or 0)
        for path, time, salience in ws.db.execute(
            """SELECT path, max(time), max(json_extract(body, '$.item.salience')) FROM items
               JOIN cycles ON cycle = cycles.id WHERE items.status = 'applied' AND role IN (?, ?, ?)
               AND json_extract(body, '$.item.bookkeeping') IS NULL GROUP BY path""",
            list(TOPICS),
        )
    } | {record.path: (today, record.item.salience) for record in after.records if _is_written_now(record)}
    first_seen = dict(ws.db.execute("SELECT path, day FROM first_seen").fetchall())
    found, new = [], []
    for path in draft.paths(TOPICS):
        text = draft.text(path)
        fields, (changed, salience) = fields_of(text), written.get(path, (None, 0))
        dates = [day for day in (changed, *map(as_date, map(fields.get, ("created", "last_accessed")))) if day]
        if not dates and path not in first_seen:
            new.append((readable(path), str(today)))
        found.append(
            Use(
                path,
                max(dates, default=as_date(first_seen.get(path)) or today),
                bool(dates),
                as_number(fields.get("access_count")),
                max(as_number(fields.get("salience")), salience),
                str(fields.get("project") or ""),
                is_rule(text) or draft.is_profile(path),
                is_seasonal(text),
            )
        )
    with transaction(ws.db):
        ws.db.executemany("INSERT OR IGNORE INTO first_seen VALUES (?, ?)", new)
    return found


def memory_home(ws: Workspace) -> dict[str, str]:
    """The parameters of IN_MEMORY_HOME. An agent may have gone through a symlink, or not."""
    return {"root": f"{ws.store.root}/", "given": f"{ws.settings.paths.memory}/"}


def _new_reads(after: Aftermath, stage: str) -> dict[str, list[date]]:
    ws, progress = after.ws, Progress(after.ws.db, stage)
    rows = ws.db.execute(
        f"""SELECT id, path, time FROM reads
            WHERE {IN_MEMORY_HOME} AND time <= :horizon AND {progress.open_condition("reads.id")}""",
        {**memory_home(ws), "horizon": ws.horizon},
    ).fetchall()
    after.questions.deal_with(progress, [row["id"] for row in rows])
    days = defaultdict(list)
    for row in rows:
        with suppress(Unusable):
            days[ws.store.locate(row["path"])].append(ws.clock.day(row["time"]))
    return days


def count_reads(after: Aftermath) -> Iterator[Item]:
    by_note: dict[str, list[date]] = defaultdict(list)
    for path, days in _new_reads(after, "usage").items():
        by_note[path if after.draft.exists(path) else live_path(path)] += days
    for path, days in by_note.items():
        if role_of(path) in TOPICS and after.draft.exists(path) and not after.draft.is_profile(path):
            yield Item("stamp", path, fields=_counters(path, days, after.draft), bookkeeping=True)


def _counters(path: str, days: list[date], draft: Draft) -> dict[str, str | int]:
    fields = fields_of(draft.text(path))
    return {
        **({} if "created" in fields else {"created": str(min(days))}),
        "last_accessed": str(max(*days, as_date(fields.get("last_accessed")) or date.min)),
        "access_count": as_number(fields.get("access_count")) + len(days),
    }


def bring_back(messages: list[Message], after: Aftermath) -> Iterator[Item]:
    """An archived note that an agent has read, and the faded card of a project that is worked on again."""
    ws, draft = after.ws, after.draft
    recently = ws.clock.today() - timedelta(ws.settings.memory.fade_days)
    used = {path: (max(days), "An agent read it.") for path, days in _new_reads(after, "revival").items()}
    for project, time in {ws.projects.name(message.project): message.time for message in messages}.items():
        if _has_faded(card := card_file(project), ws):
            used[f"archive/{card}"] = (ws.clock.day(time), "Its project is active again.")
    for path, (day, reason) in used.items():
        home = live_path(path)
        if role_of(path) is Role.ARCHIVE and role_of(home) in TOPICS and day >= recently and draft.exists(path):
            yield _restore(path, day, reason)


def with_revivals(items: list[Item], ws: Workspace, draft: Draft) -> list[Item]:
    """News on the subject of a faded note brings that note back, instead of starting its twin."""
    homes = dict.fromkeys(item.path for item in items if item.action == "add" and not item.malformed)
    faded = [path for path in homes if _has_faded(path, ws) and draft.exists(f"archive/{path}")]
    return [_restore(f"archive/{path}", ws.clock.today(), "Its subject came up again.") for path in faded] + items


def _has_faded(path: str, ws: Workspace) -> bool:
    records = ws.ledger.in_effect(path) if role_of(path) in TOPICS else []
    return any(record.item.action == "archive" and record.item.bookkeeping for record in records)


def _restore(path: str, day: date, reason: str) -> Item:
    fields: dict[str, str | int] = {"last_accessed": str(day)}
    return Item("restore", path, proposed=live_path(path), reason=reason, fields=fields, bookkeeping=True)
