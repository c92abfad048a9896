"""`repaso status`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from repaso.backends import BACKENDS
from repaso.cli.common import AsJson, workspace
from repaso.cli.terminal import field, print_json
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.words import count

if TYPE_CHECKING:
    from repaso.proposals.workspace import Workspace
    from repaso.reports.status import Status, Syncing

GAPS_SHOWN = 5


def status(as_json: AsJson = False) -> None:
    """Show what ran, what is next and what waits."""
    from repaso.reports.status import status

    try:
        with workspace(quick=True) as ws:
            found = status(ws)
    except UsageError as error:
        raise UsageError(f"{error}\nUntil that is mended, a running daemon goes on with its old settings.") from None
    if as_json:
        print_json(found)
    else:
        _show_status(found, ws)


def _show_status(status: "Status", ws: "Workspace") -> None:
    from repaso.schedule import FOR_EVER

    def when(time: str) -> str:
        moment = ws.clock.local(time)
        return f"{moment:%a %d %b %H:%M}" if abs(moment - ws.clock.now()).days < 300 else f"{moment:%a %d %b %Y}"

    def line(label: str, text: str, style: str = "") -> None:
        field(label, (text, style), indent=0)

    schedule = ws.settings.schedule
    line("Memory", tidy_path(status.memory))
    line("Backend", f"{status.backend}: {_about_backend(status, ws)}")
    way_on = "Start it with: repaso service install" if ws.store.root.exists() else "To set it up: repaso init"
    line("Daemon", "running" if status.daemon else f"not running. {way_on}")
    if until := status.paused_until:
        ending = "until you run:" if until == FOR_EVER else f"until {when(until)}. To go on sooner:"
        line("Paused", f"{ending} repaso resume", "yellow")
    elif status.daemon and status.giving_way_since and not status.running:
        line("Waiting", f"until no conversation has changed for {count(schedule.idle_minutes, 'minute')}")
    if status.weekly_only:
        line("Schedule", f"one sitting a week, on {schedule.weekly_day.title()} at {schedule.weekly:%H:%M}")
    if status.running:
        line("Now", "a run is active")
    unread = f"; {status.unread_messages:,} not yet learned from" * bool(status.unread_messages)
    line("Archive", count(status.messages, "message") + unread)
    for kind, timing in status.cycles.items():
        coming = "due now" if timing.due else f"next {when(timing.next)}" if timing.next else "nothing waits"
        if until and (timing.due or (timing.next and timing.next < until)):
            coming = "after the pause"
        coming = f"runs on {timing.machine}" if timing.machine else coming
        line(kind.title(), (f"last {when(timing.last)}" if timing.last else "never run").ljust(23) + coming)
    if status.sync:
        line("Sync", _about_sync(status.sync, when), "" if status.sync.result == "synced" else "yellow")
        for machine, paths in status.sync.conflicts.items():
            line("Conflict", f"in {', '.join(paths)}. Decide on {machine}, with: repaso review", "yellow")
    if status.backup:
        line("Backup", f"last {when(status.backup['time'])}".ljust(23) + tidy_path(status.backup["file"]))
    if status.queued:
        line("For you", f"{count(status.queued, 'change')} to decide on: repaso review", "yellow")
    else:
        line("For you", "nothing to decide")
    if status.proposal:
        line("Proposal", tidy_path(status.proposal))
    if gaps := status.journal_gaps:
        days = "…, " * (len(gaps) > GAPS_SHOWN) + ", ".join(map(str, gaps[-GAPS_SHOWN:]))
        line("Journal", f"no file for {count(len(gaps), 'active day')}: {days}", "yellow")
    if setback := status.setback if status.daemon and not until else None:
        line("Held up", f"{setback.problem} The daemon tries again {when(setback.retry_at)}.", "yellow")
    for problem in status.problems:
        if not (setback and problem.endswith(setback.problem)):
            line("Problem", problem, "red")


def _about_sync(sync: "Syncing", when: Callable[[str], str]) -> str:
    company = f"with {', '.join(sync.others)}" if sync.others else "alone so far"
    last = f"last {when(sync.last)}" if sync.last else "never done"
    return (
        f"as {sync.machine}, {company}; {'automatic' if sync.automatic else 'by hand'}; {last}. {sync.problem}".strip()
    )


def _about_backend(status: "Status", ws: "Workspace") -> str:
    model = ws.settings.model
    return BACKENDS[model.backend].about.format(
        with_model=f", with {model.name}" if model.name else "",
        spent=status.spent_today.dollars,
        budget=ws.settings.budget.daily_dollars,
    )
