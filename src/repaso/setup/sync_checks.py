"""The doctor's checks on sync. They go by the last attempt, and never reach for the remote."""

from collections.abc import Iterator
from datetime import timedelta

from repaso.clock import stamp
from repaso.proposals.workspace import Workspace
from repaso.setup.findings import Finding, advice, explained
from repaso.state.machines import standing

LONG_OFFLINE = timedelta(days=7)
TWO_MISSED_WEEKS = timedelta(days=15)


def sync(ws: Workspace) -> Iterator[Finding]:
    known, now = standing(ws.db), ws.clock.now()
    since = f"since {ws.clock.day(known.synced)}" if known.synced else "yet"
    if known.result == "failed":
        yield explained(f"The last sync failed. {known.problem}")
    elif known.result == "offline" and known.synced < stamp(now - LONG_OFFLINE):
        yield advice(f"Memory has not been synced {since}. {known.problem}", "Once it is in reach, run: repaso sync")
    elif known.others and known.synced < stamp(now - LONG_OFFLINE):
        yield advice(
            f"Memory has not been synced {since}.", "Run repaso sync, or once and for all: repaso sync --enable"
        )
    elif (main := known.main_elsewhere) and main.ran.get("weekly", known.joined) < stamp(now - TWO_MISSED_WEEKS):
        yield advice(
            f"The weekly and monthly cycles run on {main.name}, and none has come from there for over two weeks.",
            "Run and sync them there, or move them here: repaso sync --main",
        )
    for other in known.others:
        if other.conflicts:
            yield advice(
                f"A conflict in {other.conflicts[0]} waits on {other.name}.", "Decide there, with: repaso review"
            )
