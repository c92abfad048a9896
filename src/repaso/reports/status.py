"""What ran, what is next and what waits."""

from datetime import date

from msgspec import Struct

from repaso import schedule
from repaso.clock import stamp
from repaso.conversations.archive import QUARTER_HOUR
from repaso.conversations.ingest import last_warnings
from repaso.cycles.backlog import learning_since, waiting_conversations
from repaso.forgetting.due import UNFINISHED, is_due
from repaso.memory.layout import day_file
from repaso.models.budget import Spent, spent_on
from repaso.proposals.log import Cycle
from repaso.proposals.set_aside import set_aside_notices
from repaso.proposals.ticks import LATEST
from repaso.proposals.workspace import Workspace
from repaso.reports.fruitless import fruitless_notices
from repaso.reports.queue import changes_waiting
from repaso.state.backups import load_backups
from repaso.state.lock import is_held
from repaso.state.machines import Standing, standing
from repaso.state.progress import Progress


class Timing(Struct, frozen=True):
    last: str | None
    next: str | None
    due: bool
    machine: str | None = None  # If another one runs it.


class Syncing(Struct, frozen=True):
    machine: str
    others: list[str]
    automatic: bool
    last: str | None
    result: str
    problem: str
    conflicts: dict[str, list[str]]  # Those that wait on other machines.


class Status(Struct, frozen=True):
    memory: str
    backend: str
    daemon: bool
    running: bool
    cycles: dict[str, Timing]
    queued: int
    proposal: str | None
    messages: int
    unread_messages: int
    journal_gaps: list[date]
    spent_today: Spent
    setback: schedule.Setback | None
    paused_until: str | None
    weekly_only: bool
    giving_way_since: str | None
    problems: list[str]
    sync: Syncing | None
    backup: dict[str, str] | None  # The time and file of the last one.


def status(ws: Workspace) -> Status:
    settings, db, now = ws.settings, ws.db, ws.clock.now()
    due = schedule.due(db, settings, now)
    reflected = Progress(db, "reflect" if settings.traits.judges else "rules:reflect")
    unread = sum(map(len, waiting_conversations(ws, reflected)))
    (last_reflect,) = db.execute("SELECT max(time) FROM cycles WHERE kind = 'reflect' AND status = 'done'").fetchone()
    timings = {kind: Timing(schedule.last_success(db, kind), _next(ws, kind), kind in due) for kind in schedule.KINDS}
    known = standing(db)
    if settings.schedule.weekly_only:
        reflect = Timing(last_reflect, timings["weekly"].next, unread > 0 and bool(due))
    else:
        reflect = Timing(last_reflect, None, unread > 0)
    if main := known.main_elsewhere:
        timings |= {kind: Timing(main.ran.get(kind), None, False, main.name) for kind in ("weekly", "monthly")}
    latest, running = ws.store.root / LATEST, is_held(settings.paths.state, "run")
    backups = load_backups(settings.paths.state)
    unsaved = [f"The last scheduled backup failed: {backups.problem}"] * bool(
        settings.backup.folder and backups.problem
    )
    return Status(
        memory=str(ws.store.root),
        backend=settings.model.backend,
        daemon=is_held(settings.paths.state, "daemon"),
        running=running,
        cycles={"reflect": reflect, **timings},
        queued=changes_waiting(ws),
        proposal=str(latest) if latest.exists() else None,
        messages=db.execute("SELECT count(*) FROM messages WHERE NOT withdrawn").fetchone()[0],
        unread_messages=unread,
        journal_gaps=journal_gaps(ws),
        spent_today=spent_on(db, ws.clock.today()),
        setback=schedule.setback(db),
        paused_until=schedule.paused_until(db, now),
        weekly_only=settings.schedule.weekly_only,
        giving_way_since=schedule.giving_way_since(db) if settings.traits.client else None,
        problems=[
            *([] if running else _unfinished(ws)),
            *[UNFINISHED] * (not running and is_due(ws)),
            *set_aside_notices(ws),
            *fruitless_notices(ws),
            *last_warnings(db),
            *unsaved,
        ],
        sync=_syncing(known, settings.sync.automatic),
        backup={"time": backups.time, "file": backups.file} if backups.time else None,
    )


def _syncing(known: Standing, automatic: bool) -> Syncing | None:
    if not known.result:
        return None
    conflicts = {other.name: other.conflicts for other in known.others if other.conflicts}
    name, others = known.me.name if known.me else "", [other.name for other in known.others]
    return Syncing(name, others, automatic, known.synced or None, known.result, known.problem, conflicts)


def journal_gaps(ws: Workspace) -> list[date]:
    """The days on which the person talked to an agent, and that have no journal file."""
    rows = ws.db.execute(
        f"""SELECT min(time), agent, conversation, project FROM messages
           WHERE speaker = 'human' AND time >= ? AND NOT withdrawn
           GROUP BY conversation, project, {QUARTER_HOUR}""",
        (learning_since(ws),),
    )
    days = {ws.clock.day(time) for time, *place in rows if not ws.exclusions.cover(*place)}
    files = {day: ws.store.place(day_file(day)) for day in sorted(days)}
    return [day for day, file in files.items() if not any(map(ws.store.exists, (file, ws.store.archive_of(file))))]


def _next(ws: Workspace, kind: str) -> str:
    coming = schedule.next_time(ws.settings, kind, ws.clock.now())
    # With one sitting a week, a month may have had its cycle before its first sitting.
    if kind not in schedule.due(ws.db, ws.settings, coming):
        coming = schedule.next_time(ws.settings, kind, coming)
    return stamp(coming)


def _interrupted(cycle: Cycle) -> str:
    if (cycle.kind, cycle.phase) == ("apply", "asking"):
        return "It was interrupted. Apply the same proposal again."
    return "It was interrupted. The next run completes it."


def _unfinished(ws: Workspace) -> list[str]:
    cycles = ws.log.select(
        "phase != 'closed' OR (status = 'failed' AND seq IN (SELECT max(seq) FROM cycles GROUP BY kind))"
    )
    otherwise = ws.store.repository.obstacle() if cycles else ""
    causes = ((cycle, cycle.problem or otherwise or ws.log.why_held(cycle) or _interrupted(cycle)) for cycle in cycles)
    return [
        f"{cycle.id} failed: {why}" if cycle.status == "failed" else f"{cycle.id} is unfinished: {why}"
        for cycle, why in causes
    ]
